"""The comparison of theories, as tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from causalcog.progress import Progress
from causalcog.ratings.fitting.answers import tasks
from causalcog.ratings.fitting.comparison import (
    REFERENCES,
    ComparisonSettings,
    FittedTheory,
    TheoryComparison,
    lead,
    verdicts,
)
from causalcog.ratings.fitting.misfit import RawMeans
from causalcog.ratings.fitting.predictor import MAX_STABILITY
from causalcog.stats.bootstrap import percentile_intervals
from causalcog.study.design import Design

REFITS = 200
CHEAP = (
    2000  # rows times parameters, up to which every theory gets intervals, not the top one alone
)
NEAR_A_BOUND = 0.002
COLUMNS = [
    "response",
    "model",
    "measure",
    "log_likelihood",
    "elpd",
    "elpd_difference",
    "se",
    "p_misfit",
    "verdict",
    "note",
]


def theory_tables(
    trials: pd.DataFrame, design: Design, rules: ComparisonSettings, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    parts: dict[str, list[pd.DataFrame]] = {}
    for task in tasks(trials, design, rules.structures, rules.theory_fit):
        comparison, entries = TheoryComparison(task, rules, rng), []
        progress = Progress("fitting theories", len(rules.models) * len(comparison.measures()))
        for entry in comparison.theories(comparison.measures()):
            failed = entry.converged is not None and not (
                entry.converged.all() and np.isfinite(sum((entry.held_out or {}).values())).all()
            )
            entries.append(replace(entry, note="did not converge") if failed else entry)
            progress.advance()
        raw = {name: RawMeans(answers, task.rows) for name, answers in task.answers.items()}
        scored = _scores(entries, comparison.references(), raw)
        for name, table in [
            ("theories", scored),
            *_estimates(comparison, entries, scored, raw, rng),
        ]:
            parts.setdefault(name, []).append(table)
    return {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}


def _misfits(entry: FittedTheory, raw: dict[str, RawMeans]) -> dict[str, float]:
    assert entry.modes is not None
    size = entry.model.predictor.size if entry.model.predictor else 0
    points = entry.modes + 1e-3 * np.eye(size + 1, entry.modes.shape[1], -1)
    means = {name: one.mean for name, one in entry.model.distributions(points).items()}
    p = {
        name: raw[name].p_misfit(own[0], (own[1:] - own[0]).T * 1e3) for name, own in means.items()
    }
    tested = [one for one in p.values() if np.isfinite(one)]
    return p | {
        "both": min(1, len(tested) * min(tested)) if tested else np.nan
    }  # by Bonferroni's rule


def _scores(
    entries: list[FittedTheory], references: list[FittedTheory], raw: dict[str, RawMeans]
) -> pd.DataFrame:
    fitted, parts = [entry for entry in entries if not entry.note], []
    misfits = [*(_misfits(entry, raw) for entry in [*fitted, references[0]]), {}]
    for response in [*raw, "both"] if len(raw) > 1 else raw:
        names = list(raw) if response == "both" else [response]
        answered = np.unique(np.concatenate([raw[name].answers.person for name in names]))
        held, within = (
            np.array(
                [
                    np.sum([getattr(entry, kind)[name] for name in names], axis=0)[answered]
                    for entry in [*fitted, *references]
                ]
            )
            for kind in ("held_out", "in_sample")
        )
        table = pd.DataFrame(
            [(e.name, e.measure) for e in [*fitted, *references]], columns=["model", "measure"]
        )
        table = table.assign(log_likelihood=within.sum(axis=1), elpd=held.sum(axis=1), note="")
        table["p_misfit"] = [own.get(response, np.nan) for own in misfits]
        if fitted:
            theirs = held[: len(fitted)]
            table["verdict"] = pd.Series(
                verdicts([entry.name for entry in fitted], theirs, held[len(fitted)])
            )
            table["elpd_difference"], table["se"] = lead(held, theirs[theirs.sum(axis=1).argmax()])
        unscored = pd.DataFrame(
            [(e.name, e.measure, e.note) for e in entries if e.note],
            columns=["model", "measure", "note"],
        )
        parts += [own.assign(response=response) for own in (table, unscored) if len(own)]
    return (
        pd.concat(parts, ignore_index=True)
        .reindex(columns=COLUMNS)
        .astype({"verdict": object})
        .fillna({"verdict": ""})
    )


def _estimates(
    comparison: TheoryComparison,
    entries: list[FittedTheory],
    scored: pd.DataFrame,
    raw: dict[str, RawMeans],
    rng: np.random.Generator,
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each theory's parameters, under its best measure, and the top theory's fit to the means."""
    overall = scored[
        (scored["response"] == scored["response"].iloc[-1]) & ~scored["model"].isin(REFERENCES)
    ]
    ranked = (
        overall.dropna(subset="elpd")
        .sort_values("elpd", ascending=False, kind="stable")
        .drop_duplicates("model")
    )
    people, by_name = (
        comparison.task.people,
        {(entry.name, entry.measure): entry for entry in entries},
    )
    weights = rng.multinomial(people, np.full(people, 1 / people), REFITS)
    resamples = {name: answers.sums(weights) for name, answers in comparison.task.answers.items()}
    for place, key in enumerate(zip(ranked["model"], ranked["measure"])):
        entry, predictor = by_name[key], by_name[key].model.predictor
        assert entry.modes is not None and predictor
        x = entry.modes
        if place == 0 or len(comparison.task.rows) * (predictor.size + 1) <= CHEAP:
            refits, converged = entry.model.refit(x, comparison.whole, resamples)
            x, kept = (
                np.vstack([x, refits[converged]]),
                np.vstack([np.ones(people), weights[converged]]),
            )
        yield (
            "theory_parameters",
            _parameters(entry, x).assign(response=overall["response"].iloc[0]),
        )
        if place == 0:
            yield from _against_means(entry, x, kept, raw, comparison.task.rows)


