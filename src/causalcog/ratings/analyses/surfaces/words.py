"""Words the section "Ratings across probabilities" from its tables."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import capitalised, term
from causalcog.presentation.prose import Scale, is_clear

TITLE = "Ratings across probabilities"
TABLES = {"trends": "The straight-line change from the lowest probability to the highest"}


def findings(inputs: Inputs) -> Findings:
    groups = inputs["trends"].groupby(["response", "surface"], sort=False)
    for number, ((response, surface), rows) in enumerate(groups):
        scale, parts = Scale.of(inputs.design.responses[response]), []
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
            name for name in inputs.design.conditions if name not in inputs.design.axes
        ] == ["structure"]
        where = (
            ""
            if surface == "all"
            else f"in the {surface.replace('_', ' ')} structure, "
            if by_structure
            else f"for {surface}, "
        )
        text = capitalised(f"{where}{response} {', and '.join(parts)}.")
        yield Headline(Place.TRENDS if number < 2 else Place.FURTHER_TRENDS, text)
    if len(inputs["trends"]):
        yield (
            "A change is from the lowest probability to the highest, along a straight line "
            "through the fitted means."
        )


def methods(inputs: Inputs) -> str:
    priors, responses = inputs.settings["priors"], inputs.design.responses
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
        f"We fitted latent Gaussian processes over {listed(map(term, inputs.design.axes))} "
        f"(squared-exponential kernel), with {likelihoods}. Priors were {listed(stated)}. "
        "Intervals are of highest density. "
    )
    if inputs.settings["repeated_measures"] == "ignore":
        return f"{text}Ratings were treated as independent."
    if inputs["clean"]["participant"].duplicated().any():
        text += (
            "Each cell's likelihood was weighted by the inverse of its design effect, and the "
            "posterior was widened to the covariance of the whole surface "
            "clustered by participant. "
        )
    return (
        f"{text}Slopes count as clear only if some slope or trend passes a simultaneous 95% test."
    )
