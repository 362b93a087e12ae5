"""Draws a collection's forest of estimates for each question, and its scoreboard."""

import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd
import seaborn as sns

from causalcog.collection.words import clear_effects, contrast_of, higher_level_first, standings
from causalcog.presentation.labels import capitalised, label, term, wrapped
from causalcog.presentation.marks import INK, points
from causalcog.presentation.plotting import GREY, PALETTE, Captioned, new_figure
from causalcog.tables import Tables, select

MAX_EFFECTS = 60
MEAN = "Weighted mean"


def figures(tables: Tables, own: Sequence[str]) -> Iterator[Captioned]:
    """Yield `forest_1` and so on, `scoreboard` and `effects`. `own` names the user's theories."""
    for _, mean in tables["pooled"].iterrows():
        answers = select(tables["questions"], question=mean["question"], pooled=True)
        yield _forest(*higher_level_first(mean, answers))
    if len(tables["scoreboard"]):
        yield _scoreboard(rows := standings(tables, own))
        if len(effects := clear_effects(tables)):
            yield _effects(effects, rows["model"].cat.categories)


def _forest(mean: pd.Series, answers: pd.DataFrame) -> Captioned:
    rows = pd.concat([answers, pd.DataFrame([{**mean, "study": MEAN}])], ignore_index=True)
    figure = new_figure(1 + 0.3 * len(rows), 5)
    axes = figure.subplots()
    axes.axvline(0, color=GREY, linewidth=0.6)
    points(axes, rows.index[:-1], answers, "estimate", across=True, color=PALETTE[1], marker="s")
    points(axes, rows.index[-1:], rows[-1:], "estimate", across=True, color=INK, marker="D", s=36)
    axes.locator_params("x", nbins=4)
    axes.set_yticks(rows.index, rows["study"])
    what = f"{label(term(mean['effect']))}: {mean['contrast']}" if "highest" in mean else "Estimate"
    xlabel = textwrap.fill(f"{what}, with the response from 0 to 1", 56, max_lines=3)
    axes.set(xlabel=xlabel, ylim=(len(rows) - 0.5, -0.5))
    caption = f"Question {mean['question']}. {capitalised(contrast_of(mean))}, with 95% intervals."
    return Captioned(f"forest_{mean['question']}", figure, caption)


def _scoreboard(rows: pd.DataFrame) -> Captioned:
    percent = rows["explained"].map("{:.0%}\n".format, na_action="ignore").fillna("")
    words = percent + rows["verdict"].replace({"": "not scored", "no_evidence": "no evidence"})
    cells = (
        rows.assign(words=words).pivot(index="study", columns="model").loc[rows["study"].unique()]
    )
    shares = 100 * cells["explained"].astype(float)
    figure = new_figure(1.1 + 0.42 * len(shares), max(5, 2.2 + 0.85 * shares.shape[1]))
    sns.heatmap(
        shares.fillna(0).mask(cells["words"].isna()),
        annot=cells["words"].fillna(""),
        fmt="",
        cmap="Blues",
        vmin=0,
        vmax=100,
        linewidths=1,
        xticklabels=[wrapped(name, 12) for name in shares],
        yticklabels=True,
        cbar_kws={"label": "Explained (%)"},
        ax=(axes := figure.subplots()),
    )
    axes.tick_params(length=0, labelrotation=0, labeltop=True, labelbottom=False)
    axes.set(xlabel="", ylabel="")
    caption = (
        "How much of each study's real variation between conditions a theory explains, and its "
        "verdict on held-out participants. A study with too little variation has no share."
    )
    return Captioned("scoreboard", figure, caption)


def _effects(effects: pd.DataFrame, theories: pd.Index) -> Captioned:
    names = effects["study"] + ": " + effects.apply(contrast_of, axis=1).str.removeprefix("the ")
    cells = effects.pivot_table("verdict", names.to_numpy(), "model", "first")
    cells = cells.reindex(names.unique()[:MAX_EFFECTS], columns=theories).dropna(axis=1, how="all")
    figure = new_figure(0.7 + 0.36 * len(cells), max(7, 3.7 + 0.66 * cells.shape[1]))
    sns.heatmap(
        cells.eq("gets").astype(float).mask(cells.isna()),
        annot=cells.fillna(""),
        fmt="",
        annot_kws={"size": "small"},
        cmap=["#fbdccb", "#9ecae1"],
        vmin=0,
        vmax=1,
        linewidths=1,
        cbar=False,
        xticklabels=[wrapped(name, 11) for name in cells],
        yticklabels=[textwrap.fill(name, 72, max_lines=3) for name in cells.index],
        ax=(axes := figure.subplots()),
    )
    axes.tick_params(length=0, labelrotation=0, labeltop=True, labelbottom=False, labelsize=6.5)
    axes.set(xlabel="", ylabel="")
    first = f" These are the first {MAX_EFFECTS}." * (names.nunique() > MAX_EFFECTS)
    return Captioned("effects", figure, f"Which of people's clear effects each theory gets.{first}")
