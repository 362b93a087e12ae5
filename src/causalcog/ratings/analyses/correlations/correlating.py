"""How closely each theory's predictions follow draws of the mean ratings, within each structure."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
import pandas as pd

from causalcog.stats.bootstrap import by_participant, percentile_intervals, resample_ratios
from causalcog.stats.clustered import Means
from causalcog.stats.conditions import Conditions
from causalcog.stats.correlation import (
    NEGLIGIBLE,
    pearson,
    pooled_within,
    why_undefined,
    without_added_noise,
)
from causalcog.stats.intervals import summarise_posterior
from causalcog.study.columns import MAIN_MEASURE, SIGN, UNCERTAINTIES

MEASURES_OF = {"judgment": ("mean",), "confidence": UNCERTAINTIES}
KEY = ["basis", "structure", "response", "model", "measure"]
INTERVALS = ["low95", "high95", "low66", "high66"]

# By response, the mean ratings as (draws, conditions), with NaN where there are no data.
type Draws = Mapping[str, np.ndarray]


def resampled_means(
    trials: pd.DataFrame,
    responses: list[str],
    conditions: Conditions,
    resamples: int,
    rng: np.random.Generator,
) -> Draws:
    """Return each response's raw condition means, followed by those of each resample of people."""
    person, people = pd.factorize(trials["participant"])
    y = trials[responses].to_numpy()
    trial, response = np.nonzero(np.isfinite(y))
    group = response * len(conditions) + conditions.of_trial[trial]
    sums, counts = (
        by_participant(person[trial], group, one, (len(people), len(responses) * len(conditions)))
        for one in (y[trial, response], np.ones(len(trial)))
    )
    resampled = resample_ratios(sums, counts, np.zeros(len(people), dtype=int), resamples, rng)
    means = np.vstack([conditions.means(y).ravel(), resampled])
    return dict(zip(responses, np.hsplit(means, len(responses))))


@dataclass(frozen=True)
class Correlating:
    """Every theory's predictions for a study's conditions, ready to be correlated with its means.

    A `basis` is "posterior" for draws of fitted means, or "cell_means" for `resampled_means`.
    """

    structure: np.ndarray  # of each condition
    predicted: Mapping[tuple[str, str], np.ndarray]  # by theory and measure, for each condition

    @classmethod
    def of(cls, conditions: pd.DataFrame, predictions: pd.DataFrame) -> Correlating:
        """Line up the table `predictions` with the rows of `conditions`."""
        groups = conditions.merge(predictions, how="left").groupby(["model", "measure"], sort=False)
        predicted = {key: values.to_numpy() for key, values in groups["value"]}
        return cls(conditions["structure"].to_numpy(str), predicted)

    @property
    def theories(self) -> list[str]:
        """The names of the theories, in order."""
        return list(dict.fromkeys(theory for theory, _ in self.predicted))

    def correlate(self, means: Draws, basis: str) -> tuple[pd.DataFrame, np.ndarray]:
        """Return a row for each correlation, and their draws as (rows, draws). With raw means, `r`
        is the data's own, and the draws are the resamples'."""
        rows, draws = [], []
        for structure, (response, values) in product(np.unique(self.structure), means.items()):
            here = (self.structure == structure) & np.isfinite(values[0])
            rated = values[:, here]
            variance = None
            if basis != "posterior":
                variance = np.ma.masked_invalid(rated).var(axis=1).filled(np.nan)
            for theory, measure in product(self.theories, MEASURES_OF[response]):
                prediction = SIGN[response] * self.predicted[theory, measure][here]
                used = np.isfinite(prediction)
                note = why_undefined(prediction[used])
                r = (
                    np.full(len(rated), np.nan)
                    if note
                    else pearson(rated[:, used], prediction[used])
                )
                note = note or "the mean rating is constant" * bool(np.isnan(r[0]))
                rows.append((basis, structure, response, theory, measure, r[0], used.sum(), note))
                draws.append(r if variance is None else without_added_noise(r, variance))
        table = pd.DataFrame(rows, columns=[*KEY, "r", "n_cells", "note"])
        stacked = np.stack(draws)
        if basis == "posterior":
            summary = summarise_posterior(stacked.T, 95, 66)
            table = table.assign(**summary, r=summary["median"])
        else:
            table = table.assign(**percentile_intervals(stacked.T, 95, 66))
        return table[[*KEY, "r", *INTERVALS, "n_cells", "note"]], stacked

    def _pooled(self, response: str, values: np.ndarray) -> pd.DataFrame:
        """Return each theory's r over all structures, as a table of (draws, theories)."""
        r = {
            theory: pooled_within(
                values, self.predicted[theory, MAIN_MEASURE[response]], self.structure
            )
            for theory in self.theories
        }
        return SIGN[response] * pd.DataFrame(r)

    def rank(self, means: Draws, basis: str) -> pd.DataFrame:
        """Return each theory's r over all structures, and the share of draws in which it is
        highest.

        There are rows for each response and, as "both", for the mean of their r.
        """
        scores = {response: self._pooled(response, values) for response, values in means.items()}
        if len(scores) > 1:
            scores["both"] = sum(scores.values()) / len(scores)
        parts = []
        for response, draws in scores.items():
            best = draws.ge(draws.max(axis=1) - NEGLIGIBLE, axis=0)  # theories that tie share a win
            r = draws.median() if basis == "posterior" else draws.iloc[0]
            part = {"r": r, "p_best": best.div(best.sum(axis=1), axis=0).mean()}
            parts.append(pd.DataFrame({"response": response, "model": draws.columns, **part}))
        return pd.concat(parts, ignore_index=True)


