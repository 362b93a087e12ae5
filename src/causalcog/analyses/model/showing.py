"""Puts the model's tables on the scales, and in the direction, that its sentences use."""

import pandas as pd

from causalcog.analyses.model.measures import measure_named, response_of
from causalcog.analyses.model.queries import FOR_SENTENCES
from causalcog.presentation.prose import Scale
from causalcog.study.design import Design

VALUES = ["mean", "estimate", "se", "low95", "high95", "predicted", "change"]


def on_own_scales(table: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Return a table of means or of effects, with each row on the scale of its response."""
    responses = {
        name: response_of(design, measure_named(design, name)) for name in table["response"]
    }
    scales = [Scale.of(responses[name]) for name in table["response"]]
    low = [scale.low * ("mean" in table) for scale in scales]  # a difference has no origin
    span = [scale.span for scale in scales]
    columns = table.columns.intersection(VALUES)
    scaled = table[columns].mul(span, axis="index").add(low, axis="index")
    return table.assign(**scaled).drop(columns=FOR_SENTENCES, errors="ignore")


def negated(answers: pd.DataFrame) -> pd.DataFrame:
    """Return answers with the opposite sign, in their estimates, sizes and intervals."""
    sizes = -answers.filter(["estimate", "standardised"])
    return answers.assign(**sizes, low95=-answers["high95"], high95=-answers["low95"])


def higher_first(answers: pd.DataFrame) -> pd.DataFrame:
    """Turn each difference of two levels so that it is positive, as its sentence gives it."""
    planned = answers["contrast"].str.startswith(("+", "-"))
    rows = answers[answers["highest"].notna() & (answers["estimate"] < 0) & ~planned]
    turned = answers.copy()
    turned.loc[rows.index] = negated(rows)
    turned.loc[rows.index, "contrast"] = [
        f"{r.highest} minus {r.lowest}" for r in rows.itertuples()
    ]
    return turned
