"""Draws which evidence describes each person better, and how simulated people are classed."""

from collections.abc import Iterator

import numpy as np

from causalcog.analyses.inputs import Inputs
from causalcog.learning.analyses.evidence.tables import RECOVERY_LAPSES
from causalcog.presentation import marks
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    as_percent,
    legend_below,
    new_figure,
)
from causalcog.tables import select

METHODS: list[tuple[str, str, dict]] = [
    ("persistence", "allowed for", {"marker": "o"}),
    ("shared_lapse", "ignored", {"marker": "X", "linestyle": "--"}),
]


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield one figure, with the participants on the left and simulated people on the right."""
    figure = new_figure(3.1)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    differences = np.sort(
        select(inputs["evidence_by_participant"], method="persistence")["difference"]
    )
    palette = {"explanations": PALETTE[1], "both": PALETTE[2]}
    for colour, part in zip(palette.values(), (differences.clip(0), differences.clip(max=0))):
        left.stairs(part, fill=True, color=colour)
    left.axhline(0, color=GREY, linewidth=0.6)
    left.locator_params("x", integer=True)
    left.set(
        title="People who saw both kinds of evidence",
        xlabel="Participants, in order",
        ylabel="Log likelihood:\nexplanations alone minus both",
    )
    for truth, colour in palette.items():
        for method, words, style in METHODS:
            rows = select(inputs["evidence_recovery"], truth=truth, method=method)
            rows = rows.assign(share=rows["favours_explanations"] / rows["participants"])
            name = f"Use {truth}; repeats {words}"
            marks.line(right, rows, "lapse", "share", colour, band=False, label=name, **style)
    as_percent(right)
    right.set(
        title="Simulated people",
        xlabel="True lapse rate",
        ylabel="Classed as using\nexplanations alone",
        xticks=RECOVERY_LAPSES,
        ylim=(-0.04, 1.04),
    )
    legend_below(figure, right, columns=2)
    caption = (
        "Left: which learner describes each person better; above zero favours explanations alone. "
        "Right: how simulated people are classed, who repeat their answers as often as these did."
    )
    yield Captioned("evidence", figure, caption)
