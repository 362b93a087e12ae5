"""Says which clear effects the top theory misses."""

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import counted, listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import label, term
from causalcog.presentation.prose import Scale
from causalcog.study.questions import terms_of

TITLE = "Which effects each theory gets"
TABLES = {"theory_effects": "Each effect in people and in each theory, on a scale from 0 to 1"}
MAX_LISTED = 3


def _missed(row: pd.Series, scale: Scale) -> str:
    """Say which effect a row is, and how the theory's differs from people's."""
    names = [term(name) for name, _ in terms_of(row["effect"])]
    effect = f"the {'interaction' if names[1:] else 'effect'} of {listed(names)}"
    where = f" where {row['where']}" if row["where"] else ""
    what = row["contrast"] if row["contrast"] and not names[1:] else "it"
    given = scale.difference({"difference": row["predicted"], "low95": float("nan")})
    return (
        f"{effect} on {row['response']}{where}: {what} is {scale.difference(row, 'estimate')} in "
        f"people, and {given} in the theory"
    )


def findings(inputs: Inputs) -> Findings:
    """Yield what the top theory misses, and then how many clear effects each theory gets."""
    clear = inputs["theory_effects"].query("verdict != ''")
    if clear.empty:
        return
    top = clear["model"].iloc[0]
    has_evidence = inputs["theories"]["verdict"].isin(["best", "tied"]).any()
    name = label(top) + ", which fits best," * bool(has_evidence)
    missed = clear[(clear["model"] == top) & (clear["verdict"] == "misses")]
    # The simplest effect says most plainly what is wrong.
    missed = missed.sort_values("effect", key=lambda names: names.str.count(":"), kind="stable")
    for number, (_, row) in enumerate(missed.head(MAX_LISTED).iterrows()):
        scale = Scale.of(inputs.design.responses[row["response"]])
        text = f"{name} misses {_missed(row, scale)}."
        yield text if number else Headline(Place.THEORY_VERDICT, text)
    gets = clear["verdict"].eq("gets").groupby(clear["model"], sort=False).sum()
    each = listed(f"{label(model)} gets {count}" for model, count in gets.items())
    yield f"Of {counted(len(clear) // len(gets), 'clear effect')}, {each}."
