"""Which theory predicts people whom it has not seen, and whether any accounts for the data."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.declaration import Analysis, Caution, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.presentation.labels import MEASURE_LABELS, label, wrapped
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    colours,
    dodge,
    legend_below,
    marker,
    new_figure,
    panels,
)
from causalcog.presentation.prose import PLAIN, Scale, number, p_value
from causalcog.ratings.fitting.comparison import FOLDS, REFERENCES, ComparisonSettings
from causalcog.ratings.fitting.tables import REFITS, theory_tables
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Which theory fits",
    job="theories",
    requires=("theories",),
    needs=("clean",),
    settings=(
        "models",
        "structures",
        "probability_words",
        "stability",
        "fit_stability",
        "theory_fit",
        "seed",
    ),
    tables={
        "theories": "Each theory, scored on held-out participants",
        "theory_parameters": "Their parameters",
        "theory_explained": (
            "The share of real variation between conditions that the top theory explains"
        ),
        "theory_means": "",
    },
)
ALPHA = 0.05
WHAT = {"both": "judgment and confidence", "choice": "the choices"}
WHOLE_PERCENT = Scale(0, 100, 0, "%")
VERDICT_COLOURS = {
    "best": PALETTE[2],
    "tied": PALETTE[1],
    "worse": PALETTE[0],
    "no_evidence": GREY,
    "": "0.1",
}


def why_not(given: Given) -> str | None:
    trials = given["clean"]
    if trials["participant"].nunique() < FOLDS:
        return f"Cross-validation needs {FOLDS} participants."
    if "choice" not in trials and len(trials[given.design.scenario].drop_duplicates()) < 2:
        return "All trials are of one scenario, so theories cannot differ."
    return None


def analyse(given: Given) -> Results:
    return theory_tables(
        given["clean"], given.design, ComparisonSettings.of(given.settings), given.rng()
    )


def _ranked(given: Given, response: str) -> pd.DataFrame:
    rows = select(given["theories"], response=response).query("verdict != ''")
    return rows.sort_values("elpd", ascending=False, kind="stable")


def _verdict(rows: pd.DataFrame, what: str) -> str:
    top, best = rows.iloc[0], rows.drop_duplicates("model")
    if top["verdict"] == "no_evidence":
        return f"no theory predicts {what} clearly better than one that ignores the conditions"
    if len(tied := best[best["verdict"] != "worse"]) > 1:
        return (
            f"{listed(tied['model'].map(label))} predict {what} about equally well, and these "
            f"data do not choose among them"
        )
    if top["verdict"] != "best":
        return (
            f"{label(top['model'])} leads in predicting {what}, but is not clearly better than "
            f"ignoring the conditions"
        )
    lead = (
        f", ahead of {label(best.iloc[1]['model'])} by "
        f"{number(-best.iloc[1]['elpd_difference'], 1)} "
        f"(SE {number(best.iloc[1]['se'], 1)}) "
        "in held-out log likelihood"
        if len(best) > 1
        else ""
    )
    return f"{label(top['model'])} predicts {what} best{lead}"


def findings(given: Given) -> Findings:
    responses = list(given["theories"]["response"].unique())
    for response in sorted(responses, key=lambda name: name != "both"):
        rows, what = _ranked(given, response), WHAT.get(response, response)
        if rows.empty:
            yield Headline(rank=1, text=f"No theory could be fitted to {what}.")
            continue
        text, tested = _verdict(rows, what), rows["p_misfit"].dropna()
        if all_misfit := len(tested) == len(rows) and (tested < ALPHA).all():
            text = (
                f"No theory accounts for {what}: each misfits the condition means "
                f"({p_value(tested.max())} at best). Of those tried, {text}"
            )
        text = f"{text[0].upper()}{text[1:]}."
        main = response in ("both", "choice") or "both" not in responses
        yield Headline(rank=1 if main else 1.5, text=text) if main or all_misfit else text
        if response != "both" and rows["verdict"].iloc[0] != "no_evidence":
            for lead in _how_well(given, response, what):
                yield lead.text if all_misfit and not main else lead
    if len(parameters := given["theory_parameters"]):
        yield from _stability(parameters.iloc[:1])
    for note, rows in (
        given["theories"].query("note != ''").drop_duplicates(["model", "measure"]).groupby("note")
    ):
        names = (
            label(m) + f" by its {MEASURE_LABELS[one]}" * (one != "mean")
            for m, one in zip(rows["model"], rows["measure"])
        )
        yield (
            f"Left out of the comparison, since it "
            f"{'is ' * note.startswith('undefined')}{note}: {listed(names)}."
        )
        if note == "did not converge":
            yield Caution(words="a theory's fit did not converge")


def _how_well(given: Given, response: str, what: str) -> Iterator[Headline]:
    shares = given["theory_explained"]
    for _, row in (
        select(shares, response=response).dropna(subset="share").iterrows() if len(shares) else ()
    ):
        p = select(
            given["theories"], response=response, model=row["model"], measure=row["measure"]
        )["p_misfit"].iloc[0]
        fit = (
            "this design is too small to test its fit"
            if np.isnan(p)
            else (
                f"it {'misfits' if p < ALPHA else 'shows no clear misfit to'} the "
                f"means ({p_value(p)})"
            )
        )
        text = (
            f"{label(row['model'])} explains {WHOLE_PERCENT.value(row, 'share')} of "
            f"the real variation "
            f"in {what} between conditions, and {fit}."
        )
        yield Headline(rank=2 if response != "confidence" else 42, text=text)


def _stability(rows: pd.DataFrame) -> Findings:
    for _, row in select(rows, parameter="stability").iterrows():
        name = label(row["model"])
        if row["note"] == "at a bound":
            side, end = ("lower", "high95") if row["estimate"] < 0.5 else ("upper", "low95")
            yield (
                f"{name}'s stability sits at its {side} bound, "
                f"{number(row['estimate'])}, so that is "
                f"no estimate; the 95% interval reaches {number(row[end])}."
            )
        elif row["note"]:
            yield f"This design cannot identify {name}'s stability."
        else:
            yield f"{name}'s stability is {PLAIN.value(row, 'estimate')}."


def methods(given: Given) -> str:
    likelihoods = {
        "slider": "ordered beta",
        "ordinal": "a cumulative logit",
        "binary": "a logit",
        "choice": "a softmax",
    }
    kinds = listed(
        f"{likelihoods[one.kind]} for {name}" for name, one in given.design.responses.items()
    )
    fitted = (
        given["theory_parameters"].dropna(subset="estimate")["parameter"]
        if len(given["theory_parameters"])
        else []
    )
    words = {"stability": "its stability", "probability": "subjective probabilities"}
    extras = [words[name] for name in words if name in set(fitted)]
    return (
        f"Each theory was fitted at its posterior mode, with a latent value linear "
        f"in its prediction "
        f"({kinds}){', and with ' * bool(extras)}{' and '.join(extras)}. Fits were "
        f"scored by {FOLDS}-fold "
        "cross-validation over participants. One beat another if it led by over two "
        "standard errors and "
        "over 4 in log likelihood. Misfit was tested on the raw condition means, and intervals for "
        f"parameters are from {REFITS} resamples of participants."
    )


def figures(given: Given) -> Iterator[Captioned]:
    if not len(given["theory_means"]):
        return
    responses, scored = (
        list(given["theories"]["response"].unique()),
        given["theories"].dropna(subset="elpd"),
    )
    models = [*_ranked(given, responses[-1])["model"].unique(), *REFERENCES]
    measures = [one for one in scored["measure"].unique() if one]
    figure = new_figure(
        1.1 + len(models) * (0.27 + 0.04 * len(measures)), 7 if len(responses) > 1 else 5
    )
    axes = panels(figure, len(responses), 3, sharey=True)
    for panel, response in zip(axes, responses):
        panel.axvline(0, color=GREY, linewidth=0.6)
        for (verdict, measure), rows in select(scored, response=response).groupby(
            ["verdict", "measure"]
        ):
            shape = measures.index(measure) if measure else 0
            y = pd.Index(models).get_indexer(rows["model"]) + (
                dodge(len(measures))[shape] if measure else 0
            )
            x, colour = rows["elpd_difference"], VERDICT_COLOURS[verdict]
            panel.hlines(y, x - 2 * rows["se"], x + 2 * rows["se"], colour, linewidth=1)
            panel.plot(
                x,
                y,
                marker(shape),
                color=colour,
                markersize=4,
                label=label(verdict or "reference") if not shape else None,
            )
        panel.set(
            title=label(response),
            ylim=(len(models) - 0.5, -0.5),
            xlabel="Log likelihood,\nfrom the top theory",
        )
    axes[0].set_yticks(
        range(len(models)),
        [
            {"flat": "Conditions ignored", "free": "A mean for each"}.get(one) or wrapped(one, 22)
            for one in models
        ],
    )
    for shape, measure in enumerate(measures * (len(measures) > 1)):
        axes[-1].plot(
            [],
            [],
            marker(shape),
            mfc="none",
            color="0.1",
            markersize=4,
            label=label(MEASURE_LABELS[measure]),
        )
    legend_below(figure, *axes)
    caption = (
        "How well each theory predicts held-out participants, beside the top theory, with two "
        "standard errors either way. Further right is better."
    )
    yield Captioned(
        "theories", figure, caption + " Shapes are measures of uncertainty." * (len(measures) > 1)
    )
    yield _against_means(given)


def _against_means(given: Given) -> Captioned:
    groups = given["theory_means"].groupby("response", sort=False)
    figure = new_figure(3.6, 7 if len(groups) > 1 else 4.4)
    axes, palette = (
        panels(figure, len(groups), 3),
        colours(given["theory_means"]["structure"].unique()),
    )
    for panel, (response, rows) in zip(axes, groups):
        scale = Scale.of(given.design.responses[response])
        predicted, observed = (
            scale.low + scale.span * rows[one] for one in ("predicted", "observed")
        )
        panel.axline((observed.mean(), observed.mean()), slope=1, color=GREY, linewidth=0.6)
        for shape, (structure, colour) in enumerate(palette.items()):
            own = rows["structure"] == structure
            style: dict = {
                "color": colour,
                "markersize": 3 if len(rows) > 50 else 5,
                "alpha": 0.7,
                "mew": 0,
            }
            panel.plot(
                predicted[own], observed[own], marker(shape), label=wrapped(structure, 22), **style
            )
        panel.locator_params(nbins=5)
        what = "share of choices" if response == "choice" else f"mean {response}"
        what += " (%)" * (given.design.responses[response].kind in ("choice", "binary"))
        panel.set(xlabel=f"Predicted by {label(rows['model'].iloc[0])}", ylabel=f"Observed {what}")
    legend_below(figure, *axes, columns=4 if len(groups) > 1 else 2)
    caption = (
        "Each condition's observed mean against the top theory's. A perfect fit would lie on the "
        "line, up to noise."
    )
    return Captioned("theory_means", figure, caption)
