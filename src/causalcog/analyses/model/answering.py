"""Answering a query: one row of a table, from the model that it picks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from causalcog.analyses.model.fitting import Model, spread_of
from causalcog.analyses.model.measures import Measure, response_of
from causalcog.analyses.model.queries import FOR_SENTENCES, Query, Slopes, focus_of
from causalcog.data.factors import varies_within
from causalcog.data.spelling import as_number
from causalcog.grammar import listed
from causalcog.presentation.labels import level, term
from causalcog.stats.factorial import Cells, Levels, cells_of
from causalcog.stats.intervals import ALPHA
from causalcog.study.design import Design
from causalcog.tables import map_distinct

MAX_SETTINGS, MAX_PAIRED, MAX_VIGNETTES = 100, 6, 50
COLUMNS = [
    *("response", "effect", "where", "df", "df_error", "F", "p", "p_holm", "p_across_vignettes"),
    *("estimate", "se", "low95", "high95", "standardised", "contrast", "participants", "n", "note"),
    *FOR_SENTENCES,
]
EMPTY = "a condition that it needs is empty"
TOO_FEW = "too few people tell it apart from the rest of the model, or the answers never vary"


def as_table(rows: list[dict], *first: str) -> pd.DataFrame:
    """Return answers as a table, with the columns `first` before those that all answers have."""
    blank = dict.fromkeys(["where", "contrast", "note", "reverses_in"], "")
    return pd.DataFrame([blank | row for row in rows], columns=[*first, *COLUMNS])


def _in_words(levels: Levels) -> str:
    settings = [f"{term(name)} is {listed(map(level, own), 'or')}" for name, own in levels.items()]
    return listed(settings) if settings else ""


def _weights(query: Query, cells: Cells) -> np.ndarray:
    """Return a query's contrasts as weights over the conditions."""
    return (np.array([query.weights]) if query.weights else cells.differences) @ cells.averages


