"""Says which theory correlates most closely with the ratings, and how that was computed."""

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import label
from causalcog.presentation.prose import PLAIN, number
from causalcog.study.columns import MAIN_MEASURE
from causalcog.tables import select

TITLE = "Correlations with the theories"
TABLES = {
    "correlations": "Every correlation",
    "ranking": "Correlations over all structures together",
    "comparisons": "Each pair of theories: the difference in r, and P(the first is higher)",
    "noise_ceiling": "Noise ceilings of the correlations with raw means",
}
ENOUGH_CONDITIONS = 8  # for a correlation to be a finding


def main_correlations(inputs: Inputs) -> pd.DataFrame:
    """Return the correlations with the fitted means if there are any, or else with the raw
    means."""
    return select(inputs["correlations"], basis=inputs["correlations"]["basis"].iloc[0])


def findings(inputs: Inputs) -> Findings:
    """Yield a headline for each response and structure that has enough conditions."""
    rows = main_correlations(inputs).dropna(subset="r")
    rows = rows[rows["measure"] == rows["response"].map(MAIN_MEASURE)]
    enough = rows[rows["n_cells"] >= ENOUGH_CONDITIONS]
    if enough.empty:
        yield (
            f"With under {ENOUGH_CONDITIONS} conditions in a structure, a correlation says little, "
            "and none is a finding."
        )
    for response in enough["response"].unique():
        for structure, own in select(enough, response=response).groupby("structure"):
            leader = _leader(own, inputs["comparisons"], structure, response)
            top = own.loc[own["r"].idxmax()]
            yield Headline(Place.CORRELATIONS, f"{leader} {_basis(inputs, top)}")
    if "vignette" in inputs["clean"] and len(enough):
        yield "These intervals are for the vignettes that were used."


def _basis(inputs: Inputs, row: pd.Series) -> str:
    """Say which means a correlation is with, and give the raw one beside its noise ceiling."""
    where = row[["structure", "response"]].to_dict()
    ceiling = select(inputs["noise_ceiling"], **where)["ceiling"].iloc[0]
    noise = f", where noise allows about {number(ceiling)}" * bool(ceiling > 0)
    if row["basis"] != "posterior":
        return f"That is with the observed means{noise}."
    raw = select(inputs["correlations"], basis="cell_means", **where, measure=row["measure"])
    own, top = select(raw, model=row["model"]).iloc[0], raw.nlargest(1, "r").iloc[0]
    rival = f" {label(top['model'])} is then highest, at {PLAIN.value(top, 'r')}."
    return (
        "That is with the smoothed surface. With the observed means it is "
        f"{PLAIN.value(own, 'r')}{noise}.{rival * bool(top['r'] > own['r'] + 0.005)}"
    )


def _leader(rows: pd.DataFrame, comparisons: pd.DataFrame, structure: str, response: str) -> str:
    """Return a sentence on the theory with the highest r, and on any that it does not clearly
    beat."""
    top = rows[rows["r"] >= rows["r"].max() - 1e-6]
    first = top.iloc[0]
    names = listed(top["model"].map(label))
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


def methods(inputs: Inputs) -> str:
    """Return the sentence of Methods on the correlations."""
    fitted = "the mean ratings of every posterior draw, and with " if inputs.posterior else ""
    return (
        f"Within each structure, we correlated predictions with {fitted}the raw condition means, "
        f"with intervals from {inputs.settings['resamples']:,} resamples of participants."
    )
