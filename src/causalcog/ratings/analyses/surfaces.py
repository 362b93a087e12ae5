"""The mean rating and its slopes in every cell, and the trend along each probability."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.declaration import Analysis, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.presentation.labels import MEASURE_LABELS, capitalised, term
from causalcog.presentation.plotting import Captioned
from causalcog.presentation.prose import Scale, is_clear
from causalcog.ratings.surface.figure import surface_figure
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.posterior import Surfaces
from causalcog.stats.intervals import summarise_posterior
from causalcog.stats.stan.draws import load_posterior
from causalcog.study.columns import UNCERTAINTIES
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Ratings across probabilities",
    job="surfaces",
    requires=("surfaces",),
    needs=("clean", "posterior"),
    settings=("priors", "repeated_measures", "seed"),
    tables={
        "trends": "The straight-line change from the lowest probability to the highest",
        "surfaces": "",
    },
)
SLOPES = ("slope_focal", "slope_alternate")
SIMULTANEOUS = 0.975  # the slopes and the trends share 5%


def analyse(given: Given) -> Results:
    trials, responses, repeats = (
        given["clean"],
        list(given.design.responses),
        given.settings["repeated_measures"],
    )
    fitted = Surfaces(load_posterior(given.posterior), trials, given.design, repeats, given.rng())
    grid, ratings = fitted.grid, trials[responses]
    columns = {
        "n": grid.cells.totals(ratings.notna()).astype(int),
        "observed": grid.cells.means(ratings),
    }
    columns |= {f"mean_{k}": v for k, v in summarise_posterior(fitted.means, 95).items()}
    rated, slopes = columns["n"] > 0, []
    for axis, name in enumerate(SLOPES):
        varies = grid.shape[axis + 1] > 1  # or only the prior would speak
        draws = fitted.slopes(axis) if varies else fitted.means
        slope = summarise_posterior(draws, 95)
        slope["sign"] = (slope["low95"] > 0).astype(float) - (slope["high95"] < 0)
        columns |= {f"{name}_{k}": v if varies else v * np.nan for k, v in slope.items()}
        slopes += [draws[:, rated]] * varies
    trends, changes = _trends(fitted, rated)
    if repeats == "weight":  # among so many slopes, some would be clear by chance
        of_slope = np.tile(np.array(responses)[np.nonzero(rated)[0]], len(slopes))
        sloping = {
            *of_slope[_simultaneously_clear(np.hstack(slopes))],
            *trends["response"][_simultaneously_clear(changes)],
        }
        for name in SLOPES:
            columns[f"{name}_sign"] *= np.isin(responses, list(sloping))[:, None]
            columns[f"{name}_sign"] += 0  # no negative zeros

    parts = (
        grid.cells.table.assign(response=name, **{k: v[number] for k, v in columns.items()})
        for number, name in enumerate(responses)
    )
    table = pd.concat(parts).assign(
        surface=lambda rows: rows.index // (grid.shape[1] * grid.shape[2])
    )
    order = [*grid.surfaces, "response", *grid.axes, *columns]
    return {
        "surfaces": table.sort_values("surface", kind="stable")[order],
        "trends": trends,
    }


def _simultaneously_clear(draws: np.ndarray) -> np.ndarray:
    """Which columns' intervals exclude zero, once all are widened to hold together."""
    median, sd = np.median(draws, axis=0), draws.std(axis=0)
    farthest = (abs(draws - median) / sd).max(axis=1, initial=0)
    return abs(median) / sd > np.quantile(farthest, SIMULTANEOUS)


def _trends(fitted: Surfaces, rated: np.ndarray) -> tuple[pd.DataFrame, np.ndarray]:
    """Of a plane through the mean ratings of the cells that have data, and each row's draws."""
    grid, rows, draws = fitted.grid, list[tuple](), np.empty((len(fitted.means), 0))
    axes = [axis for axis, levels in zip(grid.axes, grid.levels) if len(levels) > 1]
    x = grid.cells.table[axes].to_numpy()
    surface = np.arange(len(x)) // (grid.shape[1] * grid.shape[2])
    for r, response in enumerate(fitted.design.responses):
        for s, name in enumerate(grid.names(term)):
            used = rated[r] & (surface == s)
            plane = np.column_stack([x[used], np.ones(used.sum())])
            if used.any() and np.linalg.matrix_rank(plane) > len(axes):
                changes = (
                    fitted.means[:, r, used]
                    @ np.linalg.pinv(plane)[:-1].T
                    * np.ptp(x[used], axis=0)
                )
                summary, draws = summarise_posterior(changes, 95), np.hstack([draws, changes])
                rows += zip(
                    [response] * 2,
                    [name] * 2,
                    axes,
                    *(summary[k] for k in ("median", "low95", "high95")),
                )
    columns = ["response", "surface", "along", "change", "low95", "high95"]
    return pd.DataFrame(rows, columns=columns), draws


