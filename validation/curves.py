"""How often learning curves find that two conditions differ in slope."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from causalcog.api.fitting import clean_table
from causalcog.learning.analyses.curves.tables import slope_differences, widening
from causalcog.learning.curves.fit import fit_curves
from causalcog.learning.curves.scores import Scores
from causalcog.presentation.prose import is_clear
from causalcog.stats.stan.draws import pooled
from causalcog.study.priors import LearningPriors
from validation.fitted import runner
from validation.learners import learners
from validation.real import trials_of
from validation.work import Row, Table, averaged


def _nam(seed: int) -> pd.DataFrame:
    trials = trials_of("nam2023")
    sets = trials[["participant", "set"]].drop_duplicates().sample(frac=1, random_state=seed)
    sets["condition"] = np.where(sets.groupby("participant").cumcount() % 2, "a", "b")
    return trials.drop(columns="condition").merge(sets)


def _simulated(people: int, within: bool, slower: float, seed: int) -> pd.DataFrame:
    return clean_table(learners(seed, people, within, slower), "learning", {})[1].tables["clean"]


DESIGNS: dict[str, Callable[[int], pd.DataFrame]] = {
    "Nam et al.'s 156 people, with each one's six sets split at random": _nam,
    "Two equal conditions within 12 people": partial(_simulated, 12, True, 1),
    "Within 40": partial(_simulated, 40, True, 1),
    "Between 12": partial(_simulated, 12, False, 1),
    "Between 60": partial(_simulated, 60, False, 1),
    "Within 40, where one condition gives evidence a quarter of the weight": partial(
        _simulated, 40, True, 0.25
    ),
}


def _outcome(name: str, seed: int) -> Row:
    scores = Scores.of(DESIGNS[name](seed), ["a", "b"])
    fit = fit_curves(runner("learning", seed), scores, LearningPriors())
    posterior = fit.draws["posterior"].to_dataset()
    slopes = pooled(posterior["slope"])
    widened = widening(posterior, scores, np.random.default_rng(seed))(slopes)
    differ = (is_clear(slope_differences(one, ["a", "b"])).item() for one in (widened, slopes))
    columns = ("slopes differ", "with `repeated_measures: ignore`")
    return {"converged": fit.diagnostics.converged, **dict(zip(columns, differ))}


def _row(name: str, runs: int) -> Row:
    return {"design": name, **averaged(partial(_outcome, name), runs // 10)}


def tables(runs: int) -> Iterator[Table]:
    """Yield the table's title, and the work behind each of its rows."""
    yield "Learning curves", [partial(_row, name, runs) for name in DESIGNS]
