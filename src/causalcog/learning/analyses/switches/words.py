"""Says how often people switch, and how much of a difference accuracy alone would explain."""

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.findings import Findings
from causalcog.presentation.labels import level
from causalcog.presentation.prose import PERCENT, is_clear
from causalcog.tables import select

TITLE = "Switches to and from the correct edge"
TABLES = {"switches": "Rates of switching", "switch_differences": "Differences between conditions"}
MAX_PAIRS = 3  # in a sentence


def findings(inputs: Inputs) -> Findings:
    """Yield each rate if there is one condition, or the differences if there are a few."""
    subjects = {
        "correct_to_incorrect": "left a correct edge",
        "incorrect_to_correct": "put a wrong one right",
    }
    for switch, subject in subjects.items():
        rates = select(inputs["switches"], switch=switch, among="could_switch")
        if len(rates) == 1:
            yield (
                f"Where they could, people {subject} "
                f"{PERCENT.value(rates.iloc[0], 'share')} of the time."
            )
        pairs = select(inputs["switch_differences"], switch=switch, among="could_switch")
        if 0 < len(pairs) <= MAX_PAIRS:
            parts = (
                f"{level(row['condition'])} minus {level(row['other'])} is "
                f"{PERCENT.difference(row)}"
                + (
                    f", of which accuracy alone would give "
                    f"{PERCENT.value(row, 'baseline', False)[:-1]}"
                    if is_clear(row)
                    else ", no clear difference"
                )
                for _, row in pairs.iterrows()
            )
            yield f"In how often people {subject} where they could, {'; '.join(parts)}."
    if len(inputs["switch_differences"]):
        yield (
            "These rates largely restate accuracy. Responders who differ in nothing else give the "
            "baseline, so a difference is no sign of a separate mechanism."
        )