def findings(given: Given) -> Findings:
    groups = given["trends"].groupby(["response", "surface"], sort=False)
    for number, ((response, surface), rows) in enumerate(groups):
        scale, parts = Scale.of(given.design.responses[response]), []
        for _, row in rows.iterrows():
            verb = (
                ("rises" if row["change"] > 0 else "falls")
                if is_clear(row)
                else "shows no clear trend"
            )
            parts.append(
                f"{verb} with {term(row['along'])}, changing by {scale.difference(row, 'change')}"
            )
        by_structure = [
            name for name in given.design.conditions if name not in given.design.axes
        ] == ["structure"]
        where = (
            ""
            if surface == "all"
            else f"in the {surface.replace('_', ' ')} structure, "
            if by_structure
            else f"for {surface}, "
        )
        text = capitalised(f"{where}{response} {', and '.join(parts)}.")
        yield Headline(rank=30 + number + 20 * (number > 1), text=text)
    if len(given["trends"]):
        yield (
            "A change is from the lowest probability to the highest, along a straight line "
            "through the fitted means."
        )


def methods(given: Given) -> str:
    priors, responses = given.settings["priors"], given.design.responses
    kinds = {one.kind == "slider" for one in responses.values()}
    likelihoods = listed(
        f"{'an ordered beta' if one.kind == 'slider' else 'a cumulative logit'} "
        f"likelihood for {name}"
        for name, one in responses.items()
    )
    stated = [
        f"InvGamma({priors.rho_shape:g}, {priors.rho_scale:g}) on length-scales",
        f"HalfNormal({priors.alpha_sd:g}) on marginal SDs",
        *[f"LKJ({priors.omega_eta:g}) on the responses' correlation"] * (len(responses) > 1),
        *[f"HalfNormal({priors.step_sd:g}) on the steps between ordinal cutpoints"]
        * any(one.points > 2 for one in responses.values()),
        *[
            f"Normal({priors.low_mean:g}, {priors.low_sd:g}) on ordered beta's lower cutpoint",
            f"the positive parts of Normal({priors.gap_mean:g}, {priors.gap_sd:g}) on the "
            f"gap to its upper "
            f"one and of Normal({priors.phi_mean:g}, {priors.phi_sd:g}) on its precision",
        ]
        * (True in kinds),
    ]
    text = (
        f"We fitted latent Gaussian processes over {listed(map(term, given.design.axes))} "
        f"(squared-exponential kernel), with {likelihoods}. Priors were {listed(stated)}. "
        "Intervals are of highest density. "
    )
    if given.settings["repeated_measures"] == "ignore":
        return f"{text}Ratings were treated as independent."
    if given["clean"]["participant"].duplicated().any():
        text += (
            "Each cell's likelihood was weighted by the inverse of its design effect, and the "
            "posterior was widened to the covariance of the whole surface "
            "clustered by participant. "
        )
    return (
        f"{text}Slopes count as clear only if some slope or trend passes a simultaneous 95% test."
    )


def figures(given: Given) -> Iterator[Captioned]:
    grid, predicted = Grid.of(given["clean"], given.design), "predictions" in given.tables
    for name, response in given.design.responses.items():
        cells = select(given["surfaces"], response=name)
        measures = (
            ["mean"]
            if name == "judgment"
            else ["sd", *(one for one in UNCERTAINTIES if one != "sd")]
        )
        for measure in measures if predicted else measures[:1]:
            predictions = select(given["predictions"], measure=measure) if predicted else None
            caption = f"Mean {name}"
            if predicted:
                certainty = (
                    f"certainty (B): one minus the {MEASURE_LABELS[measure]} of its causal "
                    f"strength, scaled from 0 to 1"
                )
                caption += (
                    f" (A) and each theory's {'prediction (B)' if measure == 'mean' else certainty}"
                )
            if cells.filter(like="_sign").abs().gt(0).any(axis=None):
                caption += (
                    ". Arrows point uphill where a slope is clear, and longer ones are steeper"
                )
            if cells["n"].eq(0).any() or (
                predictions is not None and not np.isfinite(predictions["value"]).all()
            ):
                caption += ". Grey cells have no data, or no finite prediction"
            figure = surface_figure(grid, cells, predictions, Scale.of(response))
            yield Captioned(
                name if measure == "mean" else f"{name}_{measure}", figure, f"{caption}."
            )
