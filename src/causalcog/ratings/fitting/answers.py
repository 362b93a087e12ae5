"""The answers that theories are fitted to, summed by person and row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from causalcog.ratings.cleaning.scenario_columns import offered
from causalcog.ratings.fitting.links import Choice, Link, link_for
from causalcog.stats.conditions import Conditions
from causalcog.study.columns import RATINGS
from causalcog.study.design import Design
from causalcog.study.priors import TheoryFit
from causalcog.study.structures import StructureKeys


@dataclass(frozen=True)
class Answers:
    """One response. A choice is a 1 or a 0 for each option that was on offer."""

    link: Link
    person: np.ndarray
    row: np.ndarray
    value: np.ndarray
    shape: tuple[int, int]  # people and rows

    @cached_property
    def by_person(self) -> sparse.csr_array:
        """(people, rows x statistics)."""
        statistics = self.link.statistics(self.value)
        answer, term = np.nonzero(statistics)
        at = self.person[answer], self.row[answer] * statistics.shape[1] + term
        return sparse.csr_array(
            (statistics[answer, term], at), (self.shape[0], self.shape[1] * statistics.shape[1])
        )

    def sums(self, weights: np.ndarray | sparse.csr_array) -> np.ndarray:
        """(fits, rows, statistics), given each person's weight in each fit."""
        totals = weights @ self.by_person
        return (totals.toarray() if sparse.issparse(totals) else totals).reshape(
            weights.shape[0], self.shape[1], -1
        )

    def log_likelihoods(self, log_terms: np.ndarray, fit: np.ndarray) -> np.ndarray:
        """Of each person, under the fit that is theirs."""
        own = self.by_person.tocoo()
        terms = log_terms.reshape(len(log_terms), -1)[fit[own.row], own.col]
        return np.bincount(own.row, own.data * terms, self.shape[0])


@dataclass(frozen=True)
class Task:
    """Responses that are fitted together: the ratings, or the choices."""

    rows: pd.DataFrame  # the scenarios that a theory predicts
    answers: dict[str, Answers]
    people: int


def tasks(
    trials: pd.DataFrame,
    design: Design,
    structures: Mapping[str, StructureKeys],
    settings: TheoryFit,
) -> Iterator[Task]:
    conditions, person = (
        Conditions.of(trials, design.conditions),
        pd.factorize(trials["participant"])[0],
    )
    people, ratings = person.max() + 1, {}
    group = pd.factorize(conditions.table["structure"])[0] * settings.by_structure
    for name in (name for name in RATINGS if name in design.responses):
        given, link = (
            trials[name].notna().to_numpy(),
            link_for(design.responses[name], group, settings.priors),
        )
        ratings[name] = Answers(
            link,
            person[given],
            conditions.of_trial[given],
            trials[name].to_numpy()[given],
            (people, len(conditions)),
        )
    if ratings:
        yield Task(conditions.table, ratings, people)
    if "choice" in design.responses:
        rows = offered(
            conditions.table, list(trials["choice"].cat.categories), structures
        ).reset_index(drop=True)
        made = pd.DataFrame(
            {
                "person": person,
                "condition": conditions.of_trial,
                "choice": trials["choice"].astype(object),
            }
        )
        made = made.dropna().merge(rows[["condition", "cause"]].reset_index(names="row"))
        chosen = (made["choice"] == made["cause"]).to_numpy(float)
        link = Choice(rows["condition"].to_numpy())
        choices = Answers(
            link, made["person"].to_numpy(), made["row"].to_numpy(), chosen, (people, len(rows))
        )
        yield Task(rows.drop(columns="condition"), {"choice": choices}, people)
