"""Theory recovery: what the verdict would be, were each theory true. It is for planning a study."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from causalcog.causal.scenario import scenarios
from causalcog.progress import Progress
from causalcog.ratings.fitting.answers import tasks
from causalcog.ratings.fitting.comparison import ComparisonSettings, TheoryComparison, verdicts
from causalcog.ratings.fitting.evidence import have_evidence
from causalcog.ratings.options import no_causes, offered
from causalcog.ratings.simulation.raters import rate, theory_latents
from causalcog.stats.clustered import wilson
from causalcog.stats.conditions import Conditions
from causalcog.study.columns import MAIN_MEASURE, RATINGS
from causalcog.study.design import COUNTERFACTUAL, Design
from causalcog.study.simulations import Recovery
from causalcog.study.structures import stability_of

# What became of a study that no theory won, by the verdict on the true theory, if it has one.
UNDECIDED = {
    "tied": "tied_with_the_truth",
    "worse": "tied_without_it",
    "no_evidence": "no_evidence",
    None: "unconverged",
}
BATCH = 2**20  # trials that are simulated and fitted at once


def _simulate(
    trials: pd.DataFrame,
    design: Design,
    fitting: ComparisonSettings,
    truth: str,
    people: int,
    raters: Recovery,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Simulate the trials of `people` new participants who follow the theory `truth`. Each is shown
    what a randomly chosen participant of the study was."""
    conditions = Conditions.of(trials, design.conditions)
    by_person = list(trials.groupby("participant").indices.values())
    chosen = [by_person[number] for number in rng.integers(len(by_person), size=people)]
    shown = conditions.of_trial[np.concatenate(chosen)]
    person = np.repeat(np.arange(people), list(map(len, chosen)))
    data = conditions.table.iloc[shown].reset_index(drop=True).assign(participant=person)

    def latents(rows: pd.DataFrame) -> np.ndarray:
        # Words stand for evenly spaced probabilities.
        words = {
            word: (n + 0.5) / len(fitting.probability_words)
            for n, word in enumerate(fitting.probability_words)
        }
        judged = [
            replace(one, chances=one.chances.map(lambda p: words.get(p, p)))
            for one in scenarios(rows, fitting.structures)
        ]
        stability = stability_of(fitting.stability, truth) or 0
        return theory_latents(judged, fitting.models[truth], stability, raters)

    if names := list(design.ratings):
        ratings = rate(conditions.table, latents(conditions.table), shown, person, raters, rng)
        for name in names:
            rated, steps = ratings[RATINGS.index(name)], design.responses[name].points - 1
            data[name] = np.round(rated * steps) / steps if steps > 0 else rated
    else:
        options = list(trials["choice"].cat.categories)
        rows = offered(conditions.table, options, fitting.structures)
        values = np.full((len(conditions), len(options)), -np.inf)
        is_cause = ~rows["cause"].isin(no_causes(rows, options, fitting.structures))
        rows["value"] = pd.Series(latents(rows[is_cause])[0], rows.index[is_cause])
        at = rows["condition"], pd.Index(options).get_indexer(rows["cause"])
        values[at] = rows["value"].fillna(raters.level)
        cumulative = softmax(values, axis=1).cumsum(axis=1)[shown, :-1]
        picked = (rng.random((len(shown), 1)) > cumulative).sum(axis=1)
        data["choice"] = pd.Categorical.from_codes(picked, options)
    return data


def _outcomes(
    data: pd.DataFrame,
    design: Design,
    fitting: ComparisonSettings,
    truth: str,
    people: int,
    rng: np.random.Generator,
) -> Iterator[str]:
    """Yield the outcome of each simulated study in `data`, which has `people` participants for
    each.

    An outcome is the name of the theory that won, or else a value of `UNDECIDED`.
    """
    task = next(tasks(data, design, fitting.structures, fitting.theory_fit))
    comparison = TheoryComparison(task, fitting, rng, np.arange(task.people) // people)
    measure = MAIN_MEASURE.get(list(task.answers)[-1], "mean")  # choices follow the mean
    fits = [fit for fit in comparison.theories([measure]) if not fit.note]
    scores = np.array([sum(fit.held_out.values()) for fit in fits]).reshape(-1, task.people)
    for dataset, held_out in enumerate(np.hsplit(scores, task.people // people)):
        usable = [
            n
            for n, fit in enumerate(fits)
            if fit.converged[dataset] and np.isfinite(held_out[n]).all()
        ]
        names = [fits[n].name for n in usable]
        found = {}
        if truth in names:
            grids = [fits[n].grid for n in usable]
            evidence = have_evidence(task.answers, grids, comparison.dataset == dataset)
            found = dict(zip(names, verdicts(names, held_out[usable], evidence)))
        best = [name for name, verdict in found.items() if verdict == "best"]
        yield best[0] if best else UNDECIDED[found.get(truth)]


def recover(
    trials: pd.DataFrame,
    design: Design,
    rules: ComparisonSettings,
    settings: Recovery,
    people: int,
    seed: int,
) -> pd.DataFrame:
    """Return the share of simulated studies that had each outcome, for each theory as the truth.

    Each study has `people` participants, and the design of `trials`.
    """
    design.require("theories")
    design.require(COUNTERFACTUAL)
    design = design.model_copy(update={"predictions": []})  # no new people can be given them
    trials_each = len(trials) / trials["participant"].nunique()
    most_at_once = max(1, 5000 // len(Conditions.of(trials, design.conditions)))
    at_once = int(np.clip(BATCH // (people * trials_each), 1, most_at_once))
    progress = Progress("simulating studies", len(rules.models) * settings.datasets)
    parts = []
    for number, truth in enumerate(rules.models):
        rng = np.random.default_rng([seed, number, people])
        outcomes: list = []
        for start in range(0, settings.datasets, at_once):
            count = min(at_once, settings.datasets - start)
            data = _simulate(trials, design, rules, truth, people * count, settings, rng)
            outcomes += _outcomes(data, design, rules, truth, people, rng)
            progress.advance(count)
        possible = [*rules.models, *UNDECIDED.values()]
        share = np.array([outcomes.count(one) for one in possible]) / settings.datasets
        low, high = wilson(share, settings.datasets)
        columns = {
            "participants": people,
            "truth": truth,
            "picked": possible,
            "share": share,
            "low95": low,
            "high95": high,
            "datasets": settings.datasets,
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)
