"""How closely each theory's predictions follow draws of the mean ratings, within each structure."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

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
KEY = ["structure", "response", "model", "measure"]
INTERVALS = ["low95", "high95", "low66", "high66"]

type Draws = Mapping[
    str, np.ndarray
]  # by response: (draws, conditions), NaN where there are no data


def resampled_means(
    trials: pd.DataFrame,
    responses: list[str],
    conditions: Conditions,
    resamples: int,
    rng: np.random.Generator,
) -> Draws:
    """The raw means, then those of each resample of participants."""
    (person, people), y = pd.factorize(trials["participant"]), trials[responses].to_numpy()
    trial, response = np.nonzero(np.isfinite(y))
    group, shape = (
        response * len(conditions) + conditions.of_trial[trial],
        (len(people), y.shape[1] * len(conditions)),
    )
    sums, counts = (
        by_participant(person[trial], group, one, shape)
        for one in (y[trial, response], np.ones(len(trial)))
    )
    resampled = resample_ratios(sums, counts, np.zeros(len(people), dtype=int), resamples, rng)
    return dict(
        zip(
            responses,
            np.hsplit(np.vstack([conditions.means(y).ravel(), resampled]), len(responses)),
        )
    )


@dataclass(frozen=True)
class Correlating:
    structure: np.ndarray  # of each condition
    predicted: Mapping[tuple[str, str], np.ndarray]  # by model and measure, for each condition

    @classmethod
    def of(cls, conditions: pd.DataFrame, predictions: pd.DataFrame) -> "Correlating":
        values = conditions.merge(predictions, how="left").groupby(
            ["model", "measure"], sort=False
        )["value"]
        return cls(
            conditions["structure"].to_numpy(str), {key: own.to_numpy() for key, own in values}
        )

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(model for model, _ in self.predicted))

    def correlate(self, means: Draws, basis: str) -> tuple[pd.DataFrame, np.ndarray]:
        """A row for each correlation, and its draws. With raw means, the first is the data's."""
        rows, draws = [], []
        for structure in np.unique(self.structure):
            for response, values in means.items():
                here = (self.structure == structure) & np.isfinite(values[0])
                own = values[:, here]
                variance = (
                    np.ma.masked_invalid(own).var(axis=1).filled(np.nan)
                    if basis != "posterior"
                    else None
                )
                for model, measure in ((a, b) for a in self.models for b in MEASURES_OF[response]):
                    prediction = SIGN[response] * self.predicted[model, measure][here]
                    used = np.isfinite(prediction)
                    note = why_undefined(prediction[used])
                    r = (
                        np.full(len(own), np.nan)
                        if note
                        else pearson(own[:, used], prediction[used])
                    )
                    note = note or "the mean rating is constant" * bool(np.isnan(r[0]))
                    rows.append((structure, response, model, measure, r[0], used.sum(), note))
                    draws.append(r if variance is None else without_added_noise(r, variance))
        table, stacked = pd.DataFrame(rows, columns=[*KEY, "r", "n_cells", "note"]), np.stack(draws)
        if basis == "posterior":
            summary = summarise_posterior(stacked.T, 95, 66)
            table = table.assign(**summary, r=summary["median"])
        else:
            table = table.assign(**percentile_intervals(stacked.T, 95, 66))
        return table.assign(basis=basis)[
            ["basis", *KEY, "r", *INTERVALS, "n_cells", "note"]
        ], stacked

    def rank(self, means: Draws, basis: str) -> pd.DataFrame:
        """Theories by their r over all structures with each response, and by their mean r."""
        scores = {
            response: pd.DataFrame(
                {
                    model: SIGN[response]
                    * pooled_within(
                        values, self.predicted[model, MAIN_MEASURE[response]], self.structure
                    )
                    for model in self.models
                }
            )
            for response, values in means.items()
        }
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
    """Each pair of theories, by the difference in their r."""
    results = []
    for key, group in rows[rows["note"] == ""].groupby(
        ["structure", "response", "measure"], sort=False
    ):
        for (a, model), (b, other) in combinations(group["model"].items(), 2):
            gap = (r[a] - r[b])[np.isfinite(r[a] - r[b])]
            gap[np.abs(gap) < NEGLIGIBLE] = 0
            summary = summarise_posterior(gap, 95)
            ends = (float(summary[name]) for name in ("median", "low95", "high95"))
            results.append((*key, model, other, *ends, (np.sign(gap).mean() + 1) / 2))
    names = ["structure", "response", "measure", "model", "other", "difference", "low95", "high95"]
    return pd.DataFrame(results, columns=[*names, "p_better"])


def consistency(correlations: pd.DataFrame) -> pd.DataFrame:
    """In how many structures each interval is above zero, of those where any theory has an r."""
    testable = correlations.groupby(["structure", "response"])["r"].transform("count") > 0
    rows = correlations[testable].assign(above=correlations["low95"] > 0)
    by_model = rows.groupby(["response", "measure", "model"], sort=False)["above"]
    return by_model.agg(predicted="sum", structures="size", in_all="min").astype(int).reset_index()


def noise_ceilings(
    trials: pd.DataFrame, responses: list[str], conditions: Conditions
) -> pd.DataFrame:
    """A perfect theory's r with the raw means: the root of their reliability."""
    rows, person = [], pd.factorize(trials["participant"])[0]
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
                shared = (means.influence[:, cells].sum(axis=1) ** 2).sum() - means.variance[
                    cells
                ].sum()
                noise = max(0, variance.mean() - shared / len(cells) / (len(cells) - 1))
                ceiling = np.sqrt(max(0, 1 - noise / means.mean[cells].var(ddof=1)))
            rows.append((structure, response, ceiling))
    table = pd.DataFrame(rows, columns=["structure", "response", "ceiling"])
    return table.sort_values("structure", kind="stable")
