"""Computes shares of responses by group, with bootstrap intervals and differences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from causalcog.analyses.inputs import Inputs
from causalcog.stats.bootstrap import by_participant, percentile_intervals, resample_ratios

POOLED, ALL_DEVICES = "(all)", "all"


@dataclass(frozen=True)
class Shares:
    """Holds each group's share, and its value in every resample."""

    groups: pd.DataFrame  # the grouping columns, then `n` and `share`
    draws: np.ndarray  # (resamples, groups)

    def table(self) -> pd.DataFrame:
        """Return the groups with 95% intervals.

        Where everyone agrees, resampling says nothing of the error, so there is no interval.
        """
        ends = percentile_intervals(self.draws, 95)
        agreed = ends["high95"] - ends["low95"] < 1e-9
        return self.groups.assign(**{k: np.where(agreed, np.nan, v) for k, v in ends.items()})

    def differences(self, factor: str, order: list[str]) -> pd.DataFrame:
        """Return each level of `factor` minus each later one in `order`, with 95% intervals.

        The other grouping columns are held equal.
        """
        groups = self.groups.reset_index(names="number")
        rest = [name for name in self.groups if name not in (factor, "n", "share")]
        paired = groups.merge(groups, on=rest, suffixes=("", "_other"))
        levels = pd.MultiIndex.from_frame(paired[[factor, f"{factor}_other"]])
        paired = paired[levels.isin(list(combinations(order, 2)))] if order[1:] else paired[:0]
        draws = self.draws[:, paired["number"]] - self.draws[:, paired["number_other"]]
        return paired[[*rest, factor]].assign(
            other=paired[f"{factor}_other"],
            difference=paired["share"] - paired["share_other"],
            **(percentile_intervals(draws, 95) if len(paired) else {"low95": 0.0, "high95": 0.0}),
        )


@dataclass(frozen=True)
class Bootstrap:
    """Resamples participants, to put intervals on shares."""

    resamples: int
    rng: np.random.Generator

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        """Return a bootstrap with an analysis's own seed and number of resamples."""
        return cls(inputs.settings["resamples"], inputs.rng())

    def shares(self, rows: pd.DataFrame, by: list[str]) -> Shares:
        """Return the mean of the column `hit` in each group of `by`, resampling people."""
        grouped = rows.groupby(by, observed=True)
        groups = grouped["hit"].agg(n="size", share="mean").reset_index()
        groups = groups.astype(dict.fromkeys(groups.select_dtypes("category"), "str"))
        group = grouped.ngroup().to_numpy()
        person, people = pd.factorize(rows["participant"])
        shape = len(people), len(groups)
        hits = by_participant(person, group, rows["hit"].to_numpy(), shape)
        counts = by_participant(person, group, np.ones(len(rows)), shape)
        # Between subjects, people are redrawn within their condition.
        conditions = pd.Series(pd.factorize(rows["condition"])[0]).groupby(person)
        strata = conditions.first().to_numpy() * conditions.nunique().eq(1).all()
        draws = resample_ratios(hits, counts, strata, self.resamples, self.rng)
        share = groups["share"].to_numpy()
        draws = share + (draws - share) * _expansion((counts > 0).sum(axis=0))
        return Shares(groups, draws.clip(min(0, rows["hit"].min()), max(1, rows["hit"].max())))


def _expansion(people: np.ndarray) -> np.ndarray:
    """Return the factor that widens the resamples of a group of so many people.

    Resamples of few people spread too little (Hesterberg, 2015). One person shows no spread, so the
    factor is then NaN.
    """
    df = np.where(people > 1, people - 1, np.nan)
    return np.sqrt(people / df) * stdtrit(df, 0.975) / ndtri(0.975)


def by_source(
    rows: pd.DataFrame, keep: list[str], sources: Sequence[str] = ("people", "model")
) -> pd.DataFrame:
    """Stack the columns `sources` into two: `source` for the name and `hit` for the value.

    The participant, the condition and the columns in `keep` are kept. Missing values are dropped.
    """
    ids = list(dict.fromkeys(["participant", "condition", *keep]))
    compact = rows.astype(dict.fromkeys(rows[ids].select_dtypes("str"), "category"))
    return compact.melt(ids, list(sources), "source", "hit").dropna(subset="hit")
