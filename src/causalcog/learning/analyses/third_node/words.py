"""Says whether people look to a third node for the cause, once told that it was not X."""

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.findings import Findings
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

TITLE = "The third node after a negative explanation"
TABLES = {
    "third_node": "Responses for its edges",
    "third_node_differences": "Each edge minus its reverse",
}
IN_PERCENT = list(TABLES)


def findings(inputs: Inputs) -> Findings:
    """Yield the preference of people, and of the ideal learner, for Z to Y over Y to Z."""
    rows = select(inputs["third_node_differences"], answer="z_to_y").set_index("source")
    yield (
        "Told that X did not cause Y, people's preference for Z → Y over Y → Z, "
        "with Z a third node, is "
        f"{PERCENT.difference(rows.loc['people'])}. The ideal learner's is "
        f"{PERCENT.difference(rows.loc['model'])}."
    )
