"""Says which learner describes the most people, and which learners were not fitted."""

import numpy as np
import pandas as pd
from scipy.special import bdtr

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import counted
from causalcog.learning.trials import has_unknown_parameters
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import label

TITLE = "Which learner describes each person"
TABLES = {
    "learners": "Each learner, summed over people",
    "learners_by_condition": "The share of people whom each describes best",
    "learner_parameters": "Their parameters",
}
IN_PERCENT = ["learners_by_condition"]
TASKS = {"judgment": "judgments", "test": "choices of test"}
USE_ONE_TRIAL = ("win_stay_lose_sample", "neuraths_ship", "forgetful_conservative")
ENOUGH_TRIALS = 8  # with fewer, BIC charges under 2 for a parameter, which chance alone repays


def _winner_sentence(learners: pd.DataFrame, what: str) -> str:
    """Say which learner describes the most people, how clearly, and which has the least BIC."""
    rows = learners.sort_values("best_for", ascending=False, kind="stable")
    winner, most, total = rows.iloc[0][["model", "best_for", "participants"]]
    people = counted(total, "participant")
    text = f"{label(winner)} best describes the {what} of {_people(most)} of {people}"
    if second := rows["best_for"].iloc[1]:
        # The sign test, among those whom either describes.
        clear = 2 * bdtr(round(second), round(most + second), 0.5) < 0.05
        tied = rows["model"][1:][np.isclose(rows["best_for"][1:], second)]
        runner_up = label(tied.iloc[0]) if len(tied) == 1 else f"each of {len(tied)} others"
        text += f", {'clearly' if clear else 'which is not clearly'} more than the "
        text += f"{_people(second)} for {runner_up}"
    least, following = learners.nsmallest(2, "bic").itertuples()
    return (
        f"{text}. Summed over people, BIC is least for {label(least.model)}, by "
        f"{following.bic - least.bic:,.0f}."
    )


def findings(inputs: Inputs) -> Findings:
    """Yield the best learner for each task, unless trials are too few, and then the caveats."""
    scored = inputs["learners_by_participant"].groupby("task")["trials"].median()
    for task, rows in inputs["learners"].groupby("task"):
        if len(rows) == 1:
            yield f"Only one learner was fitted to people's {TASKS[task]}, so none is named."
        elif scored[task] < ENOUGH_TRIALS:
            yield (
                f"People's {TASKS[task]} are too few to tell learners apart: the median person "
                f"has {scored[task]:g} that could be scored."
            )
        else:
            yield Headline(Place.LEARNERS, _winner_sentence(rows, TASKS[task]))
    yield (
        "These counts understate a true learner's share, since other learners mimic it. Run the "
        "target `recovery` to see by how much."
    )
    fixed = inputs["learners"]["model"][inputs["learners"]["model"].isin(USE_ONE_TRIAL)]
    if len(fixed) and has_unknown_parameters(inputs["clean"]):
        yield (
            "These learners weigh each trial by its likelihood averaged over the unknown "
            f"parameters' prior, so they do not learn those: {'; '.join(fixed.map(label))}."
        )
    for why, rows in inputs["learners_left_out"].groupby("reason", sort=False):
        yield f"Not fitted, since {why}: {'; '.join(rows['model'].map(label))}."


def _people(count: float) -> str:
    """Format a count of people. It may be fractional, since learners that tie share a person."""
    return f"{count:.1f}".removesuffix(".0")


def methods(inputs: Inputs) -> str:
    """Return the sentences on how the learners were fitted and compared."""
    return (
        "Bounded learners were fitted to each person by maximum likelihood, and compared by BIC. A "
        "response that was partial or had a loop was not scored, and left the learner's last "
        "answer as it was. The baseline learner only guesses."
    )
