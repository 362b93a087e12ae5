"""Fits every theory and two references, and cross-validates them over participants.

The reference `flat` ignores the conditions, and `free` has a mean for each of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from causalcog.causal import theories
from causalcog.causal.predict import Engine
from causalcog.causal.scenario import scenarios
from causalcog.ratings.fitting.answers import Task
from causalcog.ratings.fitting.identification import is_absorbed, refuse_steps
from causalcog.ratings.fitting.model import ResponseModel, Sums
from causalcog.ratings.fitting.predictor import Levels, Predictor
from causalcog.study.columns import SIGN, UNCERTAINTIES
from causalcog.study.priors import TheoryFit
from causalcog.study.structures import Stability, StructureKeys, stability_of

FOLDS = 10
MAX_SPLITS, ENOUGH_PEOPLE = 5, 500
CLEAR_LEAD = 4  # in log likelihood, beside two standard errors
NO_VALUES = partial(np.empty, 0)

type Scores = Mapping[str, np.ndarray]  # by response, each person's log likelihood


def splits_for(people: int) -> int:
    """Return how many splits into folds to average over, so that no verdict turns on one."""
    return min(MAX_SPLITS, -(-ENOUGH_PEOPLE // people))


@dataclass(frozen=True)
class ComparisonSettings:
    """The keys of a study that say how theories are fitted."""

    models: Mapping[str, theories.Theory]
    structures: Mapping[str, StructureKeys]
    probability_words: Sequence[str]
    stability: Stability
    fit_stability: bool
    theory_fit: TheoryFit

    @classmethod
    def of(cls, settings: Mapping) -> ComparisonSettings:
        """Pick these keys from a study's settings, and load the user's own theories."""
        keys = {name: settings[name] for name in cls.__dataclass_fields__}
        keys["models"] = theories.with_own_models(keys["models"])
        return cls(**keys)


@dataclass(frozen=True)
class FittedTheory:
    """One theory under one measure of uncertainty, or a reference, with its fits and its scores."""

    name: str
    measure: str  # of uncertainty; "mean" where there is no confidence to predict
    model: ResponseModel
    note: str = ""  # why it has no score
    # The next five are empty for a theory that could not be fitted at all.
    modes: np.ndarray = field(default_factory=NO_VALUES)  # (datasets, parameters)
    fold_modes: np.ndarray = field(
        default_factory=NO_VALUES
    )  # (datasets x splits x folds, parameters)
    in_sample: Scores = field(default_factory=dict)
    held_out: Scores = field(default_factory=dict)
    converged: np.ndarray = field(default_factory=NO_VALUES)  # by dataset, whole and in every fold
    stability_is_moot: bool = False  # it would only rescale the predictions, so it was not fitted

    @cached_property
    def grid(self) -> dict[str, np.ndarray]:
        """Its predictions of each response at a few fixed parameters, as (points, rows)."""
        assert self.model.predictor
        values = self.model.predictor(self.model.predictor.starts())[0]
        return dict(zip(self.model.task.answers, values.swapaxes(0, 1)))


class TheoryComparison:
    """Fits and cross-validates theories on one task.

    `dataset` numbers each person's dataset from 0, if there are several. They are fitted together
    and scored apart. `whole` holds each dataset's sums, and `training` those without each fold.
    """

    def __init__(
        self,
        task: Task,
        settings: ComparisonSettings,
        rng: np.random.Generator,
        dataset: np.ndarray | None = None,
    ) -> None:
        self.task, self.settings = task, settings
        self.dataset = np.zeros(task.people, dtype=int) if dataset is None else dataset
        rows = task.rows.iloc[task.causes]
        judged = scenarios(rows, settings.structures) if len(rows) else []
        self.engines = [Engine(replace(one, rows=task.causes[one.rows])) for one in judged]
        self.levels = Levels.of(judged, settings.probability_words, settings.theory_fit)

        # Dealt out in the order of their first condition, so that every fold has some of each.
        answers = next(iter(task.answers.values()))
        first = np.zeros(task.people, dtype=int)
        first[answers.person[::-1]] = answers.row[::-1]
        datasets = self.dataset.max() + 1
        splits = splits_for(task.people // datasets)
        draws = rng.random((splits, task.people))
        places = np.array([np.lexsort((one, first, self.dataset)).argsort() for one in draws])
        self.fold = (self.dataset * splits + np.arange(splits)[:, None]) * FOLDS + places % FOLDS
        self.whole = self._sums(self.dataset, datasets)
        held = self._sums(self.fold, datasets * splits * FOLDS)
        self.training = {
            name: self.whole[name].repeat(splits * FOLDS, axis=0) - own
            for name, own in held.items()
        }

    def _sums(self, groups: np.ndarray, count: int) -> Sums:
        """Sum the answers' statistics within each of `count` groups. `groups` has each person's
        along its last axis, for one split or for several."""
        at = groups.ravel(), np.arange(groups.size) % self.task.people
        weights = sparse.csr_array((np.ones(groups.size), at), (count, self.task.people))
        return {name: answers.sums(weights) for name, answers in self.task.answers.items()}

    def _scores(self, model: ResponseModel, x: np.ndarray, fits: np.ndarray) -> Scores:
        """Score each person under the row of parameters `x` whose number `fits` gives for them,
        on average over its splits."""
        with np.errstate(all="ignore"):
            terms = {name: one.log_terms for name, one in model.distributions(x).items()}
            return {
                name: np.mean([own.log_likelihoods(terms[name], f) for f in np.atleast_2d(fits)], 0)
                for name, own in self.task.answers.items()
            }

    def _fit(
        self, name: str, measure: str, model: ResponseModel, moot: bool = False
    ) -> FittedTheory:
        """Fit a model to each whole dataset and without each fold, and score both."""
        modes, converged = model.fit(self.whole)
        fold_modes, fold_converged = model.refit(modes, self.whole, self.training)
        return FittedTheory(
            name,
            measure,
            model,
            modes=modes,
            fold_modes=fold_modes,
            in_sample=self._scores(model, modes, self.dataset),
            held_out=self._scores(model, fold_modes, self.fold),
            converged=converged & fold_converged.reshape(len(modes), -1).all(axis=1),
            stability_is_moot=moot,
        )

    @cached_property
    def flat(self) -> FittedTheory:
        """The fit of the reference that ignores the conditions."""
        return self._fit("flat", "", ResponseModel(self.task, self.settings.theory_fit.priors))

    def references(self) -> list[FittedTheory]:
        """Return the fits of both references: `flat`, and then `free`."""
        model, modes = self.flat.model.freed(self.flat.modes, self.whole)
        fold_model, fold_modes = self.flat.model.freed(self.flat.fold_modes, self.training)
        free = FittedTheory(
            "free",
            "",
            model,
            modes=modes,
            fold_modes=fold_modes,
            in_sample=self._scores(model, modes, self.dataset),
            held_out=self._scores(fold_model, fold_modes, self.fold),
            converged=self.flat.converged,
        )
        return [self.flat, free]

    def measures(self) -> Sequence[str]:
        """Return the measures to try: each kind of uncertainty, or "mean" if there is no
        confidence."""
        return UNCERTAINTIES if "confidence" in self.task.answers else ["mean"]

    def theories(self, measures: Sequence[str]) -> Iterator[FittedTheory]:
        """Yield each theory's fit under each measure, and then each supplied column's. One with
        undefined predictions has only a note."""
        task, settings = self.task, self.settings
        nothing = np.zeros((len(task.answers), len(task.rows)))
        for name, theory in settings.models.items() if self.engines else ():
            stated = None if settings.fit_stability else stability_of(settings.stability, name)
            for measure in measures:
                used = [measure if one == "confidence" else "mean" for one in task.answers]
                arguments = nothing, self.engines, self.levels, theory, used
                predictor = Predictor(*arguments, stated, settings.fit_stability)
                refuse_steps(predictor, name)
                values, slopes = predictor(predictor.starts())
                moot = predictor.fits_stability and all(
                    is_absorbed(task, one, own[..., :1]) for one, own in zip(values, slopes)
                )
                predictor = Predictor(*arguments, 0) if moot else predictor
                model = ResponseModel(task, settings.theory_fit.priors, predictor)
                if undefined := (~np.isfinite(values[0])).any(axis=0).sum():
                    note = f"undefined in {undefined} of {len(task.rows)} conditions"
                    yield FittedTheory(name, measure, model, note)
                else:
                    yield self._fit(name, measure, model, moot)
        for name in task.supplied:
            column = task.rows[name] * SIGN[next(iter(task.answers))]
            predictor = Predictor.supplied(column, len(task.answers))
            yield self._fit(
                name, "mean", ResponseModel(task, settings.theory_fit.priors, predictor)
            )


def total_difference(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the total of a - b over people, who are along the last axis, and its standard
    error."""
    return (a - b).sum(axis=-1), (a - b).std(axis=-1, ddof=1) * np.sqrt(a.shape[-1])


def verdicts(names: Sequence[str], scores: np.ndarray, has_evidence: np.ndarray) -> np.ndarray:
    """Return each theory's verdict: "best", "tied", "worse" or "no_evidence".

    `scores` holds held-out log likelihoods as (theories, people), and `has_evidence` says which
    theories the answers clearly follow.
    """
    top = int(scores.sum(axis=1).argmax())
    difference, se = total_difference(scores[top], scores)
    beaten = difference > np.maximum(2 * se, CLEAR_LEAD)
    rivals = np.array(names) != names[top]  # the same theory under another measure is no rival
    verdict = np.where(beaten, "worse", "tied").astype(object)
    if beaten[rivals].all() and has_evidence[top]:
        verdict[top] = "best"
    if not has_evidence.any():
        verdict[:] = "no_evidence"
    return verdict
