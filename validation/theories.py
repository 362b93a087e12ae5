"""How often the printed verdicts on theories are wrong, and intervals for parameters cover."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.api import Worlds, theory
from causalcog.api.fitting import clean_table
from causalcog.api.strength import with_functions
from causalcog.ratings.analyses.theories.words import findings
from causalcog.ratings.fitting.comparison import ComparisonSettings
from causalcog.ratings.fitting.tables import theory_tables
from causalcog.tables import select
from validation.grids import BLEND, ONE_STRUCTURE, THREE, TWO, Raters
from validation.real import trials_of
from validation.surfaces import SLOPED
from validation.work import Row, Table, averaged

WORDS = {0.1: "rare", 0.9: "usual"}


@theory(weight=(0, 1))
def blend(worlds: Worlds, weight: np.ndarray) -> np.ndarray:
    """A mixture of the difference that the cause makes, and of the credit that it gets."""
    return worlds.on - weight * worlds.off - (1 - weight) * worlds.effect


@theory(necessity=(-1, 1), rarity=(-1, 1), power=(0.2, 3))
def flexible(
    worlds: Worlds, necessity: np.ndarray, rarity: np.ndarray, power: np.ndarray
) -> np.ndarray:
    """A theory whose three parameters can follow much of any noise."""
    return necessity * (worlds.on - worlds.off) + rarity * worlds.chance(1 - worlds.cause) ** power


def judged(data: pd.DataFrame, *own: Callable) -> tuple[str, dict[str, pd.DataFrame]]:
    """Return what a report would say of the five theories and one's `own`, and their tables."""
    study, cleaned = clean_table(data, "ratings", {"probability_words": list(WORDS.values())})
    rules = replace(ComparisonSettings.of(dict(study)), models=with_functions(own))
    tables = theory_tables(cleaned.tables["clean"], cleaned.design, rules, np.random.default_rng(1))
    said = findings(Inputs(cleaned.design, defaultdict(pd.DataFrame, tables)))
    return " ".join(getattr(one, "text", str(one)) for one in said), tables


def _worded(seed: int) -> pd.DataFrame:
    trials = Raters(200, TWO).trials(seed)
    return trials.assign(**{name: trials[name].map(WORDS) for name in ("p_focal", "p_alternate")})


def _morris(seed: int) -> pd.DataFrame:
    trials = trials_of("morris2019")
    people = np.random.default_rng(seed).choice(trials["participant"].unique(), 60, replace=False)
    return trials[trials["participant"].isin(people)]


STUDIES: dict[str, tuple[Callable[[int], pd.DataFrame], tuple]] = {
    "Flat: 2 x 2 between 200 people": (Raters(200, TWO, ONE_STRUCTURE).trials, ()),
    "Flat: the same in both structures, with worded probabilities": (_worded, ()),
    "Flat: 5 x 5 between 500 people": (Raters(500).trials, ()),
    "Flat: 5 x 5 within 40 people who have their own slopes": (SLOPED.trials, ()),
    "The same, with a sixth theory of three parameters": (SLOPED.trials, (flexible,)),
    "Flat: 3 x 3 between 360 people, with that theory": (Raters(360, THREE).trials, (flexible,)),
    "Flat on average: 3 x 3 in four vignettes that have their own slopes": (
        Raters(270, THREE, ONE_STRUCTURE, vignettes=4).trials,
        (),
    ),
    "60 of Morris et al.'s people": (_morris, ()),
    "None of the five: 3 x 3 between 540 people": (Raters(540, THREE, truth="rarity").trials, ()),
}
NEAR_THE_CEILING = Raters(3000, THREE, truth="effect size", level=0.72, effect=0.15)
WITHIN = Raters(60, THREE, within=True)
# The true theory's name, then its parameter and that one's value.
TRUTHS: dict[str, tuple[Raters, str, str, float]] = {
    "Effect size: 3 x 3 between 3,000 people, with means near the ceiling": (
        replace(NEAR_THE_CEILING, stability=0.3),
        *("effect_size", "stability", 0.3),
    ),
    "Effect size with a stability of .7: 3 x 3 within 60 people": (
        replace(WITHIN, truth="effect size", stability=0.7),
        *("effect_size", "stability", 0.7),
    ),
    "A user's theory with a weight of .4: 3 x 3 within 60 people who have their own slopes": (
        replace(WITHIN, truth="blend", slope_sds=(0.15, 0.15)),
        *("blend", "weight", BLEND),
    ),
    "The same between 540 people": (Raters(540, THREE, truth="blend"), "blend", "weight", BLEND),
}


def _verdicts(name: str, seed: int) -> Row:
    make, own = STUDIES[name]
    text, tables = judged(make(seed), *own)
    return {
        "evidence for some theory": "no theory predicts" not in text.lower(),
        "some theory is best": tables["theories"]["verdict"].eq("best").any(),
        "no theory accounts for the data": "accounts for" in text,
    }


def _of_the_truth(name: str, seed: int) -> Row:
    raters, model, parameter, value = TRUTHS[name]
    tables = judged(raters.trials(seed), *[blend] * (model == "blend"))[1]
    score = select(tables["theories"], model=model).iloc[0]
    fitted = select(tables["theory_parameters"], model=model, parameter=parameter).iloc[0]
    return {
        "best or tied": score["verdict"] in ("best", "tied"),
        "best": score["verdict"] == "best",
        "misfits": score["p_misfit"] < 0.05,
        "its parameter is covered": fitted["low95"] <= value <= fitted["high95"],
        "estimate": fitted["estimate"],
    }


def _row(outcome: Callable[[str, int], Row], name: str, runs: int) -> Row:
    return {"design": name, **averaged(partial(outcome, name), runs // 5)}


def tables(runs: int) -> Iterator[Table]:
    """Yield each table's title, and the work behind each of its rows."""
    yield "Theories", [partial(_row, _verdicts, name, runs) for name in STUDIES]
    yield "True theories", [partial(_row, _of_the_truth, name, runs) for name in TRUTHS]
