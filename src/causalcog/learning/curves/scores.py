"""Counts the edges that each person got right at each trial number, for the learning curves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.learning.devices.graphs import STATES
from causalcog.learning.trials import positions
from causalcog.study.columns import per_pair


@dataclass(frozen=True)
class Scores:
    """Holds a row of counts for each person (numbered from 0), condition and trial number."""

    rows: pd.DataFrame  # person, condition, trial, correct, total
    conditions: list[str]

    @classmethod
    def of(cls, trials: pd.DataFrame, conditions: list[str]) -> Scores:
        """Count the edges that were answered, and answered rightly, in a clean table of trials."""
        truth, response = (positions(trials, per_pair(p), STATES) for p in ("true", "response"))
        rows = trials[["participant", "condition", "trial"]].assign(
            correct=((response >= 0) & (response == truth)).sum(axis=1),
            total=(response >= 0).sum(axis=1),
        )
        rows = rows[rows["total"] > 0]
        rows["person"] = pd.factorize(rows.pop("participant"))[0]
        return cls(rows.groupby(["person", "condition", "trial"]).sum().reset_index(), conditions)

    @property
    def trial_by_condition(self) -> np.ndarray:
        """Return (rows, conditions), with each row's trial number under its condition, or 0."""
        own = pd.Index(self.conditions).get_indexer(self.rows["condition"])
        return np.eye(len(self.conditions))[own] * self.rows[["trial"]].to_numpy()