class Answerer:
    """Answers queries about one table of trials, and fits each model that they need only once."""

    def __init__(self, trials: pd.DataFrame, design: Design) -> None:
        self.trials, self.design, self._model = trials, design, cache(self._fit)
        self.vignettes = sorted(trials["vignette"].unique()) if design.vignettes else []

    def _numbers(self, name: str) -> pd.Series:
        """Return a covariate, a numeric factor or another response, as a number for each trial."""
        if name in self.design.factors:
            return map_distinct(self.trials[name], lambda one: as_number(str(one)), float)
        return Measure(name, name).values(self.trials).iloc[:, 0].groupby(level=0).mean()

    def _fit(
        self, measure: Measure, slopes: Slopes, of_spread: bool, vignette: object = None
    ) -> Model | None:
        """Fit all trials, or one vignette's. With `True`, vignettes stand in for people."""
        factors = {
            name: own for name, own in self.design.factors.items() if name not in slopes.names
        }
        about = self.trials[["participant", *factors, *["vignette"] * bool(self.vignettes)]]
        about = about.assign(**{name: self._numbers(name) for name in slopes.names}).dropna(
            subset=slopes.names
        )
        if isinstance(vignette, str):
            about = about[about["vignette"] == vignette]
        values = measure.values(self.trials)
        values = values[values.index.isin(about.index)]
        rows, y, within = (
            about.loc[values.index].reset_index(drop=True),
            values.to_numpy(),
            self.design.within,
        )
        if rows.empty:
            return None
        if vignette is True:
            rows["participant"] = rows.pop("vignette")
            within = [name for name in factors if varies_within(rows, name)]
        y = spread_of(y, rows, factors) if of_spread else y
        return Model(rows, y, factors, within, slopes, response_of(self.design, measure).step)

    def locate(self, query: Query, vignette: object = None) -> tuple[Model, Cells] | None:
        """Return a query's model and the cells of its effect, or None if they have no data."""
        if not (model := self._model(query.measure, query.slopes, query.of_spread, vignette)):
            return None
        stated = {name: query.levels[name] for name in query.factors if name in query.levels}
        levels = {
            name: query.levels.get(name, self.design.factors[name])
            for name in model.conditions.table
        }
        cells = cells_of(model.conditions.table, levels, query.factors, keep_levels=bool(stated))
        return (
            (model, cells) if cells and all(cells.levels[n] == stated[n] for n in stated) else None
        )

    def estimate(self, query: Query) -> np.ndarray:
        """Return the estimate alone for each option, of a single contrast that has an answer."""
        model, cells = self.locate(query)  # type: ignore[misc]
        return (model.contrasts(_weights(query, cells)) @ model.fit.coefficients)[0]

    def answer(self, query: Query, vignette: str | None = None) -> dict[str, Any]:
        """Return the test of a query, with the `COLUMNS` that apply to it."""
        outside = {name: own for name, own in query.levels.items() if name not in query.factors}
        row: dict = {
            "response": query.measure.name,
            "effect": query.effect,
            "where": _in_words(outside),
        }
        if not (found := self.locate(query, vignette)):
            return row | {"p": np.nan, "note": EMPTY}
        model, cells = found
        weights = _weights(query, cells)
        contrasts, used = model.contrasts(weights), cells.averages.any(axis=0)
        if np.isnan((test := model.test(contrasts)).p):
            return row | {"p": np.nan, "note": TOO_FEW}

        row |= test.row() | self._described(query, model, cells)
        bounded = response_of(self.design, query.measure).traits.bounded and not query.slopes.powers
        if np.isfinite(test.estimate):
            row["standardised"] = model.standardised(test.estimate, used)
        if np.isfinite(test.estimate) and bounded:
            most = np.abs(weights).sum() / 2  # that answers within the scale could give
            row |= {end: np.clip(row[end], -most, most) for end in ("low95", "high95")}
            row["of_means"] = (weights @ model.plain_means[0]).item()
        if bounded and query.factors[1:] and not (query.of_spread or query.measure.options[1:]):
            row["p_logit"] = model.test_in_logits(weights).p
        if self.vignettes and not (vignette or query.slopes.names):
            by_vignette = self._model(query.measure, query.slopes, query.of_spread, True)
            row["p_across_vignettes"] = model.test(contrasts, by_vignette=by_vignette).p
        return row

    def _described(self, query: Query, model: Model, cells: Cells) -> dict[str, Any]:
        """Return who is behind an answer, and its contrast in words."""
        used = cells.averages.any(axis=0)
        answers = model.answers @ used.astype(float)
        row: dict = {"participants": np.count_nonzero(answers), "n": answers.sum()}
        row["fewest"] = model.fit.people[: len(used)][used].min()
        row["within_people"] = any(name in model.by_trial for name in model.powers)
        if cells.incomplete:
            share = f"{used.sum()} of {used.sum() + cells.incomplete}"
            row["note"] = f"in the {share} conditions where the design is complete"
        elif not cells.alike:
            row["note"] = "with each level averaged over its own conditions"
        if query.weights:
            parts = zip(query.weights, cells.levels[query.factors[0]])
            row["contrast"] = ", ".join(f"{weight:+g} for {level(one)}" for weight, one in parts)
        elif all(len(own) == 2 for own in cells.levels.values()):
            row["contrast"] = ", for ".join(_difference(*one) for one in cells.levels.items())
        if len(query.factors) == 1 and not (query.slopes.powers or query.measure.options[1:]):
            means = (model.means_at(cells.averages) @ model.fit.coefficients)[:, 0]
            order, levels = (
                np.argsort(means.round(12), kind="stable"),
                cells.levels[query.factors[0]],
            )
            for end, at in (("lowest", order[0]), ("highest", order[-1])):
                row |= {end: level(levels[at]), f"{end}_mean": means[at]}
        return row

    def with_reversals(self, query: Query) -> dict[str, Any]:
        """Answer a query and, if the answer is clear, name the vignettes that reverse it."""
        row: dict = self.answer(query)
        if (
            row["p"] < ALPHA
            and np.isfinite(row["estimate"])
            and len(self.vignettes) <= MAX_VIGNETTES
        ):
            each: dict = {name: self.answer(query, name) for name in self.vignettes}
            clear = (name for name, one in each.items() if one["p"] < ALPHA / len(each))
            same = (name for name in clear if each[name].get("contrast") == row.get("contrast"))
            against = [level(name) for name in same if each[name]["estimate"] * row["estimate"] < 0]
            row["reverses_in"] = listed(against) if against else ""
        return row

    def _levels(self, query: Query, name: str) -> list:
        return list(query.levels.get(name, self.design.factors[name]))

    def simple_effects(self, query: Query, focus: str | None) -> Iterator[Query]:
        """Yield the effect of `focus`, or of the slope, at each setting of the other factors."""
        others = [name for name in query.factors if name != focus]
        settings = [self._levels(query, name) for name in others]
        effect = focus or ":".join(
            one for one in query.effect.split(":") if one.strip() not in others
        )
        for setting in product(*settings) if prod(map(len, settings)) <= MAX_SETTINGS else ():
            levels = {**query.levels, **{name: [one] for name, one in zip(others, setting)}}
            yield replace(
                query, effect=effect, factors=(focus,) if focus else (), levels=levels, weights=()
            )

    def parts(self, query: Query) -> Iterator[Query]:
        """Yield the simple effects of an interaction, or the pairs of a factor's levels."""
        if query.factors and query.slopes.powers:
            yield from self.simple_effects(query, None)
        elif query.factors[1:]:
            yield from self.simple_effects(query, focus_of(self.design, list(query.factors)))
        elif not query.weights:
            yield from self.pairs(query)

    def pairs(self, query: Query) -> Iterator[Query]:
        """Yield each pair of levels, if the query is of one factor with three to six."""
        levels = self._levels(query, query.factors[0]) if len(query.factors) == 1 else []
        for pair in combinations(levels, 2) if 2 < len(levels) <= MAX_PAIRED else ():
            yield replace(query, levels={**query.levels, query.factors[0]: list(pair)}, weights=())


def _difference(factor: str, levels: Sequence) -> str:
    first, second = map(level, levels)
    if isinstance(levels[0], float):  # bare numbers would read as a sum
        return f"{term(factor)} at {first} minus at {second}"
    return f"{first} minus {second}"
