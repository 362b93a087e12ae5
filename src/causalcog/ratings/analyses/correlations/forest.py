"""Each theory's correlation with the ratings, by structure: Figures 5 and B4 of O'Neill et al."""

from collections.abc import Mapping

import pandas as pd

from causalcog.presentation import marks
from causalcog.presentation.plotting import (
    GREY,
    Figure,
    colours,
    legend_below,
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
    palette = colours(structures)
    for panel, (title, measure) in zip(axes, measures.items()):
        panel.axvline(0, color=GREY, linewidth=0.6)
        rows = select(correlations, measure=measure)
        rows = rows.assign(at=marks.places(rows, "model", theories, "structure", structures))
        ink = rows["structure"].map(palette)
        panel.hlines(rows["at"], rows["low66"], rows["high66"], list(ink), linewidth=2.4)
        outlined: dict = {"across": True, "edgecolor": "white", "linewidth": 0.5, "s": 28}
        marks.estimates(panel, rows, "r", "model", theories, "structure", palette, **outlined)
        for row in rows[rows["r"].isna()].itertuples():
            words = "constant" if "constant" in row.note else "undefined"
            colour = palette[row.structure]
            panel.text(0.03, row.at, words, color=colour, va="center", size="small")
        if ceilings is not None:
            for row in select(ceilings, response=rows["response"].iloc[0]).itertuples():
                panel.axvline(row.ceiling, color=palette[row.structure], linestyle="--", lw=0.8)
        ticks = [-1, -0.5, 0, 0.5, 1]
        panel.set(title=title, xlabel="Correlation, r", xlim=(-1.03, 1.03), xticks=ticks)
    marks.name_levels(axes[0], theories, across=True)
    if ceilings is not None:
        axes[0].plot([], [], "--", color=GREY, linewidth=0.8, label="Noise ceiling")
    legend_below(figure, axes[0], columns=3)
    return figure
