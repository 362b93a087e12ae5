"""Says how many of a paper's numbers were reproduced, and how many of its conclusions held."""

from causalcog.analyses.inputs import Inputs
from causalcog.audit.claims.tables import KNOWN, NOT_REPRODUCED, REPRODUCED, VERDICTS
from causalcog.audit.published import load_published
from causalcog.grammar import counted
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import capitalised

TITLE = "Does the paper hold?"
TABLES: dict[str, str] = {}


def findings(inputs: Inputs) -> Findings:
    """Yield a headline with the counts of each verdict, and then the file's own note."""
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
    if note := load_published(inputs.settings["published"]).note:
        yield note
