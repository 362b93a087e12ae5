"""Computes the tables of the section "Means and effects"."""

import numpy as np
import pandas as pd

from causalcog.analyses.answers import answers_of, response_of, tested_together
from causalcog.analyses.inputs import Inputs, Results
from causalcog.grammar import listed
from causalcog.presentation.labels import level, term
from causalcog.stats.clustered import Means, holm
from causalcog.stats.conditions import Conditions
from causalcog.stats.factorial import Factorial


def analyse(inputs: Inputs) -> Results:
    parts: dict[str, list[pd.DataFrame]] = {}
    for response, rows in answers_of(inputs["clean"], inputs.design):
        for name, table in _tables(inputs, response, rows).items():
            table.insert(0, "response", response)
            parts.setdefault(name, []).append(table)
    tables = {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}
    if (effects := tables.get("effects")) is not None:
        for family in tested_together(inputs["clean"], inputs.design):
            own = effects["response"].isin(family)
            effects.loc[own, "p_holm"] = holm(effects.loc[own, "p"].to_numpy())
    return tables


def _clustered(
    inputs: Inputs, response: str, rows: pd.DataFrame, conditions: Conditions, by: str
) -> Means:
    cluster, step = pd.factorize(rows[by])[0], response_of(inputs.design, response).step
    return Means(rows["value"].to_numpy(), conditions.of_trial, cluster, len(conditions), step)


def _mean_table(
    inputs: Inputs, response: str, conditions: Conditions, means: Means
) -> pd.DataFrame:
    low, high = means.intervals(shares=response_of(inputs.design, response).step == 1)
    counts = {"n": means.n.astype(int), "participants": means.clusters}
    return conditions.table.assign(**counts, mean=means.mean, low95=low, high95=high)


def _tables(inputs: Inputs, response: str, rows: pd.DataFrame) -> Results:
    design = Factorial.of(rows, inputs.design.factors)
    means = _clustered(inputs, response, rows, design.conditions, "participant")
    tables = {"means": _mean_table(inputs, response, design.conditions, means)}
    by_vignette = None
    if "vignette" not in design.factors and "vignette" in rows and rows["vignette"].nunique() > 1:
        by_vignette = _clustered(inputs, response, rows, design.conditions, "vignette")
        parts = []
        for vignette, own in rows.groupby("vignette"):
            conditions = Factorial.of(own, design.factors).conditions
            found = _clustered(inputs, response, own, conditions, "participant")
            parts.append(_mean_table(inputs, response, conditions, found))
            parts[-1].insert(0, "vignette", vignette)
        tables["vignette_means"] = pd.concat(parts)

    def tested(effect: tuple[str, ...], at: dict) -> dict[str, object]:
        contrasts = design.contrasts(effect, at)
        if contrasts is None:
            return {"p": np.nan, "note": "a condition that it needs is empty"}
        row: dict = means.test(contrasts).row()
        if by_vignette:
            row["p_across_vignettes"] = means.test_with(by_vignette, contrasts).p
        if len(contrasts) == 1:
            most = np.abs(contrasts).sum() / 2  # that answers within the scale could give
            row |= {end: np.clip(row[end], -most, most) for end in ("low95", "high95")}
            pairs = [" minus ".join(map(level, design.factors[name])) for name in effect]
            if isinstance(design.factors[effect[0]][0], float):  # bare numbers would read as a sum
                pairs[0] = f"{term(effect[0])} at {pairs[0].replace('minus', 'minus at')}"
            row["contrast"] = ", for ".join(pairs)
        undefined = "a condition has only one participant, or the answers never vary"
        return row | {"note": undefined if np.isnan(row["p"]) else ""}

    columns = ["df", "df_error", "F", "p", "estimate", "low95", "high95", "contrast", "note"]
    columns[4:4] = ["p_across_vignettes"] * bool(by_vignette)
    if effects := [{"effect": ":".join(one), **tested(one, {})} for one in design.effects()]:
        table = pd.DataFrame(effects, columns=["effect", *columns])
        table.insert(5, "p_holm", holm(table["p"].to_numpy()))
        tables["effects"] = table
    simple = [
        {"under": ":".join(under), "effect": name, "where": _where(at), **tested((name,), at)}
        for under, name, at in design.simple_effects()
    ]
    if simple:
        tables["simple_effects"] = pd.DataFrame(
            simple, columns=["under", "effect", "where", *columns]
        )
    return tables


def _where(at: dict) -> str:
    return listed(f"{term(name)} is {level(value)}" for name, value in at.items())