def compare(rows: pd.DataFrame, r: np.ndarray) -> pd.DataFrame:
    """Return the difference in r for each pair of theories, given the results of `correlate`."""
    summarise = (
        summarise_posterior if rows["basis"].iloc[0] == "posterior" else percentile_intervals
    )
    results = []
    defined = rows[rows["note"] == ""]
    for key, group in defined.groupby(["structure", "response", "measure"], sort=False):
        for (a, theory), (b, other) in combinations(group["model"].items(), 2):
            gap = (r[a] - r[b])[np.isfinite(r[a] - r[b])]
            gap[np.abs(gap) < NEGLIGIBLE] = 0
            summary = summarise(gap, 95)
            ends = np.median(gap), summary["low95"], summary["high95"]
            results.append((*key, theory, other, *ends, (np.sign(gap).mean() + 1) / 2))
    names = ["structure", "response", "measure", "model", "other", "difference", "low95", "high95"]
    return pd.DataFrame(results, columns=[*names, "p_better"])


def consistency(correlations: pd.DataFrame) -> pd.DataFrame:
    """Count the structures in which each theory's interval is above zero, of those where any theory
    has an r."""
    testable = correlations.groupby(["structure", "response"])["r"].transform("count") > 0
    rows = correlations[testable].assign(above=correlations["low95"] > 0)
    by_theory = rows.groupby(["response", "measure", "model"], sort=False)["above"]
    return by_theory.agg(predicted="sum", structures="size", in_all="min").astype(int).reset_index()


def noise_ceilings(
    trials: pd.DataFrame, responses: list[str], conditions: Conditions
) -> pd.DataFrame:
    """Return the r that a perfect theory could expect with the raw means, for each structure and
    response. It is the square root of their reliability."""
    person = pd.factorize(trials["participant"])[0]
    rows = []
    for response in responses:
        y = trials[response].to_numpy()
        rated = np.isfinite(y)
        means = Means(y[rated], conditions.of_trial[rated], person[rated], len(conditions))
        for structure, cells in conditions.table.groupby("structure").indices.items():
            cells = cells[means.clusters[cells] > 0]
            known, ceiling = cells[means.clusters[cells] > 1], np.nan
            if len(known) and len(cells) > 1 and np.ptp(means.mean[cells]) > 0:
                one_person = (means.variance * means.clusters)[known].mean()
                variance = np.where(means.clusters[cells] > 1, means.variance[cells], one_person)
                # What one person adds to all conditions alike does not disturb a correlation.
                of_total = (means.influence[:, cells].sum(axis=1) ** 2).sum()
                shared = of_total - means.variance[cells].sum()
                noise = max(0, variance.mean() - shared / len(cells) / (len(cells) - 1))
                ceiling = np.sqrt(max(0, 1 - noise / means.mean[cells].var(ddof=1)))
            rows.append((structure, response, ceiling))
    table = pd.DataFrame(rows, columns=["structure", "response", "ceiling"])
    return table.sort_values("structure", kind="stable")
