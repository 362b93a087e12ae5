"""The conditions that occur in a table of trials, and totals over them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Conditions:
    """The conditions of a study, and which of them each trial is in."""

    table: pd.DataFrame  # a row for each condition, sorted
    of_trial: np.ndarray  # each trial's row in `table`

    @classmethod
    def of(cls, trials: pd.DataFrame, columns: list[str]) -> Conditions:
        """Find the combinations of `columns` that occur. With no columns, there is one
        condition."""
        number = np.zeros(len(trials), dtype=int)
        if columns:
            number = trials.groupby(columns, dropna=False).ngroup().to_numpy()
        _, first = np.unique(number, return_index=True)
        return cls(trials[columns].iloc[first].reset_index(drop=True), number)

    def __len__(self) -> int:
        return len(self.table)

    def totals(self, values: np.ndarray | pd.DataFrame) -> np.ndarray:
        """Sum (trials, columns) into (columns, conditions), skipping NaN."""
        columns = np.nan_to_num(np.asarray(values, dtype=float)).T
        return np.stack([np.bincount(self.of_trial, one, len(self)) for one in columns])

    def means(self, values: np.ndarray | pd.DataFrame) -> np.ndarray:
        """Average (trials, columns) into (columns, conditions). A condition with no value is
        NaN."""
        with np.errstate(invalid="ignore"):
            return self.totals(values) / self.totals(np.isfinite(values))
