"""Says how informative people's tests were, and which kinds they chose most."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.learning.analyses.information.tables import TESTS
from causalcog.presentation.findings import Findings, Headline, Place

TITLE = "What people's tests could teach"
TABLES = {
    "information_by_trial": "Expected information gain, by trial",
    "test_kinds": "The kinds of test that people chose",
}
IN_PERCENT = ["test_kinds"]


def findings(inputs: Inputs) -> Findings:
    """Yield a headline on the mean gains, and a sentence on the three commonest kinds of test."""
    chosen, best, random = inputs["information"][TESTS].mean()
    yield Headline(
        Place.INFORMATION,
        f"People's tests were expected to teach {chosen:.2f} bits each, against {best:.2f} for "
        f"the best test that they could have chosen and {random:.2f} for a random one.",
    )
    kinds = inputs["information"]["kind"].value_counts(normalize=True).head(3)
    shares = (f"{share:.0%} were “{kind}”" for kind, share in kinds.items())
    yield f"Of their tests, {listed(shares)}."
