"""Says which evidence describes people better, and what ignoring repeated answers would change."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import counted
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.prose import Scale, is_clear
from causalcog.tables import select

TITLE = "Which evidence people used"
TABLES = {
    "evidence": "Explanations alone against both kinds of evidence",
    "evidence_recovery": "How simulated people are classed",
}


def findings(inputs: Inputs) -> Findings:
    """Yield the verdict with repeated answers allowed for, and then the count without."""
    row = select(inputs["evidence"], method="persistence").iloc[0]
    verdict = "The data do not say which evidence people used"
    if is_clear(row):
        better = "the explanations alone" if row["difference"] > 0 else "both kinds of evidence"
        verdict = f"A learner who uses {better} describes people better"
    tied = row["participants"] - row["favours_explanations"] - row["favours_both"]
    yield Headline(
        Place.EVIDENCE,
        f"{verdict}: of the {row['participants']} who saw both kinds, "
        f"{row['favours_explanations']} fit explanations alone better "
        f"and {row['favours_both']} fit both{f' ({tied} tie)' * bool(tied)}, and the log "
        f"likelihood of explanations alone minus both is {Scale(digits=1).difference(row)}.",
    )
    plain = select(inputs["evidence"], method="shared_lapse").iloc[0]
    yield (
        "That allows for people keeping their last answer, which by the fit they do "
        f"{row['persistence_both']:.0%} of the time. Ignoring it would class "
        f"{counted(plain['favours_explanations'], 'participant')} as using explanations alone."
    )


def methods(inputs: Inputs) -> str:
    """Return the sentence on how the sources of evidence were compared."""
    return (
        "Sources of evidence were compared by the likelihood of each edge response, "
        "with a lapse rate and a probability of keeping the last answer fitted to each person."
    )
