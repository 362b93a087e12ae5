"""Says how often people reverse the edge that a negative explanation denies."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.learning.wording import in_condition
from causalcog.presentation.findings import Findings
from causalcog.presentation.prose import PERCENT
from causalcog.tables import select

TITLE = "The named edge after a negative explanation"
TABLES = {
    "named_edge": "Responses for that edge",
    "named_edge_differences": "Factual minus counterfactual",
}
IN_PERCENT = list(TABLES)


def findings(inputs: Inputs) -> Findings:
    """Yield how much more often people reverse it when both nodes were active than neither."""
    rows = select(inputs["named_edge_differences"], source="people", answer="reverse")
    if parts := [
        f"{PERCENT.difference(row)}{in_condition(row['condition'])}" for _, row in rows.iterrows()
    ]:
        yield (
            "Told that X did not cause Y, people may draw Y → X. How often they do when both were "
            f"active, minus how often when neither was, is {listed(parts)}."
        )
