"""Turns the comparison of theories into tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from causalcog.progress import Progress
from causalcog.ratings.fitting.answers import tasks
from causalcog.ratings.fitting.comparison import (
    ComparisonSettings,
    FittedTheory,
    TheoryComparison,
    total_difference,
    verdicts,
)
from causalcog.ratings.fitting.evidence import have_evidence
from causalcog.ratings.fitting.misfit import RawMeans
from causalcog.ratings.fitting.parameters import parameter_table
from causalcog.stats.bootstrap import percentile_intervals
from causalcog.stats.clustered import Means
from causalcog.study.columns import REFERENCES
from causalcog.study.design import Design

REFITS = 200
# Up to this many rows times parameters, every theory gets intervals, and not only the top
# one and those with parameters of their own.
CHEAP = 2000
COLUMNS = [
    "response",
    "model",
    "measure",
    "log_likelihood",
    "elpd",
    "elpd_difference",
    "se",
    "p_misfit",
    "explained",
    "verdict",
    "note",
]


def theory_tables(
    trials: pd.DataFrame, design: Design, rules: ComparisonSettings, rng: np.random.Generator
) -> dict[str, pd.DataFrame]:
    """Fit and compare the theories. Return the tables `theories`, `theory_parameters`,
    `theory_fitted`, `theory_means` and `theory_explained`, or those of them that have rows."""
    parts: dict[str, list[pd.DataFrame]] = {}
    for task in tasks(trials, design, rules.structures, rules.theory_fit):
        comparison = TheoryComparison(task, rules, rng)
        fits = []
        count = len(rules.models) * len(comparison.measures()) * bool(comparison.engines)
        progress = Progress("fitting theories", count + len(task.supplied))
        for fit in comparison.theories(comparison.measures()):
            failed = not fit.note and not (
                fit.converged.all() and np.isfinite(sum(fit.held_out.values())).all()
            )
            fits.append(replace(fit, note="did not converge") if failed else fit)
            progress.advance()
        raw = {name: RawMeans(answers, task.rows) for name, answers in task.answers.items()}
        scored = _scores(fits, comparison.references(), raw)
        parts.setdefault("theories", []).append(scored)
        for name, table in _estimates(comparison, fits, scored, raw, rng):
            parts.setdefault(name, []).append(table)
    return {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}


def _misfits(fit: FittedTheory, raw: dict[str, RawMeans]) -> dict[str, float]:
    """Return the p value of misfit for each response and, by Bonferroni's rule, for "both"."""
    columns = np.arange(fit.modes.shape[1])
    fitted = columns[: fit.model.predictor.size if fit.model.predictor else 0]
    if "choice" in raw:  # the intercepts of options that are no cause
        fitted = np.r_[fitted, columns[fit.model.places["choice"][2]]]
    points = fit.modes + 1e-3 * (columns == np.r_[-1, fitted][:, None])
    means = {name: one.mean for name, one in fit.model.distributions(points).items()}
    p = {
        name: raw[name].p_misfit(own[0], (own[1:] - own[0]).T * 1e3) for name, own in means.items()
    }
    tested = [one for one in p.values() if np.isfinite(one)]
    return p | {"both": min(1, len(tested) * min(tested)) if tested else np.nan}


def _explained(fit: FittedTheory, raw: dict[str, RawMeans]) -> dict[str, float]:
    """Return the share of each response's real variation that a fit explains, where it is known."""
    everyone = np.ones((1, fit.model.task.people))
    return {
        name: raw[name].explained(one.mean, everyone)[0]
        for name, one in fit.model.distributions(fit.modes).items()
        if raw[name].usable.sum() > 2
    }


