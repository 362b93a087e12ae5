"""Whether the fitted Gaussian process could have produced the data."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import betainc, gammaincc

from causalcog.analyses.declaration import Analysis, Caution
from causalcog.analyses.given import Findings, Given, Results
from causalcog.presentation.labels import label
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    intervals,
    legend_below,
    new_figure,
)
from causalcog.ratings.surface.grid import Grid
from causalcog.ratings.surface.knots import at_levels
from causalcog.ratings.surface.likelihood import Distribution, distributions
from causalcog.ratings.surface.repeats import design_effects
from causalcog.report import stan_words
from causalcog.report.rank_figure import rank_figure
from causalcog.stats.bootstrap import percentile_intervals
from causalcog.stats.stan.draws import load_posterior, pooled
from causalcog.stats.stan.parameters import (
    Tail,
    normal_tail,
    parameter_tables,
    positive_normal_tail,
)
from causalcog.study.columns import AXES
from causalcog.study.priors import RatingsPriors
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Checks of the Gaussian process",
    job="surfaces",
    requires=("surfaces",),
    needs=("clean", "posterior", "surfaces"),
    settings=("priors", "repeated_measures", "seed"),
    tables={
        "diagnostics": "Convergence",
        "predictive_checks": "Posterior predictive checks",
        "parameters": "Parameters, and the prior probability of so extreme a value",
        "repeats": "Repeated ratings within a cell",
        "ranks": "",
        "distribution": "",
        "rating_values": "",
    },
)
REPLICATES = 200
# A check fails only if the data are both beyond nearly all replicates and off by enough to matter.
MATERIAL = {"share_at_0": 0.02, "share_at_1": 0.02, "misplaced": 0.03, "cell_error": 0.01}
FLAT = 3  # length-scales beyond this all make a surface about straight from 0 to 1


def prior_tails(priors: RatingsPriors) -> dict[str, Tail]:
    def rho(value: float) -> float:
        below = gammaincc(priors.rho_shape, priors.rho_scale / min(value, FLAT))
        return 2 * min(below, 1 - below)

    return {
        "rho": rho,
        "alpha": positive_normal_tail(0, priors.alpha_sd),
        "omega": lambda value: (
            2 * betainc(priors.omega_eta, priors.omega_eta, (1 - abs(value)) / 2)
        ),
        "phi": positive_normal_tail(priors.phi_mean, priors.phi_sd),
        "low": normal_tail(priors.low_mean, priors.low_sd),
        "gap": positive_normal_tail(priors.gap_mean, priors.gap_sd),
        "steps": positive_normal_tail(0, priors.step_sd),
    }


def analyse(given: Given) -> Results:
    posterior, trials, rng = load_posterior(given.posterior), given["clean"], given.rng()
    step = max(1, posterior.sizes["chain"] * posterior.sizes["draw"] // REPLICATES)
    thinned = {str(name): pooled(one[:, ::step]) for name, one in posterior.items()}
    grid, checks, histograms, repeats = Grid.of(trials, given.design), [], [], []
    thinned["f"] = at_levels(
        thinned["f"], grid.levels, [posterior[axis].to_numpy() for axis in AXES]
    )
    for response, fitted in zip(given.design.responses, distributions(given.design, thinned)):
        effects, summary = design_effects(trials, response, grid.cells)
        own_checks, histogram = _check(trials[response], grid, fitted, effects, rng)
        checks += [{"response": response, **one} for one in own_checks]
        histograms.append(pd.DataFrame({"response": response, **histogram}))
        repeats.append(summary)
    return {
        **parameter_tables(posterior, prior_tails(given.settings["priors"])),
        "predictive_checks": pd.DataFrame(checks),
        "distribution": pd.concat(histograms),
        "rating_values": pd.DataFrame(
            _values(trials[name], name) for name in given.design.responses
        ),
        "repeats": pd.DataFrame(repeats),
    }


def _check(
    y: pd.Series, grid: Grid, fitted: Distribution, effects: np.ndarray, rng: np.random.Generator
) -> tuple[list[dict], dict]:
    counts, means = grid.cells.totals(y.notna().to_frame())[0], grid.cells.means(y.to_frame())[0]
    rated = counts > 0
    mean, variance, chances = (
        one.reshape(len(one), len(counts), -1)[:, rated]
        for one in (fitted.mean, fitted.variance, fitted.bin_chances)
    )
    observed, n = fitted.histogram(y.dropna().to_numpy()) / y.count(), counts[rated].astype(int)
    replicated = (
        rng.multinomial(n, chances / chances.sum(-1, keepdims=True)).sum(axis=1) / y.count()
    )
    expected, noise = replicated.mean(axis=0), np.sqrt(variance[..., 0] * effects[rated] / n)
    statistics = {
        "share_at_0": (observed[0], replicated[:, 0]),
        "share_at_1": (observed[-1], replicated[:, -1]),
        "misplaced": (
            np.abs(observed - expected).sum() / 2,
            np.abs(replicated - expected).sum(axis=1) / 2,
        ),
        "cell_error": (
            _rms(means[rated] - mean[..., 0]).mean(),
            _rms(noise * rng.standard_normal(noise.shape)),
        ),
    }
    shares = {"observed": observed, "expected": expected, **percentile_intervals(replicated, 95)}
    bins = dict(zip(("from", "to"), fitted.bins))
    return [_judge(name, *values) for name, values in statistics.items()], bins | shares


def _rms(errors: np.ndarray) -> np.ndarray:
    return np.sqrt((errors**2).mean(axis=-1))


def _judge(check: str, observed: float, replicated: np.ndarray) -> dict[str, object]:
    low, high = np.quantile(replicated, [0.005, 0.995])
    gap = observed - replicated.mean()
    too_low = observed < low and check.startswith("share")  # a small error is no misfit
    return {
        "check": check,
        "observed": observed,
        "expected": replicated.mean(),
        **{name: float(end) for name, end in percentile_intervals(replicated, 95).items()},
        "misfit": bool((observed > high or too_low) and abs(gap) > MATERIAL[check]),
    }


def _values(ratings: pd.Series, response: str) -> dict[str, object]:
    """What tells a spike at the midpoint from a smooth distribution."""
    ratings = ratings.dropna()
    return {
        "response": response,
        "distinct": ratings.nunique(),
        "share_at_midpoint": ((ratings - 0.5).abs() <= 0.01 + 1e-9).mean(),
    }


def findings(given: Given) -> Findings:
    yield stan_words.convergence(given)
    yield from stan_words.prior_conflicts(given)
    words = {
        "share_at_0": (
            "{observed:.1%} of ratings are at the bottom, where it expects {expected:.1%}"
        ),
        "share_at_1": "{observed:.1%} of ratings are at the top, where it expects {expected:.1%}",
        "misplaced": "{observed:.0%} of ratings lie elsewhere on the scale than it expects, where "
        "chance would misplace {expected:.0%}",
        "cell_error": (
            "cell means miss it by {observed:.1%} of the scale, where noise would "
            "give {expected:.1%}"
        ),
    }
    for values in given["rating_values"].itertuples():
        checks = select(given["predictive_checks"], response=values.response, misfit=True)
        if checks.empty:
            yield f"The model matches the distribution and the cell means of {values.response}."
            continue
        faults = "; ".join(words[row["check"]].format(**row) for _, row in checks.iterrows())
        text = f"The model misfits {values.response}: {faults}."
        if (
            given.design.responses[values.response].kind == "slider"
            and values.share_at_midpoint > 0.05
        ):
            text += (
                f" {values.share_at_midpoint:.0%} of ratings sit at the midpoint, a spike that "
                "ordered beta cannot produce."
            )
        yield text
        yield Caution(words="the Gaussian process misfits in places")
    for row in given["repeats"].query("design_effect > 1.1").itertuples():
        allowed = given.settings["repeated_measures"] == "weight"
        yield (
            f"People gave about {row.ratings_per_person_and_cell:.1f} "
            f"{row.response} ratings in one "
            f"cell, with an intraclass correlation of {row.icc:.2f}: a design effect of "
            f"{row.design_effect:.1f}. "
            + (
                "The intervals allow for it."
                if allowed
                else "The study file asks to ignore it, so intervals are too narrow."
            )
        )


def methods(given: Given) -> str:
    return stan_words.sampling(given)


def figures(given: Given) -> Iterator[Captioned]:
    responses = given.design.responses
    figure = new_figure(0.4 + 2.2 * len(responses))
    rows = figure.subplots(len(responses), 2, squeeze=False, width_ratios=[3, 2])
    for (shape, means), (name, response) in zip(rows, responses.items()):
        bins = select(given["distribution"], response=name)
        x, span = np.array((bins["from"] + bins["to"]) / 2), response.high - response.low
        ticks = x
        if response.kind == "slider":  # the two ends stand apart
            x[[0, -1]] = -0.08, 1.08
            ticks = np.array([-0.08, 0.25, 0.5, 0.75, 1.08])
        shape.bar(
            x, bins["observed"], 0.85 * np.diff(x).min(), color="0.75", linewidth=0, label="Data"
        )
        shape.plot(
            x,
            bins["expected"],
            "o",
            color=PALETTE[1],
            markersize=2.5,
            label="Model, with 95% interval",
        )
        intervals(shape, x, bins, PALETTE[1])
        shape.set_xticks(ticks, [f"{response.low + span * at:.3g}" for at in ticks.clip(0, 1)])
        shape.set(xlabel=label(name), ylabel="Share of ratings")

        cells = select(given["surfaces"], response=name).dropna(subset="observed")
        fitted, observed = (response.low + span * cells[one] for one in ("mean_median", "observed"))
        means.axline((observed.mean(), observed.mean()), slope=1, color=GREY, linewidth=0.6)
        means.plot(fitted, observed, ".", color=PALETTE[1], alpha=0.6, mew=0)
        means.set(xlabel=f"Fitted mean {name}", ylabel="Observed cell mean")
    legend_below(figure, rows[0, 0])
    caption = (
        "Left: the distribution of ratings, against that of data replicated from the fit. Right: "
        "each cell's observed mean against its fitted mean."
    )
    yield Captioned("predictive_checks", figure, caption)
    yield rank_figure(given["ranks"])
