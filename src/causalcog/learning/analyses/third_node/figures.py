"""Draws the responses for the edges to a third node after a negative explanation."""

from collections.abc import Iterator

from causalcog.analyses.inputs import Inputs
from causalcog.learning.figures.charts import bars
from causalcog.presentation.plotting import PALETTE, Captioned, legend_below, new_figure, panels


def figures(inputs: Inputs) -> Iterator[Captioned]:
    """Yield the shares of each response, with one panel for Z and X and one for Z and Y."""
    figure = new_figure(2.8)
    axes = panels(figure, 2, 2, sharey=True)
    for panel, (node, role) in zip(
        axes, {"x": "X, the cause denied", "y": "Y, the node explained"}.items()
    ):
        name = node.upper()
        ticks = {
            f"{node}_to_z": f"{name} → Z",
            f"z_to_{node}": f"Z → {name}",
            f"{node}_z_none": "No connection",
        }
        bars(
            panel,
            inputs["third_node"].assign(who="people"),
            "answer",
            ticks,
            "who",
            {"people": PALETTE[5]},
        )
        panel.set_title(f"Between Z and {role}")
    axes[0].set_ylabel("Responses")
    legend_below(figure, *axes)
    caption = (
        "Responses for the edges to a third node Z, after an explanation that denies that X caused "
        "Y, with 95% intervals. Conditions are pooled."
    )
    yield Captioned("third_node", figure, caption)
