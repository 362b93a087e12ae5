"""Says how ratings change with each probability, and how the Gaussian process was specified."""

import pandas as pd

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.showing import on_own_scales
from causalcog.grammar import listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import capitalised, term
from causalcog.presentation.prose import Scale
from causalcog.study.design import Design

TITLE = "Ratings across probabilities"
TABLES = {"trends": "The straight-line change from the lowest probability to the highest"}


def shown(inputs: Inputs, name: str) -> pd.DataFrame:
    """Return one of `TABLES` as the report shows it."""
    return on_own_scales(inputs[name], inputs.design)


def _trend(trend: pd.Series, scale: Scale) -> str:
    """Return the words for a row of `trends`."""
    direction = "rises" if trend["change"] > 0 else "falls"
    verb = direction if trend["clear"] else "shows no clear trend"
    seems_clear = not trend["clear"] and trend["low95"] * trend["high95"] > 0
    why = " (which does not pass the joint test of all trends)" * bool(seems_clear)
    return (
        f"{verb} with {term(trend['along'])}, changing by {scale.difference(trend, 'change')}{why}"
    )


def _where(design: Design, surface: str) -> str:
    """Return the words that open a sentence on one surface, or "" if it is the only one."""
    if surface == "all":
        return ""
    if set(design.conditions) - set(design.axes) == {"structure"}:
        return f"in the {surface.replace('_', ' ')} structure, "
    return f"for {surface}, "


def findings(inputs: Inputs) -> Findings:
    """Yield a headline on the trends of each response in each surface."""
    groups = inputs["trends"].groupby(["response", "surface"], sort=False)
    for number, ((response, surface), rows) in enumerate(groups):
        scale = Scale.of(inputs.design.ratings[response])
        trends = ", and ".join(_trend(row, scale) for _, row in rows.iterrows())
        text = "Exploratory: " + capitalised(
            f"{_where(inputs.design, surface)}{response} {trends}."
        )
        yield Headline(Place.TRENDS if number < 2 else Place.FURTHER_TRENDS, text)
    if len(inputs["trends"]):
        yield (
            "A change is from the lowest probability to the highest, along a straight line "
            "through the fitted means. It is clear only if it passes a joint test of them all."
        )


def methods(inputs: Inputs) -> str:
    """Return the sentences of Methods on the model, its priors and repeated ratings."""
    priors, responses = inputs.settings["priors"], inputs.design.ratings
    likelihoods = listed(
        f"{'an ordered beta' if one.traits.continuous else 'a cumulative logit'} "
        f"likelihood for {name}"
        for name, one in responses.items()
    )
    slider = any(one.traits.continuous for one in responses.values())
    steps = any(one.points > 2 for one in responses.values())
    # Each prior's words, and whether this study's model has that prior.
    applies = {
        f"InvGamma({priors.rho_shape:g}, {priors.rho_scale:g}) on length-scales": True,
        f"HalfNormal({priors.alpha_sd:g}) on marginal SDs": True,
        f"LKJ({priors.omega_eta:g}) on the responses' correlation": len(responses) > 1,
        f"HalfNormal({priors.step_sd:g}) on the steps between ordinal cutpoints": steps,
        f"Normal({priors.low_mean:g}, {priors.low_sd:g}) on ordered beta's lower cutpoint": slider,
        (
            f"the positive parts of Normal({priors.gap_mean:g}, {priors.gap_sd:g}) on the gap to "
            f"its upper one and of Normal({priors.phi_mean:g}, {priors.phi_sd:g}) on its precision"
        ): slider,
    }
    text = (
        f"We fitted latent Gaussian processes over {listed(map(term, inputs.design.axes))} "
        f"(squared-exponential kernel), with {likelihoods}. "
        f"Priors were {listed(filter(applies.get, applies))}. Intervals are of highest density. "
    )
    if inputs.settings["repeated_measures"] == "ignore":
        return f"{text}Ratings were treated as independent."
    if inputs["clean"]["participant"].duplicated().any():
        text += (
            "Each cell's likelihood was weighted by the inverse of its design effect, and the "
            "posterior was widened to the covariance of the whole surface clustered by "
            "participant. "
        )
    return (
        f"{text}Slopes count as clear only if some slope or trend passes a simultaneous 95% test."
    )
