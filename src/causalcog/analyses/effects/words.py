"""Words the section "Means and effects" from its tables."""

import pandas as pd

from causalcog.analyses.answers import response_of
from causalcog.analyses.effects import sentences
from causalcog.analyses.inputs import Inputs
from causalcog.presentation.findings import Findings

TITLE = "Means and effects"
TABLES = {
    "means": "Means, on a scale from 0 to 1",
    "effects": "Main effects and interactions",
    "simple_effects": "Simple effects under each interaction",
    "vignette_means": "Means in each vignette",
}


def findings(inputs: Inputs) -> Findings:
    return sentences.findings(inputs)


def methods(inputs: Inputs) -> str:
    shares = any(response_of(inputs.design, name).step == 1 for name in inputs["means"]["response"])
    text = (
        "Means are of the raw answers. Their errors are clustered by participant (CR2, with "
        f"Satterthwaite's degrees of "
        f"freedom){', and shares have continuity-corrected Wilson intervals' * shares}."
    )
    if len(effects := inputs["effects"]):
        text += " Effects are contrasts among the unweighted means of the conditions."
        if (effects["df"] > 1).any():
            text += " Those with several degrees of freedom have Pustejovsky and Tipton's HTZ test"
            few = (effects["df"].dropna() % 1 != 0).any()
            text += (
                " or, where participants were too few for it, an ANOVA-type test." if few else "."
            )
        if effects.get("p_across_vignettes", pd.Series()).notna().any():
            text += " A second test also clusters by vignette, in the manner of Clark's min F'."
    return text
