"""The grid of a ratings study: structures by levels of P(focal) by levels of P(alternate)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.study.columns import RESPONSES


@dataclass(frozen=True)
class Grid:
    structures: list[str]
    responses: list[str]
    p_focal: np.ndarray
    p_alternate: np.ndarray

    @classmethod
    def of(cls, trials: pd.DataFrame) -> "Grid":
        return cls(
            structures=sorted(trials["structure"].unique()),
            responses=[name for name in RESPONSES if name in trials],
            p_focal=np.unique(trials["p_focal"]),
            p_alternate=np.unique(trials["p_alternate"]),
        )

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.structures), len(self.p_focal), len(self.p_alternate)

    @property
    def size(self) -> int:
        return int(np.prod(self.shape))

    @property
    def coords(self) -> dict[str, list]:
        return {
            "structure": self.structures,
            "response": self.responses,
            "p_focal": list(self.p_focal),
            "p_alternate": list(self.p_alternate),
        }

    def cell_of(self, trials: pd.DataFrame) -> np.ndarray:
        """Each trial's cell, numbered through all structures."""
        position = (
            pd.Index(self.structures).get_indexer(trials["structure"]),
            np.searchsorted(self.p_focal, trials["p_focal"]),
            np.searchsorted(self.p_alternate, trials["p_alternate"]),
        )
        return np.ravel_multi_index(position, self.shape)

    def totals(self, trials: pd.DataFrame, values: np.ndarray) -> np.ndarray:
        """Sum (trials, responses) values into (structures, responses, cells), skipping NaN."""
        cell, values = self.cell_of(trials), np.nan_to_num(np.asarray(values, dtype=float))
        sums = np.stack([np.bincount(cell, column, self.size) for column in values.T])
        return sums.reshape(len(sums), len(self.structures), -1).swapaxes(0, 1)

    def counts(self, trials: pd.DataFrame) -> np.ndarray:
        return self.totals(trials, trials[self.responses].notna().to_numpy())

    def means(self, trials: pd.DataFrame) -> np.ndarray:
        """(structures, responses, cells), with NaN in an empty cell."""
        with np.errstate(invalid="ignore"):
            return self.totals(trials, trials[self.responses].to_numpy()) / self.counts(trials)
