"""The mean of each condition, with main effects, interactions and simple effects."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses import effect_sentences
from causalcog.analyses.answers import answers_of, step_of, tested_together
from causalcog.analyses.declaration import Analysis
from causalcog.analyses.given import Findings, Given, Results
from causalcog.analyses.means_figure import means_figure
from causalcog.grammar import listed
from causalcog.presentation.labels import level, term
from causalcog.presentation.plotting import Captioned
from causalcog.stats.clustered import Means, holm
from causalcog.stats.conditions import Conditions
from causalcog.stats.factorial import Factorial

ANALYSIS = Analysis(
    title="Means and effects",
    job="effects",
    needs=("clean",),
    tables={
        "means": "Means, on a scale from 0 to 1",
        "effects": "Main effects and interactions",
        "simple_effects": "Simple effects under each interaction",
        "vignette_means": "Means in each vignette",
    },
)
MAX_VIGNETTE_PANELS = 12


def analyse(given: Given) -> Results:
    parts: dict[str, list[pd.DataFrame]] = {}
    for response, rows in answers_of(given["clean"], given.design):
        for name, table in _tables(given, response, rows).items():
            table.insert(0, "response", response)
            parts.setdefault(name, []).append(table)
    tables = {name: pd.concat(own, ignore_index=True) for name, own in parts.items()}
    if (effects := tables.get("effects")) is not None:
        for family in tested_together(given["clean"], given.design):
            own = effects["response"].isin(family)
            effects.loc[own, "p_holm"] = holm(effects.loc[own, "p"].to_numpy())
    return tables


def _clustered(
    given: Given, response: str, rows: pd.DataFrame, conditions: Conditions, by: str
) -> Means:
    cluster, step = pd.factorize(rows[by])[0], step_of(given.design, response)
    return Means(rows["value"].to_numpy(), conditions.of_trial, cluster, len(conditions), step)


def _mean_table(given: Given, response: str, conditions: Conditions, means: Means) -> pd.DataFrame:
    low, high = means.intervals(shares=step_of(given.design, response) == 1)
    counts = {"n": means.n.astype(int), "participants": means.clusters}
    return conditions.table.assign(**counts, mean=means.mean, low95=low, high95=high)


def _tables(given: Given, response: str, rows: pd.DataFrame) -> Results:
    design = Factorial.of(rows, given.design.factors)
    means = _clustered(given, response, rows, design.conditions, "participant")
    tables = {"means": _mean_table(given, response, design.conditions, means)}
    by_vignette = None
    if "vignette" not in design.factors and "vignette" in rows and rows["vignette"].nunique() > 1:
        by_vignette = _clustered(given, response, rows, design.conditions, "vignette")
        parts = []
        for vignette, own in rows.groupby("vignette"):
            conditions = Factorial.of(own, design.factors).conditions
            found = _clustered(given, response, own, conditions, "participant")
            parts.append(_mean_table(given, response, conditions, found))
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


def findings(given: Given) -> Findings:
    return effect_sentences.findings(given)


def methods(given: Given) -> str:
    shares = any(step_of(given.design, name) == 1 for name in given["means"]["response"])
    text = (
        "Means are of the raw answers. Their errors are clustered by participant (CR2, with "
        f"Satterthwaite's degrees of "
        f"freedom){', and shares have continuity-corrected Wilson intervals' * shares}."
    )
    if len(effects := given["effects"]):
        text += " Effects are contrasts among the unweighted means of the conditions."
        if (effects["df"] > 1).any():
            text += " Those with several degrees of freedom have Pustejovsky and Tipton's HTZ test"
            few = (effects["df"].dropna() % 1 != 0).any()
            text += (
                " or, where participants were too few for it, an ANOVA-type test." if few else "."
            )
        if effects.get("p_across_vignettes", pd.Series()).notna().any():
            text += " A second test also clusters by vignette, in the manner of Clark's min F'."
    return text


def figures(given: Given) -> Iterator[Captioned]:
    factors = given.design.factors
    if not factors and (given.design.kind == "learning" or given.design.axes):
        return
    answers = list(answers_of(given["clean"], given.design, tested_only=True))
    if factors and list(given.design.responses) == ["choice"]:  # the clearest option leads
        least = given["effects"].groupby("response")["p"].min().fillna(1)
        answers.sort(key=lambda answer: least[answer[0]])
    for number, (response, rows) in enumerate(answers):
        suffix = f"_{number + 1}" if response.startswith("choice") else f"_{response}"
        means = given["means"].query("response == @response")
        yield means_figure(
            "means" + suffix * bool(number), given.design, response, factors, means, rows
        )
        if len(by_vignette := given["vignette_means"]) and not number:
            vignettes = list(by_vignette["vignette"].unique())
            if (
                factors
                and len(vignettes) <= MAX_VIGNETTE_PANELS
                and len(means) <= 12
                and len(factors) < 3
            ):
                own = by_vignette.query("response == @response")
                yield means_figure(
                    "vignettes",
                    given.design,
                    response,
                    {"vignette": vignettes} | factors,
                    own,
                    None,
                )
