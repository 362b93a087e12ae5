"""Each theory's correlation with the mean ratings, at fixed parameters. It names no winner."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.declaration import Analysis, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import listed
from causalcog.presentation.labels import MEASURE_LABELS, label
from causalcog.presentation.plotting import Captioned
from causalcog.presentation.prose import PLAIN
from causalcog.ratings.correlating import (
    Correlating,
    Draws,
    compare,
    consistency,
    noise_ceilings,
    resampled_means,
)
from causalcog.ratings.correlation_figure import correlation_figure
from causalcog.stats.conditions import Conditions
from causalcog.stats.correlation import MIN_CONDITIONS
from causalcog.study.columns import MAIN_MEASURE, RATINGS, UNCERTAINTIES
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Correlations with the theories",
    job="correlations",
    requires=("theories", "predictions"),
    needs=("clean", "design", "predictions", "posterior"),
    settings=("repeated_measures", "resamples", "seed"),
    tables={
        "correlations": "Every correlation",
        "ranking": "Correlations over all structures together",
        "comparisons": (
            "Each pair of theories: the difference in r, and the chance that the first is higher"
        ),
        "noise_ceiling": "Noise ceilings of the correlations with raw means",
        "consistency": "",
    },
)
ENOUGH_CONDITIONS = 8  # for a correlation to be a finding


def why_not(given: Given) -> str | None:
    if given["design"]["cells"].max() < MIN_CONDITIONS:
        return f"A correlation needs at least {MIN_CONDITIONS} conditions in a structure."
    return None


def analyse(given: Given) -> Results:
    trials, responses = given["clean"], [name for name in given.design.responses if name in RATINGS]
    conditions = Conditions.of(trials, given.design.conditions)
    correlating = Correlating.of(conditions.table, given["predictions"])
    raw = resampled_means(trials, responses, conditions, given.settings["resamples"], given.rng())
    bases = {"posterior": _fitted_means(given, conditions, raw)} if given.posterior else {}
    found = {
        basis: correlating.correlate(means, basis)
        for basis, means in (bases | {"cell_means": raw}).items()
    }
    tables = {
        "correlations": pd.concat([rows for rows, _ in found.values()]),
        "noise_ceiling": noise_ceilings(trials, responses, conditions),
    }
    basis, (rows, r) = next(iter(found.items()))
    if rows["r"].notna().any():
        tables["comparisons"], tables["consistency"] = compare(rows, r), consistency(rows)
        tables["ranking"] = correlating.rank(bases.get(basis, raw), basis)
    return tables


def _fitted_means(given: Given, conditions: Conditions, raw: Draws) -> Draws:
    # Imported here: most studies have no surface, and xarray is slow to load.
    from causalcog.ratings.surface.posterior import Surfaces
    from causalcog.stats.stan.draws import load_posterior

    repeats = given.settings["repeated_measures"]
    fitted = Surfaces(
        load_posterior(given.posterior), given["clean"], given.design, repeats, given.rng()
    )
    cell = np.empty(len(conditions), dtype=int)
    cell[conditions.of_trial] = fitted.grid.of_trial
    return {name: fitted.means[:, r, cell] + 0 * raw[name][0] for r, name in enumerate(raw)}


def _main(given: Given) -> pd.DataFrame:
    return select(given["correlations"], basis=given["correlations"]["basis"].iloc[0])


def findings(given: Given) -> Findings:
    rows = _main(given).dropna(subset="r")
    rows = rows[rows["measure"] == rows["response"].map(MAIN_MEASURE)]
    enough = rows[rows["n_cells"] >= ENOUGH_CONDITIONS]
    if enough.empty:
        yield (
            f"With under {ENOUGH_CONDITIONS} conditions in a structure, a correlation says "
            f"little, and none is a finding."
        )
    for response in enough["response"].unique():
        for structure, own in select(enough, response=response).groupby("structure"):
            yield Headline(rank=70, text=_leader(own, given["comparisons"], structure, response))
    if "vignette" in given["clean"] and len(enough):
        yield "These intervals are for the vignettes that were used."


def _leader(rows: pd.DataFrame, comparisons: pd.DataFrame, structure: str, response: str) -> str:
    top = rows[rows["r"] >= rows["r"].max() - 1e-6]
    first, names = top.iloc[0], listed(top["model"].map(label))
    r = f"r = {PLAIN.value(first, 'r')} over {first['n_cells']} conditions"
    where = f"In the {structure.replace('_', ' ')} structure,"
    if not first["low95"] > 0:
        return (
            f"{where} no theory's correlation with {response} is clearly above zero; the "
            f"highest is {r}, for {names}."
        )
    pairs = select(comparisons, structure=structure, response=response, measure=first["measure"])
    unclear = pairs[(pairs["low95"] <= 0) & (pairs["high95"] >= 0)]
    close = {
        *unclear.loc[unclear["model"] == first["model"], "other"],
        *unclear.loc[unclear["other"] == first["model"], "model"],
    }
    if rivals := [label(one) for one in rows["model"] if one in close - set(top["model"])]:
        return (
            f"{where} {response} correlates with {names} at {r}, with no clear lead over "
            f"{listed(rivals, 'or')}."
        )
    return f"{where} {response} correlates most closely with {names}: {r}."


def methods(given: Given) -> str:
    raw = (
        f"raw condition means, with intervals from {given.settings['resamples']:,} "
        f"resamples of participants"
    )
    fitted = "the mean ratings of every posterior draw, and with the " * bool(given.posterior)
    return f"Within each structure, we correlated predictions with {fitted or 'the '}{raw}."


def figures(given: Given) -> Iterator[Captioned]:
    rows, bands = _main(given), "Thick bars are 66% intervals, and thin bars 95%."
    if rows["r"].isna().all() or rows["n_cells"].max() < ENOUGH_CONDITIONS:
        return
    main = {label(name): MAIN_MEASURE[name] for name in rows["response"].unique()}
    if confidence := "Confidence" in main:
        bands += " Confidence is predicted by the standard deviation of causal strength."
    if fitted := rows["basis"].iloc[0] == "posterior":
        caption = f"How closely each theory follows the fitted mean ratings. {bands}"
        yield Captioned("correlations", correlation_figure(rows, main), caption)
    raw = correlation_figure(
        select(given["correlations"], basis="cell_means"), main, given["noise_ceiling"]
    )
    caption = (
        f"Correlations with the raw condition means. {bands} Dashed lines are noise ceilings: the "
        "correlation that a perfect theory could expect."
    )
    yield Captioned("correlations_cell_means" if fitted else "correlations", raw, caption)
    if confidence:
        titles = {f"Confidence, by {MEASURE_LABELS[one]}": one for one in UNCERTAINTIES}
        caption = "Correlations with confidence under each measure of uncertainty."
        yield Captioned("correlations_by_measure", correlation_figure(rows, titles), caption)
