"""Draws the figures of the section "Means and effects"."""

from collections.abc import Iterator

from causalcog.analyses.answers import answers_of
from causalcog.analyses.effects.means_figure import means_figure
from causalcog.analyses.inputs import Inputs
from causalcog.presentation.plotting import Captioned

MAX_VIGNETTE_PANELS = 12


def figures(inputs: Inputs) -> Iterator[Captioned]:
    factors = inputs.design.factors
    if not factors and (inputs.design.kind == "learning" or inputs.design.axes):
        return
    answers = list(answers_of(inputs["clean"], inputs.design, tested_only=True))
    if factors and list(inputs.design.responses) == ["choice"]:  # the clearest option leads
        least = inputs["effects"].groupby("response")["p"].min().fillna(1)
        answers.sort(key=lambda answer: least[answer[0]])
    for number, (response, rows) in enumerate(answers):
        suffix = f"_{number + 1}" if response.startswith("choice") else f"_{response}"
        means = inputs["means"].query("response == @response")
        yield means_figure(
            "means" + suffix * bool(number), inputs.design, response, factors, means, rows
        )
        if len(by_vignette := inputs["vignette_means"]) and not number:
            vignettes = list(by_vignette["vignette"].unique())
            if (
                factors
                and len(vignettes) <= MAX_VIGNETTE_PANELS
                and len(means) <= 12
                and len(factors) < 3
            ):
                own = by_vignette.query("response == @response")
                yield means_figure(
                    "vignettes",
                    inputs.design,
                    response,
                    {"vignette": vignettes} | factors,
                    own,
                    None,
                )
