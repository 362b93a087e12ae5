"""Each theory's correlation with the ratings, by structure: Figures 5 and B4 of O'Neill et al."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from causalcog.presentation.labels import wrapped
from causalcog.presentation.plotting import (
    GREY,
    Figure,
    colours,
    dodge,
    legend_below,
    marker,
    new_figure,
    panels,
)
from causalcog.tables import select


def correlation_figure(
    correlations: pd.DataFrame, measures: Mapping[str, str], ceilings: pd.DataFrame | None = None
) -> Figure:
    """Draw each theory's r with its intervals, in a colour for each structure.

    `measures` maps each panel's title to its measure. Any `ceilings` are drawn as dashed lines.
    """
    theories, structures = correlations["model"].unique(), correlations["structure"].unique()
    row_height = 0.7 + len(theories) * (0.16 + 0.11 * len(structures))
    figure = new_figure(0.4 + row_height * -(-len(measures) // 2), 7 if len(measures) > 1 else 4.6)
    axes = panels(figure, len(measures), 2, sharey=True)
    for panel, (title, measure) in zip(axes, measures.items()):
        panel.axvline(0, color=GREY, linewidth=0.6)
        for number, (structure, colour) in enumerate(colours(structures).items()):
            rows = select(correlations, measure=measure, structure=structure)
            y = np.arange(len(theories)) + dodge(len(structures))[number]
            panel.hlines(y, rows["low95"], rows["high95"], colour, linewidth=0.9)
            panel.hlines(y, rows["low66"], rows["high66"], colour, linewidth=2.4)
            panel.plot(
                rows["r"],
                y,
                marker(number),
                color=colour,
                mec="white",
                mew=0.5,
                label=wrapped(structure, 24),
            )
            for at, note in zip(y[rows["r"].isna()], rows.loc[rows["r"].isna(), "note"]):
                words = "constant" if "constant" in note else "undefined"
                panel.text(0.03, at, words, color=colour, va="center", size="small", style="italic")
            if ceilings is not None:
                ceiling = select(ceilings, structure=structure, response=rows["response"].iloc[0])
                panel.axvline(
                    ceiling["ceiling"].iloc[0], color=colour, linestyle="--", linewidth=0.8
                )
        panel.set(
            title=title, xlabel="Correlation, r", xlim=(-1.03, 1.03), xticks=[-1, -0.5, 0, 0.5, 1]
        )
        panel.set_yticks(range(len(theories)), [wrapped(theory, 22) for theory in theories])
        panel.set_ylim(len(theories) - 0.5, -0.5)
    if ceilings is not None:
        axes[0].plot([], [], "--", color=GREY, linewidth=0.8, label="Noise ceiling")
    legend_below(figure, axes[0], columns=3)
    return figure
