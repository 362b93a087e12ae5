"""Says how many of a paper's numbers were reproduced, and how many of its conclusions held."""

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.audit.claims.tables import KNOWN, NOT_REPRODUCED, REPRODUCED, VERDICTS
from causalcog.audit.published import load_published
from causalcog.grammar import counted
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import capitalised
from causalcog.presentation.prose import Scale

TITLE = "Does the paper hold?"
TABLES: dict[str, str] = {}
MAX_LEADING = 3  # conclusions on the first screen


def findings(inputs: Inputs) -> Findings:
    """Yield the first conclusions with their evidence, the verdicts' counts, and any note."""
    published = load_published(inputs.settings["published"])
    by_statement = (
        inputs["conclusions"].groupby("statement", sort=False) if published.conclusions else []
    )
    for statement, rows in list(by_statement)[:MAX_LEADING]:
        against = rows[2:][rows[2:]["supports"] == "no"][:1]
        quoted = ". ".join(
            f"{row['label']}: {_value(row)}" for _, row in pd.concat([rows[:2], against]).iterrows()
        )
        verdict = rows["verdict"].iloc[0].replace("not tested", "was not tested")
        yield Headline(
            Place.CONCLUSIONS,
            f"This {verdict}. {quoted}.",
            ask=f"The paper: {statement}",
            figure=published.figure,
        )
    parts = []
    if len(claims := inputs["claims"]):
        same, known, other = (
            claims["verdict"].eq(one).sum() for one in (REPRODUCED, KNOWN, NOT_REPRODUCED)
        )
        parts.append(
            f"of the {counted(len(claims), 'published number')} listed, {same} reproduced, {known} "
            f"differed for a known reason and {other} did not reproduce"
        )
    if len(conclusions := inputs["conclusions"]):
        verdicts = conclusions.drop_duplicates("statement")["verdict"]
        held, partly, failed = (verdicts.eq(one).sum() for one in VERDICTS.values())
        parts.append(
            f"of {counted(held + partly + failed, 'conclusion')} tested, {held} held, {partly} "
            f"held in part and {failed} did not"
        )
    if parts:
        yield Headline(Place.AUDIT, text=capitalised("; ".join(parts) + "."))
    if published.note:
        yield published.note


def _value(finding: pd.Series) -> str:
    if pd.isna(finding["value"]):
        return "no value"
    digits = 0 if finding["value"] % 1 == 0 else 1 if abs(finding["value"]) >= 10 else 2
    return Scale(digits=digits).value(finding, "value")
