"""Theory recovery: what the verdict would be, were each theory true. It is for planning a study."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from causalcog.causal.scenario import scenarios
from causalcog.progress import Progress
from causalcog.ratings.cleaning.scenario_columns import offered
from causalcog.ratings.fitting.answers import tasks
from causalcog.ratings.fitting.comparison import ComparisonSettings, TheoryComparison, verdicts
from causalcog.ratings.simulation.raters import rate, theory_latents
from causalcog.stats.clustered import wilson
from causalcog.stats.conditions import Conditions
from causalcog.study.columns import MAIN_MEASURE, RATINGS
from causalcog.study.design import Design
from causalcog.study.simulations import Recovery
from causalcog.study.structures import stability_of

UNDECIDED = ("tied_with_the_truth", "tied_without_it", "no_evidence", "unconverged")
BATCH = 2**20  # trials that are simulated and fitted at once


def _simulate(
    trials: pd.DataFrame,
    design: Design,
    rules: ComparisonSettings,
    truth: str,
    people: int,
    raters: Recovery,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """New participants, each shown what a randomly chosen one of the study's was."""
    conditions, lists = (
        Conditions.of(trials, design.conditions),
        list(trials.groupby("participant").indices.values()),
    )
    chosen = [lists[number] for number in rng.integers(len(lists), size=people)]
    shown, person = (
        conditions.of_trial[np.concatenate(chosen)],
        np.repeat(np.arange(people), list(map(len, chosen))),
    )
    data = conditions.table.iloc[shown].reset_index(drop=True).assign(participant=person)

    def latents(rows: pd.DataFrame) -> np.ndarray:
        # Words stand for evenly spaced probabilities.
        words = {
            word: (n + 0.5) / len(rules.probability_words)
            for n, word in enumerate(rules.probability_words)
        }
        judged = [
            replace(one, chances=one.chances.map(lambda p: words.get(p, p)))
            for one in scenarios(rows, rules.structures)
        ]
        return theory_latents(
            judged, rules.models[truth], stability_of(rules.stability, truth) or 0, raters
        )

    if names := [name for name in RATINGS if name in design.responses]:
        ratings = dict(
            zip(
                RATINGS,
                rate(conditions.table, latents(conditions.table), shown, person, raters, rng),
            )
        )
        for name in names:
            steps = design.responses[name].points - 1
            data[name] = np.round(ratings[name] * steps) / steps if steps > 0 else ratings[name]
    else:
        options = list(trials["choice"].cat.categories)
        rows = offered(conditions.table, options, rules.structures)
        values = np.full((len(conditions), len(options)), -np.inf)
        values[rows["condition"], pd.Index(options).get_indexer(rows["cause"])] = latents(rows)[0]
        picked = (
            rng.random((len(shown), 1)) > softmax(values, axis=1).cumsum(axis=1)[shown, :-1]
        ).sum(axis=1)
        data["choice"] = pd.Categorical.from_codes(picked, options)
    return data


def _outcomes(
    data: pd.DataFrame,
    design: Design,
    rules: ComparisonSettings,
    truth: str,
    people: int,
    rng: np.random.Generator,
) -> Iterator[str]:
    """Of each dataset in the data."""
    task = next(tasks(data, design, rules.structures, rules.theory_fit))
    comparison = TheoryComparison(task, rules, rng, np.arange(task.people) // people)
    entries = [
        one
        for one in comparison.theories(
            [MAIN_MEASURE[list(task.answers)[-1]] if "choice" not in task.answers else "mean"]
        )
        if not one.note
    ]
    scores = np.array([sum(one.held_out.values()) for one in [*entries, comparison.flat]])  # type: ignore[union-attr]
    for dataset, own in enumerate(np.hsplit(scores, task.people // people)):
        fine = [
            n
            for n, one in enumerate(entries)
            if one.converged is not None and one.converged[dataset] and np.isfinite(own[n]).all()
        ]
        names = [entries[n].name for n in fine]
        found = dict(zip(names, verdicts(names, own[fine], own[-1]))) if truth in names else {}
        best = [name for name, verdict in found.items() if verdict == "best"]
        undecided = {"tied": UNDECIDED[0], "worse": UNDECIDED[1], "no_evidence": UNDECIDED[2]}
        yield best[0] if best else undecided.get(found.get(truth, ""), UNDECIDED[3])


def recover(
    trials: pd.DataFrame,
    design: Design,
    rules: ComparisonSettings,
    settings: Recovery,
    people: int,
    seed: int,
) -> pd.DataFrame:
    """For each true theory, the share of simulated studies with each verdict."""
    design.require("theories")
    each = len(trials) / trials["participant"].nunique()
    at_once = int(
        np.clip(
            BATCH // (people * each),
            1,
            max(1, 20_000 // len(Conditions.of(trials, design.conditions)) // 4),
        )
    )
    parts, progress = [], Progress("simulating studies", len(rules.models) * settings.datasets)
    for number, truth in enumerate(rules.models):
        rng = np.random.default_rng([seed, number, people])
        outcomes: list = []
        for start in range(0, settings.datasets, at_once):
            count = min(at_once, settings.datasets - start)
            data = _simulate(trials, design, rules, truth, people * count, settings, rng)
            outcomes += _outcomes(data, design, rules, truth, people, rng)
            progress.advance(count)
        share = (
            pd.Series(outcomes)
            .value_counts(normalize=True)
            .reindex([*rules.models, *UNDECIDED], fill_value=0)
        )
        low, high = wilson(share.to_numpy(), settings.datasets)
        table = {
            "participants": people,
            "truth": truth,
            "picked": share.index,
            "share": share.to_numpy(),
        }
        parts.append(
            pd.DataFrame(table | {"low95": low, "high95": high, "datasets": settings.datasets})
        )
    return pd.concat(parts, ignore_index=True)
