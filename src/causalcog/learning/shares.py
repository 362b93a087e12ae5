"""Shares of responses by group, with bootstrap intervals and differences."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd

from causalcog.stats.bootstrap import by_participant, percentile_intervals, resample_ratios

POOLED = "(all)"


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
            **(percentile_intervals(draws, 95) if len(paired) else {}),
        )


@dataclass(frozen=True)
class Bootstrap:
    """Resampling rows, as the paper did, treats one person's responses as independent."""

    resamples: int
    rng: np.random.Generator
    unit: Literal["participants", "rows"] = "participants"

    def shares(self, rows: pd.DataFrame, by: list[str], within: str | None = None) -> Shares:
        """The mean of `hit` in each group. Rows, if resampled, are so `within` that column."""
        grouped = rows.groupby(by, observed=True)
        groups = grouped["hit"].agg(n="size", share="mean").reset_index()
        group = grouped.ngroup().to_numpy()
        if self.unit == "rows":
            strata = rows.groupby([group, rows[within] if within else group])["hit"]
            size, share = strata.size(), strata.mean().clip(0, 1)
            hits = self.rng.binomial(size, share, (self.resamples, len(size)))
            starts = np.unique(size.index.get_level_values(0), return_index=True)[1]
            return Shares(groups, np.add.reduceat(hits, starts, axis=1) / groups["n"].to_numpy())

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


def people_and_model(rows: pd.DataFrame, keep: list[str]) -> pd.DataFrame:
    """Stack the columns `people` and `model` into `source` and `hit`."""
    ids = list(dict.fromkeys(["participant", "condition", *keep]))
    return rows.melt(ids, ["people", "model"], var_name="source", value_name="hit")
