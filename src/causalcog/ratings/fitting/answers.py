"""The answers that theories are fitted to, summed by person and row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from causalcog.ratings.fitting.links import Choice, Link, Points, Slider
from causalcog.ratings.options import no_causes, offered
from causalcog.ratings.surface.likelihood import sparse_sums, statistics
from causalcog.stats.conditions import Conditions
from causalcog.study.design import COUNTERFACTUAL, Design
from causalcog.study.priors import TheoryFit
from causalcog.study.structures import StructureKeys


@dataclass(frozen=True)
class Answers:
    """All the answers to one response, each with its person and its row of the task.

    A choice counts as a 1 or a 0 for each option that was on offer.
    """

    link: Link
    person: np.ndarray
    row: np.ndarray
    value: np.ndarray
    statistics: np.ndarray  # (answers, statistics): what the likelihood needs of each value
    step: float  # the least that two values can differ
    shape: tuple[int, int]  # people and rows

    @cached_property
    def by_person(self) -> sparse.csr_array:
        """Each person's sums of the statistics, as (people, rows x statistics)."""
        return sparse_sums(self.statistics, self.person, self.row, self.shape)

    def sums(self, weights: np.ndarray | sparse.csr_array) -> np.ndarray:
        """Return the statistics' sums as (fits, rows, statistics), given (fits, people) weights."""
        totals = weights @ self.by_person
        dense = totals.toarray() if sparse.issparse(totals) else totals
        return dense.reshape(len(dense), self.shape[1], -1)

    def log_likelihoods(self, log_terms: np.ndarray, fit: np.ndarray) -> np.ndarray:
        """Return each person's log likelihood, under the fit whose number `fit` gives for them.

        `log_terms` is (fits, rows, statistics).
        """
        sums = self.by_person.tocoo()
        terms = log_terms.reshape(len(log_terms), -1)[fit[sums.row], sums.col]
        return np.bincount(sums.row, sums.data * terms, self.shape[0])


@dataclass(frozen=True)
class Task:
    """Responses that are fitted together: the ratings, or the choices."""

    rows: pd.DataFrame  # the scenarios that a theory predicts
    answers: dict[str, Answers]
    people: int
    causes: np.ndarray  # the positions of the rows that counterfactual theories predict
    supplied: Sequence[str] = ()  # the columns of `rows` that hold predictions made elsewhere


def tasks(
    trials: pd.DataFrame,
    design: Design,
    structures: Mapping[str, StructureKeys],
    settings: TheoryFit,
) -> Iterator[Task]:
    """Yield a task for the ratings and then one for the choices, where the study has them."""
    conditions = Conditions.of(trials, design.predicted_by)
    person = pd.factorize(trials["participant"])[0]
    people = person.max() + 1
    structure = conditions.table.get("structure", np.zeros(len(conditions)))
    group = pd.factorize(structure)[0] * settings.by_structure
    has_scenarios = not design.lacks([COUNTERFACTUAL])
    ratings = {}
    for name, response in design.ratings.items():
        given = trials[name].notna().to_numpy()
        ratings[name] = Answers(
            link=Slider(group, settings.priors)
            if response.traits.continuous
            else Points(group, settings.priors, response.points),
            person=person[given],
            row=conditions.of_trial[given],
            value=trials[name].to_numpy()[given],
            statistics=statistics(response, trials[name].to_numpy()[given]),
            step=response.step,
            shape=(people, len(conditions)),
        )
    if ratings:
        causes = np.arange(len(conditions) * has_scenarios)
        yield Task(conditions.table, ratings, people, causes, design.predictions)
    if "choice" in design.responses and has_scenarios:
        conditions = Conditions.of(trials, design.conditions)
        options = list(trials["choice"].cat.categories)
        rows = offered(conditions.table, options, structures)
        no_cause = rows[["cause"]].to_numpy() == np.array(
            no_causes(rows, options, structures), object
        )
        made = (
            trials[["choice"]].astype(object).assign(person=person, condition=conditions.of_trial)
        )
        made = made.dropna().merge(rows[["condition", "cause"]].reset_index(names="row"))
        chosen = (made["choice"] == made["cause"]).to_numpy(float)
        choices = Answers(
            link=Choice(rows["condition"].to_numpy(), no_cause * 1.0),
            person=made["person"].to_numpy(),
            row=made["row"].to_numpy(),
            value=chosen,
            statistics=chosen[:, None],
            step=design.responses["choice"].step,
            shape=(people, len(rows)),
        )
        causes = np.flatnonzero(~no_cause.any(axis=1))
        yield Task(rows.drop(columns="condition"), {"choice": choices}, people, causes)