def _parameters(entry: FittedTheory, x: np.ndarray) -> pd.DataFrame:
    predictor = entry.model.predictor
    assert predictor
    stability, chances = predictor.values(x[:, : predictor.size])
    rows: list[tuple[str, str, np.ndarray, str]] = []
    if entry.stability_is_moot:
        rows.append(("stability", "", stability * np.nan, "not identified by this design"))
    elif predictor.fits_stability:
        at_bound = min(stability[0], MAX_STABILITY - stability[0]) < NEAR_A_BOUND
        rows.append(("stability", "", stability, "at a bound" * bool(at_bound)))
    values, slopes = (one[0] for one in predictor(x[:1, : predictor.size]))
    for (ladder, _, level), own, slope in zip(
        predictor.levels.table.to_numpy(),
        chances.T,
        np.moveaxis(slopes, -1, 0)[predictor.fits_stability :],
    ):
        rows.append(
            (
                "probability",
                f"{ladder}: {level}",
                own,
                "not identified by this design" * bool(np.abs(slope).max() < 1e-7),
            )
        )
    for r, (name, (slope, intercept)) in enumerate(entry.model.slopes_and_intercepts(x).items()):
        constant = np.ptp(values[r]) < 1e-6
        at_bound = x[0, entry.model.places[name][1]] ** 2 < NEAR_A_BOUND
        note = "not identified by this design" if constant else "at a bound" * bool(at_bound)
        rows.append(("slope", name, slope * (np.nan if constant else 1), note))
        if entry.model.task.answers[name].link.has_intercept:
            rows.append(("intercept", name, intercept, ""))
    parameter, level, draws, note = zip(*rows)
    stacked = np.stack(draws, axis=1)
    ends = percentile_intervals(stacked[1:] if len(x) > 1 else stacked * np.nan, 95)
    names = {
        "response": "",
        "model": entry.name,
        "measure": entry.measure,
        "parameter": parameter,
        "level": level,
    }
    return pd.DataFrame(names | {"estimate": stacked[0], **ends, "note": note})


def _against_means(
    entry: FittedTheory,
    x: np.ndarray,
    weights: np.ndarray,
    raw: dict[str, RawMeans],
    rows: pd.DataFrame,
) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, answers in entry.model.distributions(x).items():
        own, about = (
            raw[name].answers,
            {"response": name, "model": entry.name, "measure": entry.measure},
        )
        n, predicted = np.bincount(own.row, minlength=len(rows)), answers.mean
        table = rows.assign(
            n=n,
            observed=np.bincount(own.row, own.value, len(rows)) / n.clip(1),
            predicted=predicted[0],
        )
        yield "theory_means", pd.DataFrame(about, table.index).join(table)[n > 0]
        if raw[name].usable.sum() > 2:
            shares = raw[name].explained(predicted, weights)
            ends = {k: float(v) for k, v in percentile_intervals(shares[1:], 95).items()}
            yield "theory_explained", pd.DataFrame([about | {"share": shares[0], **ends}])
