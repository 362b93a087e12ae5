"""Computes each condition's mean, and tests every effect that the design has."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.analyses.model.answering import Answerer, as_table
from causalcog.analyses.model.measures import Measure, described, response_of, tested
from causalcog.analyses.model.queries import Query, Slopes, is_numeric
from causalcog.stats.clustered import Means, holm
from causalcog.stats.factorial import ordered_conditions
from causalcog.study.design import Design
from causalcog.study.questions import TREND


def analyse(inputs: Inputs) -> Results:
    """Return the tables of means, and those of effects, simple effects and pairs."""
    design, answerer = inputs.design, Answerer(inputs["clean"], inputs.design)
    tables = {"means": pd.concat(_means(inputs, one) for one in described(design))}
    if design.vignettes:
        tables["vignette_means"] = pd.concat(
            _means(inputs, one, "vignette") for one in described(design)
        )

    rows = defaultdict(list)
    for query in _every_effect(design):
        rows["effects"].append(answerer.with_reversals(query))
        for focus in query.factors if query.factors[1:] else ():
            simple = map(answerer.answer, answerer.simple_effects(query, focus))
            rows["simple_effects"] += [{"under": query.effect, **one} for one in simple]
        rows["pairs"] += with_holm(list(map(answerer.answer, answerer.pairs(query))))
    rows["effects"] = with_holm(rows["effects"])
    first = {"simple_effects": ["under"]}
    return tables | {name: as_table(own, *first.get(name, [])) for name, own in rows.items() if own}


def with_holm(rows: list[dict]) -> list[dict]:
    """Give a family of answers their p values after Holm's correction."""
    corrected = holm(np.array([row["p"] for row in rows]))
    return [row | {"p_holm": p} for row, p in zip(rows, corrected)]


def _every_effect(design: Design) -> Iterator[Query]:
    """Yield each response's main effects and interactions, and each numeric factor's trend."""
    for measure in tested(design):
        for order in range(len(design.factors)):
            for factors in combinations(design.factors, order + 1):
                yield Query(measure, ":".join(factors), factors)
        for name, levels in design.factors.items():
            if levels[2:] and is_numeric(levels):
                yield Query(measure, name + TREND, (), slopes=Slopes(((name, 1),)))


def _means(inputs: Inputs, measure: Measure, by: str = "") -> pd.DataFrame:
    """Return the plain mean of each condition, perhaps within each vignette, with its interval."""
    values, step = (
        measure.values(inputs["clean"]).iloc[:, 0],
        response_of(inputs.design, measure).step,
    )
    factors = {by: sorted(inputs["clean"][by].unique())} if by else {}
    rows = inputs["clean"].loc[values.index, ["participant", *factors, *inputs.design.factors]]
    conditions = ordered_conditions(rows, factors | inputs.design.factors)
    person = pd.factorize(rows["participant"])[0]
    means = Means(values.to_numpy(), conditions.of_trial, person, len(conditions), step)
    low, high = means.intervals(shares=step == 1)
    table = conditions.table.assign(
        n=means.n.astype(int), participants=means.clusters, mean=means.mean, low95=low, high95=high
    )
    table.insert(0, "response", measure.name)
    return table
