"""Says which clear effects the top theory misses."""

import math

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.measures import measure_named, response_of
from causalcog.analyses.model.sentences import subject_of
from causalcog.analyses.model.showing import on_own_scales
from causalcog.grammar import counted, listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import label, term
from causalcog.presentation.prose import Scale
from causalcog.study.design import Design
from causalcog.study.questions import terms_of
from causalcog.tables import select

TITLE = "Which effects each theory gets"
TABLES = {"theory_effects": "Each effect in people and in each theory"}
MAX_LISTED = 3
STANDING = {"best": ", which fits best,", "tied": ", one of those that fit best,"}


def shown(inputs: Inputs, name: str) -> pd.DataFrame:
    """Return one of `TABLES` as the report shows it."""
    return on_own_scales(inputs[name], inputs.design)


def _missed(row: pd.Series, design: Design) -> str:
    """Say which effect a row is, and how the theory's differs from people's."""
    measure = measure_named(design, row["response"])
    scale = Scale.of(response_of(design, measure))
    names = [term(name) for name, _ in terms_of(row["effect"])]
    effect = f"the {'interaction' if names[1:] else 'effect'} of {listed(names)}"
    where = f" where {row['where']}" if row["where"] else ""
    what = "it" if names[1:] else row["contrast"] or "the slope"
    given = scale.difference({"difference": row["predicted"], "low95": math.nan})
    return (
        f"{effect} on {subject_of(design, measure)}{where}: {what} is "
        f"{scale.difference(row, 'estimate')} in people, and {given} in the theory"
    )


def findings(inputs: Inputs) -> Findings:
    """Yield what the top theory misses, and then how many clear effects each theory gets."""
    clear = inputs["theory_effects"].query("verdict != ''")
    for of_choices, rows in clear.groupby(~clear["response"].isin(inputs.design.ratings)):
        theories = inputs["theories"][inputs["theories"]["response"].eq("choice") == of_choices]
        verdicts = {*select(theories, response=theories["response"].iloc[-1])["verdict"]}
        fitted = inputs["theory_fitted"]  # which has the best first
        top = fitted.loc[fitted["response"].eq("choice") == of_choices, "model"].iloc[0]
        name = label(top) + next((STANDING[one] for one in STANDING if one in verdicts), "")
        missed = select(rows, model=top, verdict="misses")
        # The simplest effect says most plainly what is wrong.
        missed = missed.sort_values("effect", key=lambda names: names.str.count(":"), kind="stable")
        for number, (_, row) in enumerate(missed.head(MAX_LISTED).iterrows()):
            text = f"{name} misses {_missed(row, inputs.design)}."
            yield text if number else Headline(Place.THEORY_VERDICT, text)
        gets = rows["verdict"].eq("gets").groupby(rows["model"], sort=False).sum()
        each = listed(f"{label(model)} gets {count}" for model, count in gets.items())
        names = dict.fromkeys(term(name) for one in rows["effect"] for name, _ in terms_of(one))
        tested = counted(len(rows) // len(gets), "clear effect")
        yield f"Of the {tested} of {listed(names)} in this section's table, {each}."
