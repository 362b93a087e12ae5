"""The conditions that occur in a table of trials, and totals over them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Conditions:
    table: pd.DataFrame  # a row each, sorted
    of_trial: np.ndarray  # each trial's row

    @classmethod
    def of(cls, trials: pd.DataFrame, columns: list[str]) -> "Conditions":
        number = np.zeros(len(trials), dtype=int)
        if columns:
            number = trials.groupby(columns, dropna=False).ngroup().to_numpy()
        first = np.empty(number.max() + 1, dtype=int)
        first[number] = np.arange(len(number))
        return cls(trials[columns].iloc[first].reset_index(drop=True), number)

    def __len__(self) -> int:
        return len(self.table)

    def totals(self, values: np.ndarray | pd.DataFrame) -> np.ndarray:
        """Sum (trials, columns) into (columns, conditions), skipping NaN."""
        columns = np.nan_to_num(np.asarray(values, dtype=float)).T
        return np.stack([np.bincount(self.of_trial, one, len(self)) for one in columns])

    def means(self, values: np.ndarray | pd.DataFrame) -> np.ndarray:
        """NaN in a condition with no value."""
        with np.errstate(invalid="ignore"):
            return self.totals(values) / self.totals(np.isfinite(values))
