"""Shares of responses by group, with bootstrap intervals and differences."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd

from causalcog.analyses.given import Given
from causalcog.stats.bootstrap import by_participant, percentile_intervals, resample_ratios

POOLED, ALL_DEVICES = "(all)", "all"


@dataclass(frozen=True)
class Shares:
    groups: pd.DataFrame  # the grouping columns, then `n` and `share`
    draws: np.ndarray  # (resamples, groups)

    def table(self) -> pd.DataFrame:
        return self.groups.assign(**percentile_intervals(self.draws, 95))

    def differences(self, factor: str, order: list[str]) -> pd.DataFrame:
        """Each level of `factor` minus each later one, with the other columns held equal."""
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
    resamples: int
    rng: np.random.Generator

    @classmethod
    def of(cls, given: Given) -> Self:
        return cls(given.settings["resamples"], given.rng())

    def shares(self, rows: pd.DataFrame, by: list[str]) -> Shares:
        """The mean of `hit` in each group, with participants resampled."""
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
        draws[:, (counts > 0).sum(axis=0) < 2] = np.nan  # one person shows no spread
        return Shares(groups, draws)


def by_source(
    rows: pd.DataFrame, keep: list[str], sources: Sequence[str] = ("people", "model")
) -> pd.DataFrame:
    """Stack those columns into `source` and `hit`."""
    ids = list(dict.fromkeys(["participant", "condition", *keep]))
    stacked = rows.astype(dict.fromkeys(rows[ids].select_dtypes("str"), "category"))
    return stacked.melt(ids, list(sources), var_name="source", value_name="hit").dropna(
        subset="hit"
    )
