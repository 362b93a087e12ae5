"""A theory or a reference, joined to the answers: latent value = intercept + slope x prediction."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from causalcog.ratings.fitting.answers import Task
from causalcog.ratings.fitting.links import WIDE, Slopes
from causalcog.ratings.fitting.predictor import Predictor
from causalcog.stats.optimise import minimise
from causalcog.study.columns import SIGN
from causalcog.study.priors import TheoryPriors

type Sums = Mapping[str, np.ndarray]  # by response: (fits, rows, statistics)

# Of the logits' change over one SD of the predictions. Were it wide, a fold whose answers all agree
# would be sure of them, and one held-out dissenter would sink a true theory.
EFFECT_SD = 2.5
LEAST_SPREAD = 1e-4  # of predictions; less is rounding
TOLERANCE = 1e-4  # in log likelihood
FREE_ROUNDS = 3


@dataclass(frozen=True)
class ResponseModel:
    """Joins a theory's predictions to a task's answers. Its parameters `x` are (fits, parameters):
    the theory's, then for each response a level, a gain and the link's own.

    Predictions are standardised, so the level is the mean latent value and the gain squared is
    their SD. That keeps both apart from the theory's parameters, which rescale its predictions.
    """

    task: Task
    priors: TheoryPriors
    predictor: Predictor | None = None  # None for the references
    offsets: Mapping[str, np.ndarray] | None = None  # of `free`: (fits, rows)

    @cached_property
    def places(self) -> dict[str, tuple[int, int, slice]]:
        """For each response, the columns of `x` that hold its level, its gain and its link's
        own."""
        start, found = self.predictor.size if self.predictor else 0, {}
        for name, answers in self.task.answers.items():
            _, own = answers.link.start(np.zeros((1, answers.statistics.shape[1])))
            found[name] = start, start + 1, slice(start + 2, start + 2 + len(own))
            start += 2 + len(own)
        return found

    def starts(self, sums: Sums) -> np.ndarray:
        """Return starting points as (datasets, starts, parameters), given each dataset's sums."""
        own = self.predictor.starts() if self.predictor else np.empty((1, 0))
        rows = []
        for dataset in zip(*sums.values()):
            guesses = (
                one.link.start(total) for one, total in zip(self.task.answers.values(), dataset)
            )
            rest = np.concatenate([np.r_[level, 0.5, others] for level, others in guesses])
            rows.append(np.hstack([own, np.tile(rest, (len(own), 1))]))
        return np.array(rows)

    def _standardised(self, x: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the standardised predictions z, as (fits, responses, rows), then the mean and the
        SD that were removed, and the predictions' slopes in the theory's parameters."""
        if self.predictor is None:
            zeros = np.zeros((len(x), len(self.places), 1))
            return zeros + np.zeros(len(self.task.rows)), zeros, zeros + 1, zeros[..., None, :0]
        values, slopes = self.predictor(x[:, : self.predictor.size])
        mean = values.mean(axis=2, keepdims=True)
        with np.errstate(invalid="ignore"):
            spread = np.sqrt(values.var(axis=2, keepdims=True) + LEAST_SPREAD**2)
            return (values - mean) / spread, mean, spread, slopes

    def _latent(
        self, x: np.ndarray, name: str, z: np.ndarray, which: np.ndarray | slice
    ) -> np.ndarray:
        """Return one response's latent values as (fits, rows). `which` picks the fits' offsets."""
        level, gain, _ = self.places[name]
        intercept = x[:, [level]] * self.task.answers[name].link.has_intercept
        f = intercept + SIGN.get(name, 1) * x[:, [gain]] ** 2 * z
        return f + self.offsets[name][which] if self.offsets else f

    def distributions(self, x: np.ndarray) -> dict:
        """Return each response's distribution over (fits, rows), by name."""
        z = self._standardised(x)[0]
        return {
            name: answers.link.at(
                self._latent(x, name, z[:, r], slice(None)), x[:, self.places[name][2]]
            )
            for r, (name, answers) in enumerate(self.task.answers.items())
        }

    def slopes_and_intercepts(self, x: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Return each response's slope and intercept in every fit, on the predictions' own
        scale."""
        _, mean, spread, _ = self._standardised(x)
        lines = {}
        for r, (name, (level, gain, _)) in enumerate(self.places.items()):
            slope = SIGN.get(name, 1) * x[:, gain] ** 2 / spread[:, r, 0]
            lines[name] = slope, x[:, level] - slope * mean[:, r, 0]
        return lines

    def cost(self, x: np.ndarray, sums: Sums, which: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return minus the log posterior, and its gradient. `which` gives each point's row of
        `sums`."""
        value, gradient = np.zeros(len(x)), np.zeros_like(x)
        z, mean, spread, slopes = self._standardised(x)
        by_prediction = np.zeros_like(z)
        for r, (name, answers) in enumerate(self.task.answers.items()):
            (level, gain, own), sign = self.places[name], SIGN.get(name, 1)
            f = self._latent(x, name, z[:, r], which)
            fit, by_f, gradient[:, own] = answers.link.slopes(f, x[:, own], sums[name][which])
            prior, by_line, by_moments = self._line_prior(
                x[:, level],
                x[:, gain],
                sign,
                mean[:, r, 0],
                spread[:, r, 0],
                answers.link.has_intercept,
            )
            along_z = (by_f * z[:, r]).mean(axis=1, keepdims=True)
            value += fit + prior
            gradient[:, level] = by_f.sum(axis=1) * answers.link.has_intercept + by_line[0]
            gradient[:, gain] = 2 * sign * x[:, gain] * along_z[:, 0] * f.shape[1] + by_line[1]
            through_z = (by_f - by_f.mean(axis=1, keepdims=True) - z[:, r] * along_z) / spread[:, r]
            by_prediction[:, r] = (
                sign * x[:, [gain]] ** 2 * through_z
                + (by_moments[0][:, None] + by_moments[1][:, None] * z[:, r]) / f.shape[1]
            )
        if self.predictor and (size := self.predictor.size):
            prior, by_prior = self.predictor.log_prior(x[:, :size])
            by_levels = by_prediction.reshape(len(x), 1, -1) @ slopes.reshape(len(x), -1, size)
            value += prior
            gradient[:, :size] = (
                self.predictor.by_parameter(x[:, :size], by_levels[:, 0]) + by_prior
            )
        return np.where(np.isfinite(value), -value, np.inf), -gradient

    def _line_prior(
        self,
        level: np.ndarray,
        gain: np.ndarray,
        sign: int,
        mean: np.ndarray,
        spread: np.ndarray,
        has_intercept: bool,
    ) -> Slopes:
        """Return the log prior of one response's line, its slopes in the level and the gain, and
        its slopes in the predictions' mean and SD."""
        value = -((level / WIDE) ** 2 + (gain**2 / EFFECT_SD) ** 2) / 2
        by_line = -np.stack([level / WIDE**2, 2 * gain**3 / EFFECT_SD**2])
        by_moments = np.zeros((2, len(level)))
        slope, by_log_slope = gain**2 / spread, np.zeros(len(level))
        if self.predictor is None:
            return value - gain**2 / 2, by_line - np.stack([0 * gain, gain]), by_moments
        if sd := self.priors.slope_sd:  # the density of its log, as a sampler would have it
            value += np.log(slope) - slope**2 / (2 * sd**2)
            by_log_slope += 1 - slope**2 / sd**2
        if (sd := self.priors.intercept_sd) and has_intercept:
            pull = -(intercept := level - sign * slope * mean) / sd**2
            value += pull * intercept / 2
            by_line[0] += pull
            by_moments[0] -= pull * sign * slope
            by_log_slope -= pull * sign * slope * mean
        by_line[1] += 2 * by_log_slope / np.where(gain == 0, 1, gain)
        by_moments[1] -= by_log_slope / spread
        return value, by_line, by_moments

    def inverse_hessians(self, x: np.ndarray, sums: Sums) -> np.ndarray:
        """Return the cost's inverse Hessian at each point, by differences and made positive
        definite. `sums` has a row for each point."""
        size, step = x.shape[1], 1e-3
        points = x[:, None] + step * np.vstack([np.zeros(size), np.eye(size)])
        _, slopes = self.cost(points.reshape(-1, size), sums, np.arange(len(x)).repeat(size + 1))
        slopes = slopes.reshape(points.shape)
        hessian = np.nan_to_num(slopes[:, 1:] - slopes[:, :1], posinf=0, neginf=0) / step
        scales, directions = np.linalg.eigh((hessian + hessian.mT) / 2)
        return directions / np.abs(scales).clip(0.5)[:, None] @ directions.mT

    def fit(self, sums: Sums) -> tuple[np.ndarray, np.ndarray]:
        """Return each dataset's best mode, as (datasets, parameters), and whether it converged."""
        starts = self.starts(sums)
        datasets, each, size = starts.shape
        dataset = np.arange(datasets).repeat(each)
        with np.errstate(all="ignore"):
            x, cost, converged = minimise(
                lambda x, which: self.cost(x, sums, dataset[which]),
                starts.reshape(-1, size),
                self.inverse_hessians(starts[:, 0], sums).repeat(each, axis=0),
                TOLERANCE,
                400,
            )
        best = np.arange(datasets) * each + cost.reshape(datasets, each).argmin(axis=1)
        return x[best], converged[best]

    def refit(self, modes: np.ndarray, whole: Sums, parts: Sums) -> tuple[np.ndarray, np.ndarray]:
        """Fit parts of each dataset, such as resamples, from its mode. Return each part's mode, and
        whether it converged.

        `whole` holds each dataset's sums, and `parts` has equally many rows for each dataset.
        """
        each = len(next(iter(parts.values()))) // len(modes)
        # A parameter at its bound has no slope there, and could never leave.
        folded = [gain for _, gain, _ in self.places.values()]
        folded += range(len(self.predictor.bounds)) if self.predictor else []
        start = modes.copy()
        start[:, folded] += 0.1 * (np.abs(np.sin(2 * modes[:, folded])) < 0.1)
        with np.errstate(all="ignore"):
            x, _, converged = minimise(
                lambda x, which: self.cost(x, parts, which),
                start.repeat(each, axis=0),
                self.inverse_hessians(start, whole).repeat(each, axis=0),
                TOLERANCE,
                400,
            )
        return x, converged

    def freed(self, x: np.ndarray, sums: Sums) -> tuple[ResponseModel, np.ndarray]:
        """Turn fits of `flat` into a model with a latent value for each row, shrunk by empirical
        Bayes. Return that model and its parameters."""
        model = replace(self, offsets={name: np.zeros(one.shape[:2]) for name, one in sums.items()})
        for _ in range(FREE_ROUNDS):
            offsets = {}
            for name, answers in model.distributions(x).items():
                precision = np.clip(sum(answers.information(sums[name])), 1e-9, None)
                alone = model.offsets[name] + (answers.score(sums[name]) / precision).clip(-3, 3)  # type: ignore[index]
                excess = (precision * alone**2).sum(axis=1) - ((precision > 1e-9).sum(axis=1) - 1)
                variance = (excess / precision.sum(axis=1)).clip(0)[:, None]
                offsets[name] = alone * variance * precision / (1 + variance * precision)
            model = replace(self, offsets=offsets)
            x = model.refit(x, sums, sums)[0]
        return model, x
