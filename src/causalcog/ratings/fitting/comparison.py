"""Every theory and both references, fitted and cross-validated over participants."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from causalcog.causal import theories
from causalcog.causal.scenario import scenarios
from causalcog.ratings.fitting.answers import Task
from causalcog.ratings.fitting.model import ResponseModel, Sums
from causalcog.ratings.fitting.predictor import Levels, Predictor
from causalcog.study.columns import UNCERTAINTIES
from causalcog.study.priors import TheoryFit
from causalcog.study.structures import Stability, StructureKeys, stability_of

FOLDS = 10
REFERENCES = ("flat", "free")
CLEAR_LEAD = 4  # in log likelihood, beside two standard errors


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
    def of(cls, settings: Mapping) -> "ComparisonSettings":
        own = {name: settings[name] for name in cls.__dataclass_fields__}
        own["models"] = theories.with_own_models(own["models"])
        return cls(**own)


@dataclass(frozen=True)
class FittedTheory:
    name: str
    measure: str  # of uncertainty; "mean" where there is no confidence to predict
    model: ResponseModel
    note: str = ""  # why it has no score
    modes: np.ndarray | None = None  # for each dataset
    in_sample: Mapping[str, np.ndarray] | None = None  # each person's log likelihood, by response
    held_out: Mapping[str, np.ndarray] | None = None
    converged: np.ndarray | None = None  # for each dataset, in the whole and in every fold
    stability_is_moot: bool = False


class TheoryComparison:
    """People may belong to several datasets, which are fitted together and scored apart."""

    def __init__(
        self,
        task: Task,
        rules: ComparisonSettings,
        rng: np.random.Generator,
        dataset: np.ndarray | None = None,
    ) -> None:
        self.task, self.rules = task, rules
        self.dataset = np.zeros(task.people, dtype=int) if dataset is None else dataset
        self.judged = scenarios(task.rows, rules.structures)
        self.levels = Levels.of(self.judged, rules.probability_words, rules.theory_fit)

        # Dealt out in the order of their first condition, so that every fold has some of each.
        first, answers = np.zeros(task.people, dtype=int), next(iter(task.answers.values()))
        first[answers.person[::-1]] = answers.row[::-1]
        order = np.lexsort((rng.random(task.people), first, self.dataset))
        self.fold = self.dataset * FOLDS + order.argsort() % FOLDS
        self.whole = self._sums(self.dataset, self.dataset.max() + 1)
        held = self._sums(self.fold, FOLDS * (self.dataset.max() + 1))
        self.training = {
            name: self.whole[name].repeat(FOLDS, axis=0) - own for name, own in held.items()
        }

    def _sums(self, group: np.ndarray, count: int) -> Sums:
        weights = sparse.csr_array(
            (np.ones(len(group)), (group, np.arange(len(group)))), (count, len(group))
        )
        return {name: answers.sums(weights) for name, answers in self.task.answers.items()}

    def _scores(
        self, model: ResponseModel, x: np.ndarray, fit: np.ndarray
    ) -> dict[str, np.ndarray]:
        with np.errstate(all="ignore"):
            found = model.distributions(x)
            return {
                n: one.log_likelihoods(found[n].log_terms, fit)
                for n, one in self.task.answers.items()
            }

    def _entry(
        self, name: str, measure: str, model: ResponseModel, moot: bool = False
    ) -> tuple[FittedTheory, np.ndarray]:
        modes, converged = model.fit(self.whole)
        by_fold, each = model.refit(modes, self.whole, self.training)
        scores = self._scores(model, modes, self.dataset), self._scores(model, by_fold, self.fold)
        return FittedTheory(
            name,
            measure,
            model,
            "",
            modes,
            *scores,
            converged & each.reshape(-1, FOLDS).all(axis=1),
            moot,
        ), by_fold

    @cached_property
    def _flat(self) -> tuple[FittedTheory, np.ndarray]:
        return self._entry("flat", "", ResponseModel(self.task, self.rules.theory_fit.priors))

    @property
    def flat(self) -> FittedTheory:
        return self._flat[0]

    def references(self) -> list[FittedTheory]:
        flat, by_fold = self._flat
        assert flat.modes is not None
        whole, folds = (
            flat.model.freed(flat.modes, self.whole),
            flat.model.freed(by_fold, self.training),
        )
        scores = self._scores(*whole, self.dataset), self._scores(*folds, self.fold)
        return [flat, FittedTheory("free", "", whole[0], "", whole[1], *scores, flat.converged)]

    def measures(self) -> Sequence[str]:
        return UNCERTAINTIES if "confidence" in self.task.answers else ["mean"]

    def theories(self, measures: Sequence[str]) -> Iterator[FittedTheory]:
        for name, theory in self.rules.models.items():
            stated = None if self.rules.fit_stability else stability_of(self.rules.stability, name)
            for measure in measures:
                used = [
                    measure if response == "confidence" else "mean"
                    for response in self.task.answers
                ]
                arguments = self.judged, self.levels, theory, used
                predictor = Predictor(*arguments, stated, self.rules.fit_stability)
                values, slopes = predictor(predictor.starts()[:1])
                if moot := predictor.fits_stability and self._only_rescales(
                    values[0], slopes[0, ..., 0]
                ):
                    predictor = Predictor(*arguments, 0)
                model = ResponseModel(self.task, self.rules.theory_fit.priors, predictor)
                if undefined := (~np.isfinite(values[0])).any(axis=0).sum():
                    yield FittedTheory(
                        name,
                        measure,
                        model,
                        f"undefined in {undefined} of {values.shape[2]} conditions",
                    )
                else:
                    yield self._entry(name, measure, model, moot)[0]

    def _only_rescales(self, values: np.ndarray, slopes: np.ndarray) -> bool:
        """Whether the link's intercepts and slope would undo all that a parameter does."""
        if not (np.isfinite(values).all() and np.isfinite(slopes).all()):
            return False
        for answers, pair in zip(self.task.answers.values(), np.stack([values, slopes], axis=-1)):
            alike = getattr(
                answers.link, "condition", np.zeros(len(pair))
            )  # a choice has one for each
            value, slope = (pair - pd.DataFrame(pair).groupby(alike).transform("mean")).to_numpy().T
            if np.abs(slope - value * (value @ slope) / max(value @ value, 1e-18)).max() > 1e-5:
                return False
        return True


def lead(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The total of a - b over people, who are along the last axis, and its standard error."""
    return (a - b).sum(axis=-1), (a - b).std(axis=-1, ddof=1) * np.sqrt(a.shape[-1])


def verdicts(names: Sequence[str], scores: np.ndarray, flat: np.ndarray) -> np.ndarray:
    """From each theory's held-out log likelihood of each person, as (theories, people)."""

    def beats(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        difference, se = lead(a, b)
        return difference > np.maximum(2 * se, CLEAR_LEAD)

    top = int(scores.sum(axis=1).argmax())
    beaten, rivals = beats(scores[top], scores), np.array(names) != names[top]
    verdict = np.where(beaten, "worse", "tied").astype(object)
    if beaten[rivals].all() and beats(scores[top], flat):
        verdict[top] = "best"
    if not beats(scores, flat).any():
        verdict[:] = "no_evidence"
    return verdict
