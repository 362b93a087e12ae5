"""Each figure's caption, in the order that reports show them."""

from causalcog.labels import MEASURE_LABELS

_CONFIDENCE = (
    "Mean confidence (A) and each model's certainty (B): one minus the {measure} of its causal "
    "strength, scaled from 0 to 1 over all structures. Arrows mark slopes whose 95% interval "
    "excludes zero. Grey cells have no data, or no finite prediction. After Figure {number} of "
    "O'Neill et al."
)
_BANDS = "Points are medians, thick bars 66% and thin bars 95% intervals."


def _confidence(measure: str, number: str) -> dict[str, str]:
    text = _CONFIDENCE.format(measure=MEASURE_LABELS[measure], number=number)
    return {f"confidence_{measure}": text}


CAPTIONS = {
    "correlations": (
        "How closely each model follows the posterior mean ratings. Confidence is predicted by the "
        f"standard deviation of causal strength. {_BANDS} A constant prediction has no "
        "correlation. After Figure 5 of O'Neill et al."
    ),
    "judgment": (
        "Mean causal judgment (A) and each model's prediction (B), on different colour scales. "
        "Arrows point uphill where a slope's 95% interval excludes zero; longer ones are steeper. "
        "Grey cells have no data. After Figure 3 of O'Neill et al."
    ),
    **_confidence("sd", "4"),
    "correlations_cell_means": (
        "Correlations with the raw cell means, which use no Gaussian process. Thick and thin bars "
        "are 66% and 95% intervals from resampling participants. Dashed lines are noise ceilings: "
        "the correlation that a perfect model could expect."
    ),
    "correlations_by_measure": (
        f"Correlations with confidence under each measure of uncertainty. {_BANDS} After Figure "
        "B.4 of O'Neill et al."
    ),
    **_confidence("variance", "B.1"),
    **_confidence("entropy", "B.2"),
    **_confidence("cv", "B.3"),
    "stability": (
        "Each model's correlation with mean judgment, over all structures, by stability."
    ),
    "accuracy_by_device": (
        "Accuracy by type of device. Bars are people's means with 95% intervals, and dots are "
        "individuals. Circles are the ideal learner's expected accuracy. Diamonds are the limits "
        "with endless trials. After Figure 3A of Nam et al."
    ),
    "accuracy_by_trial": (
        "Accuracy after each trial, with 95% intervals from resampling participants. After Figure "
        "3B of Nam et al."
    ),
    "switches": (
        "Responses that left or found the correct edge, with 95% intervals. The left panel mixes "
        "in how often people were right to begin with; the right one does not. After Figure 4 of "
        "Nam et al."
    ),
    "named_edge": (
        "The response for the edge between X and Y after a negative explanation, with 95% "
        "intervals. The remaining responses were X to Y. After Figure 5 of Nam et al."
    ),
    "third_node": (
        "Responses for the edges to a third node Z, after an explanation that denies that X caused "
        "Y, with 95% intervals. Conditions are pooled. After Figure 6 of Nam et al."
    ),
    "evidence": (
        "Left: which learner describes each person better, with a lapse rate fitted for each; "
        "bars above zero favour explanations alone. Right: how simulated people are classed, with "
        "a fitted lapse rate and with a floor on the probabilities in its place."
    ),
    "information": (
        "What the ideal learner would expect to learn from the test that a person chose, from the "
        "best test and from a random one, with 95% intervals."
    ),
    "predictive_checks": (
        "Left: the distribution of ratings, against that of data replicated from the fit. Right: "
        "each cell's observed mean against its fitted mean."
    ),
    "curve_checks": "Observed accuracy against that of data replicated from the fitted curves.",
    "ranks": "Where each chain's draws rank among all draws. Chains that agree give flat lines.",
}
FIT_CHECKS = ("predictive_checks", "curve_checks", "ranks")
