"""Draws of the mean rating and the slopes in every cell, allowing for how people differ."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd
import xarray as xr

from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.kernel import draw_slopes
from causalcog.ratings.surface.knots import at_levels
from causalcog.ratings.surface.likelihood import (
    Distribution,
    distributions,
    sparse_sums,
    statistics,
)
from causalcog.ratings.surface.repeats import design_effects
from causalcog.stats.sandwich import Widening, coordinates
from causalcog.stats.stan.draws import pooled
from causalcog.study.columns import AXES
from causalcog.study.design import Design

BLOCK = 2**19  # draws times cells held at once
HELD, FEWEST_DRAWS = 2**21, 1000  # for a large grid, draws are thinned


class Surfaces:
    """The fitted surfaces. Their draws are (draws, responses, cells), with cells numbered through
    all surfaces.

    If `repeats` is "weight" and anyone gave several ratings, the draws are widened for what each
    person's ratings share.
    """

    def __init__(
        self,
        posterior: xr.Dataset,
        trials: pd.DataFrame,
        design: Design,
        repeats: str,
        rng: np.random.Generator,
    ) -> None:
        self.trials, self.design, self.rng = trials, design, rng
        self.grid = Grid.of(trials, design)
        self.knots = [posterior[axis].to_numpy() for axis in AXES]
        count = posterior.sizes["chain"] * posterior.sizes["draw"]
        values = count * len(design.ratings) * math.prod(self.grid.shape)
        step = max(1, min(count // FEWEST_DRAWS, values // HELD))
        self.draws = {str(name): pooled(one)[::step] for name, one in posterior.items()}
        self._at_knots = self.draws["f"]
        self.draws["f"] = at_levels(self._at_knots, self.grid.levels, self.knots)
        self._widens = repeats == "weight" and trials["participant"].duplicated().any()

    def _in_blocks(self) -> Iterator[tuple[slice, list[Distribution]]]:
        """Yield a slice of the draws at a time, with each response's distribution, to limit
        memory."""
        step = max(1, BLOCK // self.draws["f"][0].size)
        for rows in (slice(start, start + step) for start in range(0, len(self.draws["f"]), step)):
            yield rows, distributions(self.design, {n: one[rows] for n, one in self.draws.items()})

    @cached_property
    def _model_means(self) -> np.ndarray:
        """The draws of the mean ratings, before any widening."""
        blocks = [np.stack([one.mean for one in block], axis=1) for _, block in self._in_blocks()]
        return np.concatenate(blocks).reshape(len(self.draws["f"]), len(self.design.ratings), -1)

    @cached_property
    def _widen(self) -> Callable[[np.ndarray], np.ndarray]:
        """The function that widens any draws, as `stats.sandwich` describes."""
        if not self._widens:
            return lambda draws: draws
        z = coordinates(self._model_means.reshape(len(self._model_means), -1), self.rng)
        # A log likelihood's covariance with a standard normal coordinate is its score.
        slopes = [0.0] * len(self.design.ratings)
        for rows, block in self._in_blocks():
            terms = (one.log_terms.reshape(len(one.f), -1) for one in block)
            slopes = [total + own.T @ z[rows] / len(z) for total, own in zip(slopes, terms)]

        cells = self.grid.cells
        person = pd.factorize(self.trials["participant"])[0]
        by_person, expected = np.zeros((person.max() + 1, z.shape[1])), np.zeros((z.shape[1],) * 2)
        for (name, response), slope in zip(self.design.ratings.items(), slopes):
            stats = statistics(response, self.trials[name].to_numpy())
            weight = 1 / design_effects(self.trials, name, cells)[0][cells.of_trial, None]
            trial = np.arange(len(stats))
            each = sparse_sums(stats, trial, cells.of_trial, (len(stats), len(cells)))
            weighted = sparse_sums(stats * weight, trial, cells.of_trial, (len(stats), len(cells)))
            totals = sparse_sums(
                stats * weight, person, cells.of_trial, (len(by_person), len(cells))
            )
            by_person += totals @ slope
            expected += np.transpose(slope) @ ((each.T @ weighted) @ slope)
        return Widening.of(z, by_person, expected, self.rng)

    @cached_property
    def means(self) -> np.ndarray:
        """The draws of each cell's mean rating, from 0 to 1."""
        return self._widen(self._model_means).clip(0, 1)

    def slopes(self, axis: int) -> np.ndarray:
        """Draw the slope of the latent surface f along the first axis, 0, or the second, 1."""
        f, rho, alpha = self._at_knots, self.draws["rho"], self.draws["alpha"]
        omega = self.draws["omega"][..., None] if "omega" in self.draws else rho[..., :0]
        levels = self.knots[axis], self.knots[1 - axis]
        if axis:  # `draw_slopes` works along the first axis, so the two are swapped
            f, rho = f.mT, rho[..., ::-1]
        each = (
            draw_slopes(f[:, s], levels, rho[:, s], alpha[:, s], omega[:, s], self.rng)
            for s in range(f.shape[1])
        )
        slopes = np.stack([one.mT if axis else one for one in each], axis=2)
        slopes = at_levels(slopes, self.grid.levels, self.knots)
        return self._widen(slopes.reshape(*slopes.shape[:2], -1))
