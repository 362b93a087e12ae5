"""Every figure of a ratings study, drawn from its tables."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from causalcog.causal.predict import UNCERTAINTIES
from causalcog.labels import MEASURE_LABELS, label, wrapped
from causalcog.plotting import (
    GREY,
    MARKERS,
    PALETTE,
    colours,
    dodge,
    intervals,
    legend_below,
    new_figure,
    panels,
)
from causalcog.ratings.surface.figure import surface_figure
from causalcog.stats.stan.rank_figure import rank_figure
from causalcog.tables import Tables, select


def all_figures(tables: Tables) -> dict[str, Figure]:
    surfaces, predictions = tables["surfaces"], tables["predictions"]
    figures = {"judgment": surface_figure(surfaces, predictions, "judgment", "mean")}
    main = {"Judgment": "mean"}
    if confidence := surfaces["response"].eq("confidence").any():
        main["Confidence"] = "sd"
        for measure in UNCERTAINTIES:
            figures[f"confidence_{measure}"] = surface_figure(
                surfaces, predictions, "confidence", measure
            )

    if not tables["ranking"].empty:
        posterior, raw = (
            select(tables["correlations"], basis=b) for b in ("posterior", "cell_means")
        )
        figures["correlations"] = correlation_figure(posterior, main)
        figures["correlations_cell_means"] = correlation_figure(raw, main, tables["noise_ceiling"])
        if confidence:
            titles = {f"Confidence, by {MEASURE_LABELS[one]}": one for one in UNCERTAINTIES}
            figures["correlations_by_measure"] = correlation_figure(posterior, titles)
    if not tables["stability_profile"].empty:
        figures["stability"] = stability_figure(tables["stability_profile"])
    figures["predictive_checks"] = predictive_figure(tables["distribution"], surfaces)
    return figures | {"ranks": rank_figure(tables["ranks"])}


def correlation_figure(
    correlations: pd.DataFrame, measures: Mapping[str, str], ceilings: pd.DataFrame | None = None
) -> Figure:
    models, structures = (list(correlations[name].unique()) for name in ("model", "structure"))
    row_height = 0.7 + len(models) * (0.16 + 0.11 * len(structures))
    figure = new_figure(0.4 + row_height * -(-len(measures) // 2), 7 if len(measures) > 1 else 4.6)
    axes = panels(figure, len(measures), 2, sharey=True)
    for panel, (title, measure) in zip(axes, measures.items()):
        panel.axvline(0, color=GREY, linewidth=0.6)
        for number, (structure, colour) in enumerate(colours(structures).items()):
            rows = select(correlations, measure=measure, structure=structure)
            y = np.arange(len(models)) + dodge(len(structures))[number]
            panel.hlines(y, rows["low95"], rows["high95"], colour, linewidth=0.9)
            panel.hlines(y, rows["low66"], rows["high66"], colour, linewidth=2.4)
            marker = MARKERS[number % len(MARKERS)]
            panel.plot(
                rows["r"],
                y,
                marker,
                color=colour,
                mec="white",
                mew=0.5,
                label=wrapped(structure, 24),
            )
            for at, note in zip(y[rows["r"].isna()], rows.loc[rows["r"].isna(), "note"]):
                words = "constant" if "constant" in note else "undefined"
                panel.text(0.03, at, words, color=colour, va="center", size="small", style="italic")
            if ceilings is not None:
                own = select(ceilings, structure=structure, response=rows["response"].iloc[0])
                panel.axvline(own["ceiling"].iloc[0], color=colour, linestyle="--", linewidth=0.8)
        panel.set(
            title=title, xlabel="Correlation, r", xlim=(-1.03, 1.03), xticks=[-1, -0.5, 0, 0.5, 1]
        )
        panel.set_yticks(range(len(models)), [wrapped(model, 22) for model in models])
        panel.set_ylim(len(models) - 0.5, -0.5)
    if ceilings is not None:
        axes[0].plot([], [], "--", color=GREY, linewidth=0.8, label="Noise ceiling")
    legend_below(figure, axes[0], columns=3)
    return figure


def stability_figure(profile: pd.DataFrame) -> Figure:
    figure = new_figure(3.2, 5)
    axes = figure.subplots()
    for number, (model, rows) in enumerate(profile.groupby("model", sort=False)):
        marker = MARKERS[number % len(MARKERS)]
        axes.plot(
            rows["stability"], rows["r"], marker=marker, markersize=3, label=wrapped(model, 22)
        )
    axes.set(xlabel="Stability", ylabel="Correlation with mean judgment, r")
    legend_below(figure, axes, columns=3)
    return figure


def predictive_figure(distribution: pd.DataFrame, surfaces: pd.DataFrame) -> Figure:
    responses = distribution["response"].unique()
    figure = new_figure(0.4 + 2.2 * len(responses))
    rows = figure.subplots(len(responses), 2, squeeze=False, width_ratios=[3, 2])
    for (shape, means), response in zip(rows, responses):
        bins = select(distribution, response=response)
        x = np.array([-0.08, *((bins["from"] + bins["to"]) / 2)[1:-1], 1.08])
        shape.bar(x, bins["observed"], 0.042, color="0.75", linewidth=0, label="Data")
        shape.plot(
            x,
            bins["expected"],
            "o",
            color=PALETTE[1],
            markersize=2.5,
            label="Model, with 95% interval",
        )
        intervals(shape, x, bins, PALETTE[1])
        shape.set_xticks(
            [-0.08, 0.25, 0.5, 0.75, 1.08], ["exactly 0", "0.25", "0.5", "0.75", "exactly 1"]
        )
        shape.set(xlabel=label(response), ylabel="Share of ratings")

        cells = select(surfaces, response=response).dropna(subset="observed")
        middle = cells["observed"].mean()
        means.axline((middle, middle), slope=1, color=GREY, linewidth=0.6)
        means.plot(cells["mean_median"], cells["observed"], ".", color=PALETTE[1], alpha=0.6, mew=0)
        means.set(xlabel=f"Fitted mean {response}", ylabel="Observed cell mean")
    legend_below(figure, rows[0, 0])
    return figure
