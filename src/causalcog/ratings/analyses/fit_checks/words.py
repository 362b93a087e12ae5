"""Says whether the Gaussian process converged, and where it misfits the data."""

from causalcog.analyses.inputs import Inputs
from causalcog.presentation.findings import Caution, Findings
from causalcog.report import stan_words
from causalcog.tables import select

TITLE = "Checks of the Gaussian process"
TABLES = {
    "diagnostics": "Convergence",
    "predictive_checks": "Posterior predictive checks",
    "parameters": "Parameters, and the prior probability of so extreme a value",
    "repeats": "Repeated ratings within a cell",
}

# The words for each predictive check that fails.
FAULTS = {
    "share_at_0": "{observed:.1%} of ratings are at the bottom, where it expects {expected:.1%}",
    "share_at_1": "{observed:.1%} of ratings are at the top, where it expects {expected:.1%}",
    "misplaced": (
        "{observed:.0%} of ratings lie elsewhere on the scale than it expects, "
        "where chance would misplace {expected:.0%}"
    ),
    "cell_error": (
        "cell means miss it by {observed:.1%} of the scale, where noise would give {expected:.1%}"
    ),
}


def findings(inputs: Inputs) -> Findings:
    """Yield sentences on convergence, conflicts with the priors, misfit and repeated ratings."""
    yield stan_words.convergence(inputs)
    yield from stan_words.prior_conflicts(inputs)
    for values in inputs["rating_values"].itertuples():
        checks = select(inputs["predictive_checks"], response=values.response, misfit=True)
        if checks.empty:
            yield f"The model matches the distribution and the cell means of {values.response}."
            continue
        faults = "; ".join(FAULTS[row["check"]].format(**row) for _, row in checks.iterrows())
        text = f"The model misfits {values.response}: {faults}."
        response = inputs.design.responses[values.response]
        if response.traits.continuous and values.share_at_midpoint > 0.05:
            text += (
                f" {values.share_at_midpoint:.0%} of ratings sit at the midpoint, a spike that "
                "ordered beta cannot produce."
            )
        yield text
        yield Caution(words="the Gaussian process misfits in places")
    for row in inputs["repeats"].query("design_effect > 1.1").itertuples():
        allowance = (
            "The intervals allow for it."
            if inputs.settings["repeated_measures"] == "weight"
            else "The study file asks to ignore it, so intervals are too narrow."
        )
        yield (
            f"People gave about {row.ratings_per_person_and_cell:.1f} {row.response} ratings in "
            f"one cell, with an intraclass correlation of {row.icc:.2f}: a design effect of "
            f"{row.design_effect:.1f}. {allowance}"
        )


def methods(inputs: Inputs) -> str:
    """Return what Methods says of the sampling."""
    return stan_words.sampling(inputs)
