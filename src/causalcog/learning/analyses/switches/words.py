"""Says how often people switch, and how much of a difference accuracy alone would explain."""

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.findings import Findings
from causalcog.presentation.labels import level
from causalcog.presentation.prose import PERCENT, is_clear, number
from causalcog.tables import select

TITLE = "Switches to and from the correct edge"
TABLES = {"switches": "Rates of switching", "switch_differences": "Differences between conditions"}
IN_PERCENT = list(TABLES)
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
            parts = "; ".join(_difference(row) for _, row in pairs.iterrows())
            yield f"Exploratory: In how often people {subject} where they could, {parts}."


def _difference(row: pd.Series) -> str:
    """Say a difference in switching, and whether accuracy alone accounts for it."""
    text = f"{level(row['condition'])} minus {level(row['other'])} is {PERCENT.difference(row)}"
    if not row["p_holm"] < 0.05:
        return f"{text}, no clear difference after Holm's correction"
    verdict = "is not clearly different from"
    if is_clear({"low95": row["beyond_low95"], "high95": row["beyond_high95"]}):
        verdict = (
            "goes beyond" if row["beyond_difference"] * row["difference"] > 0 else "falls short of"
        )
    baseline = number(100 * row["baseline"], 1)
    return f"{text}, which {verdict} the {baseline} that accuracy alone would give"
