"""What a learning study's report says, in sentences made from its tables."""

from collections.abc import Iterator

import pandas as pd

from causalcog.prose import excludes_zero, listed, percent, points, with_interval
from causalcog.study.columns import ONE_CONDITION
from causalcog.study.schema import LearningStudy
from causalcog.tables import Tables, select

TABLES = {
    "accuracy": "Accuracy by condition and type of device",
    "final_accuracy": "Accuracy on the last trial of a set",
    "contrasts": "Contrasts between conditions, in logits",
    "curves": "Fitted learning curves",
    "switches": "Switches to and from the correct edge",
    "switch_differences": "Differences in switching between conditions",
    "evidence": "Explanations alone against both kinds of evidence",
    "evidence_recovery": "How simulated people are classed",
    "named_edge": "The named edge after a negative explanation",
    "third_node": "The third node after a negative explanation",
    "information_by_trial": "Expected information gain of chosen, best and random tests",
    "asymptotes": "Limits of accuracy without interventions",
    "parameters": "Parameters, and the prior probability of so extreme a value",
}


def _within(condition: str) -> str:
    return "" if condition == ONE_CONDITION else f" in “{condition}”"


def findings(tables: Tables) -> Iterator[str]:
    overall = select(tables["accuracy"], device="all").set_index(["source", "condition"])
    conditions = [one for one in tables["design"]["condition"] if ("people", one) in overall.index]
    people = listed(f"{percent(overall.loc['people', one])}{_within(one)}" for one in conditions)
    model = listed(f"{overall.loc[('model', one), 'share']:.1%}" for one in conditions)
    yield (
        f"People got an edge right {people}. The ideal learner, on the same trials, would get "
        f"{model}. Chance is 33.3%."
    )
    writers = {
        "contrasts": _contrasts,
        "curves": _curves,
        "evidence": _evidence,
        "switch_differences": _switches,
        "named_edge_differences": _named_edge,
        "third_node_differences": _third_node,
        "information_by_trial": _information,
    }
    for name, write in writers.items():
        if len(tables[name]):
            yield from write(tables[name])


def _contrasts(contrasts: pd.DataFrame) -> Iterator[str]:
    rows = select(contrasts, source="people", device="all").dropna(subset="estimate")
    for differs, group in rows.groupby(excludes_zero(rows), sort=False):
        parts = (
            f"“{row['condition']}” minus “{row['other']}” is "
            f"{with_interval(row, 'estimate', unit=' logits')}"
            for _, row in group.iterrows()
        )
        lead = "Accuracy differs" if differs else "The data show no difference in accuracy"
        yield f"{lead}: {'; '.join(parts)}."


def _curves(curves: pd.DataFrame) -> Iterator[str]:
    last = curves.iloc[1:].groupby("condition").tail(1)
    ends = (
        f"{percent(row, 'accuracy')} by trial {row['trial']}{_within(row['condition'])}"
        for _, row in last.iterrows()
    )
    yield (
        f"The fitted curves extend back to {percent(curves.iloc[0], 'accuracy')} before the first "
        f"trial, and reach {listed(ends)}."
    )


def _evidence(evidence: pd.DataFrame) -> Iterator[str]:
    shared, own = (select(evidence, method=one).iloc[0] for one in ("shared_lapse", "own_lapse"))
    tied = shared["participants"] - shared["favours_explanations"] - shared["favours_both"]
    ties = f" The two learners fit the other {tied} equally." if tied else ""
    yield (
        f"Of {shared['participants']} people who saw both kinds of evidence, "
        f"{shared['favours_explanations']} are better described by a learner who uses the "
        f"explanations alone, and {shared['favours_both']} by one who uses both.{ties} With a "
        f"lapse rate for each person, in place of a shared one, the counts are "
        f"{own['favours_explanations']} and {own['favours_both']}."
    )


def _switches(differences: pd.DataFrame) -> Iterator[str]:
    subjects = {
        "correct_to_incorrect": "Leaving a correct edge",
        "incorrect_to_correct": "Finding the correct edge",
    }
    denominators = {"all": "all responses", "could_switch": "those that could switch"}
    for switch, subject in subjects.items():
        sentences = []
        for among, words in denominators.items():
            rows = select(differences, switch=switch, among=among)
            parts = [
                f"“{row['condition']}” minus “{row['other']}” is {points(row)}"
                for _, row in rows[excludes_zero(rows)].iterrows()
            ]
            found = listed(parts) if parts else "the conditions show no difference"
            sentences.append(f"As a share of {words}, {found}.")
        yield f"{subject}. {' '.join(sentences)}"


def _named_edge(differences: pd.DataFrame) -> Iterator[str]:
    rows = select(differences, source="people", answer="reverse")
    if parts := [f"{points(row)}{_within(row['condition'])}" for _, row in rows.iterrows()]:
        yield (
            "Told that X did not cause Y, people may draw Y → X. How often they do when both were "
            f"active, minus how often when neither was, is {listed(parts)}."
        )


def _third_node(differences: pd.DataFrame) -> Iterator[str]:
    people, model = (
        select(differences, source=one, answer="z_to_y").iloc[0] for one in ("people", "model")
    )
    yield (
        "Told that X did not cause Y, people's preference for Z → Y over Y → Z, with Z a third "
        f"node, is {points(people)}. The ideal learner's is {points(model)}."
    )


def _information(gains: pd.DataFrame) -> Iterator[str]:
    totals = gains.eval("bits = bits * n").groupby("test")[["bits", "n"]].sum()
    bits = totals["bits"] / totals["n"]
    yield (
        f"Where people intervened, their tests were expected to teach {bits['chosen']:.2f} bits "
        f"each, against {bits['best']:.2f} for the best test and {bits['random']:.2f} for a "
        "random one."
    )


def fit_checks(study: LearningStudy, tables: Tables) -> Iterator[str]:
    if len(checks := tables["curve_checks"]):
        worst = 100 * (checks["observed"] - checks["expected"]).abs().max()
        verdict = "misfit" if checks["misfit"].any() else "match the data"
        yield (
            f"The curves, which are straight lines in logits, {verdict}: "
            f"{checks['outside'].sum()} of {len(checks)} observed accuracies lie outside their "
            f"95% predictive interval, and the largest gap is {worst:.1f} points."
        )


def methods(study: LearningStudy, tables: Tables, resamples: int) -> str:
    priors = study.priors
    text = (
        "An exact Bayesian learner, with a uniform prior over all acyclic devices and the true "
        "activation probabilities, was replayed through each participant's own trials. We report "
        "its expected accuracy after the same trials that the participant had seen. Intervals for "
        f"shares are 95% percentile intervals from {resamples:,} resamples of participants. "
    )
    if len(tables["contrasts"]):
        text += (
            "Conditions were compared by logistic regression with a random intercept for each "
            "participant (Laplace approximation, unadjusted Wald tests). "
        )
    if len(tables["evidence"]):
        text += (
            "Sources of evidence were compared by the likelihood of each edge response, with a "
            "fitted lapse rate. "
        )
    if len(tables["curves"]):
        text += (
            "Learning curves were a Bayesian logistic regression with one intercept, a slope over "
            "trials for each condition and a random intercept for each participant, with priors "
            f"Normal(0, {priors.intercept_sd:g}), Normal(0, {priors.slope_sd:g}) and "
            f"HalfNormal({priors.participant_sd:g}) on the random intercepts' SD."
        )
    return text.strip()