def _scores(
    fits: list[FittedTheory], references: list[FittedTheory], raw: dict[str, RawMeans]
) -> pd.DataFrame:
    """Return the table `theories`, with a row for each response and each theory or reference."""
    fitted = [fit for fit in fits if not fit.note]
    scored = [*fitted, *references]
    misfits = [*(_misfits(fit, raw) for fit in scored[:-1]), {}]  # `free` is not tested
    shares = pd.DataFrame([_explained(fit, raw) for fit in fitted])
    parts = []
    for response in [*raw, "both"] if len(raw) > 1 else raw:
        names = list(raw) if response == "both" else [response]
        answered = np.unique(np.concatenate([raw[name].answers.person for name in names]))
        held = np.array([sum(fit.held_out[n][answered] for n in names) for fit in scored])
        within = np.array([sum(fit.in_sample[n][answered] for n in names) for fit in scored])
        table = pd.DataFrame(
            {
                "model": [fit.name for fit in scored],
                "measure": [fit.measure for fit in scored],
                "log_likelihood": within.sum(axis=1),
                "elpd": held.sum(axis=1),
                "note": "",
                "p_misfit": [one.get(response, np.nan) for one in misfits],
                "explained": shares.get(response, pd.Series(dtype=float)).reindex(
                    range(len(scored))
                ),
            }
        )
        if fitted:
            theirs = held[: len(fitted)]
            answers = {name: raw[name].answers for name in names}
            everyone = np.ones(answered.max() + 1, dtype=bool)
            evidence = have_evidence(answers, [fit.grid for fit in fitted], everyone)
            table["verdict"] = pd.Series(verdicts([fit.name for fit in fitted], theirs, evidence))
            table["elpd_difference"], table["se"] = total_difference(
                held, theirs[theirs.sum(axis=1).argmax()]
            )
        unscored = pd.DataFrame(
            [(e.name, e.measure, e.note) for e in fits if e.note],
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
    fits: list[FittedTheory],
    scored: pd.DataFrame,
    raw: dict[str, RawMeans],
    rng: np.random.Generator,
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield named tables: each theory's parameters under its best measure, and the top theory's fit
    to the means."""
    overall = scored[
        (scored["response"] == scored["response"].iloc[-1]) & ~scored["model"].isin(REFERENCES)
    ]
    ranked = (
        overall.dropna(subset="elpd")
        .sort_values("elpd", ascending=False, kind="stable")
        .drop_duplicates("model")
    )
    people = comparison.task.people
    by_name = {(fit.name, fit.measure): fit for fit in fits}
    weights = rng.multinomial(people, np.full(people, 1 / people), REFITS)
    resamples = {name: answers.sums(weights) for name, answers in comparison.task.answers.items()}
    progress = Progress("finding intervals", len(ranked))
    for place, key in enumerate(zip(ranked["model"], ranked["measure"])):
        fit = by_name[key]
        predictor, x = fit.model.predictor, fit.modes
        assert predictor
        has_own = len(predictor.bounds) > predictor.fits_stability
        if place == 0 or has_own or len(comparison.task.rows) * (predictor.size + 1) <= CHEAP:
            refits, converged = fit.model.refit(x, comparison.whole, resamples)
            x = np.vstack([x, refits[converged]])
        yield "theory_parameters", parameter_table(fit, predictor, x, overall["response"].iloc[0])
        for name, one in fit.model.distributions(x[:1]).items():
            about = {"response": name, "model": fit.name, "predicted": one.mean[0]}
            yield "theory_fitted", comparison.task.rows.assign(**about)
        if place == 0:
            kept = np.vstack([np.ones(people), weights[converged]])
            yield from _against_means(fit, x, kept, raw, comparison.task.rows)
        progress.advance()


def _against_means(
    fit: FittedTheory,
    x: np.ndarray,
    weights: np.ndarray,
    raw: dict[str, RawMeans],
    rows: pd.DataFrame,
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each response's rows of `theory_means` and `theory_explained`. `weights` holds each
    person's weight in each of the fits `x`."""
    for name, distribution in fit.model.distributions(x).items():
        about = {"response": name, "model": fit.name, "measure": fit.measure}
        answers, predicted = raw[name].answers, distribution.mean
        seen, row = np.unique(answers.row, return_inverse=True)
        means = Means(answers.value, row, answers.person, len(seen), answers.step)
        low, high = means.intervals(shares=answers.step == 1)
        table = rows.iloc[seen].assign(n=means.n.astype(int), observed=means.mean)
        table = table.assign(predicted=predicted[0, seen], low95=low, high95=high)
        yield "theory_means", pd.DataFrame(about, table.index).join(table)
        if raw[name].usable.sum() > 2:
            shares = raw[name].explained(predicted, weights)
            ends: dict = percentile_intervals(shares[1:], 95)
            if not (
                ends["low95"] < 0.995 and ends["high95"] > 0.005
            ):  # cut off at a bound, and no sign of certainty
                ends = dict.fromkeys(ends, np.nan)
            yield "theory_explained", pd.DataFrame([about | {"share": shares[0], **ends}])
