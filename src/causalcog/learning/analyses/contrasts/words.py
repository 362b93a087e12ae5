"""Words the section "Contrasts between conditions" from its tables."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.learning.analyses.contrasts.tables import ENOUGH_FOR_WALD, MAX_PAIRS, is_mixed_logit
from causalcog.learning.measures.shares import ALL_DEVICES
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import level
from causalcog.presentation.prose import PLAIN, is_clear
from causalcog.stats.clustered import holm
from causalcog.tables import select

TITLE = "Contrasts between conditions"
TABLES = {"contrasts": "Each pair of conditions, in logits"}


def findings(inputs: Inputs) -> Findings:
    rows = select(inputs["contrasts"], source="people", device=ALL_DEVICES).dropna(
        subset="estimate"
    )
    if len(rows) > MAX_PAIRS:
        survivors = (holm(rows["p"].to_numpy()) < 0.05).sum()
        yield (
            f"Of {len(rows)} pairs of conditions, {survivors} differ clearly after "
            f"Holm's correction."
        )
        return
    for clear, group in reversed(list(rows.groupby(is_clear(rows)))):
        parts = listed(
            f"{level(row['condition'])} minus {level(row['other'])} is "
            f"{PLAIN.difference(row, 'estimate')}"
            for _, row in group.iterrows()
        )
        text = f"Accuracy {'differs' if clear else 'shows no clear difference'} in logits: {parts}."
        yield Headline(Place.CONTRASTS, text) if len(rows) > 1 else text


def methods(inputs: Inputs) -> str:
    if is_mixed_logit(inputs):
        return (
            "Pairs of conditions were compared by logistic regression with a random "
            "intercept for each "
            "participant (Laplace approximation, unadjusted Wald tests) or, for a "
            "type of device that "
            f"under {ENOUGH_FOR_WALD} people in a condition saw, with errors "
            f"clustered by participant."
        )
    return (
        "Pairs of conditions were compared with the same clustered errors, and are given in logits."
    )
