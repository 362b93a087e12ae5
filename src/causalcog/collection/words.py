"""Words a collection's pooled answers, and how each theory does over its studies."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from causalcog.analyses.model.showing import negated
from causalcog.grammar import listed
from causalcog.presentation.labels import label, term
from causalcog.presentation.prose import Scale, number, p_value
from causalcog.stats.intervals import ALPHA
from causalcog.study.columns import REFERENCES
from causalcog.study.questions import terms_of
from causalcog.tables import Tables, select

POWERS = ("{}", "{}", "the square of {}", "the cube of {}")
MAIN_RESPONSES = ["judgment", "choice", "confidence"]  # a study is counted on the first that it has
VERDICTS = {
    "best": "best in {}",
    "alone": "the only one scored in {}",
    "tied": "tied for best in {}",
    "worse": "worse than the best in {}",
    "no_evidence": "without evidence, like the rest, in {}",
    "": "not scored in {}",
}
METHODS = (
    "Each study was analysed alone, with its own settings, as its own report describes. A pooled "
    "estimate weights each study by the inverse of its variance, with responses on a scale from 0 "
    "to 1, and Welch's test asks whether the studies differ. Each theory was fitted afresh to each "
    "study, and scored on held-out participants. Scores were not added over studies, since the "
    "largest would decide."
)


def _studies(count: int) -> str:
    return f"{count} {'study' if count == 1 else 'studies'}"


def _subject(row: pd.Series | dict) -> str:
    return "the spread of " * (row.get("of") == "spread") + term(row["response"])


def _details(row: pd.Series | dict) -> str:
    """Return, in brackets, what a row of answers compares and under which conditions."""
    details = [
        row["contrast"],
        row["where"] and f"where {row['where']}",
        row.get("adjust_for") and f"with {term(row['adjust_for'])} held constant",
        row.get("note"),
        row.get("unit"),
    ]
    return f" ({', '.join(filter(None, details))})" * any(details)


def contrast_of(row: pd.Series | dict) -> str:
    """Say which effect a row of answers estimates."""
    names = [POWERS[power].format(term(name)) for name, power in terms_of(row["effect"])]
    kind = "interaction" if names[1:] else "effect" if row["contrast"] else "slope"
    return f"the {kind} of {listed(names)} in {_subject(row)}{_details(row)}"


def higher_level_first(mean: pd.Series, answers: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """Turn a pooled difference of two levels so that it is positive, and each study's with it.

    The mean gains the levels `highest` and `lowest`. Any other contrast is left as it is.
    """
    study = answers.iloc[answers["estimate"].abs().argmax()]  # whose two levels cannot be tied
    if pd.isna(study["highest"]) or mean["contrast"].startswith(("+", "-")):
        return mean, answers
    agrees = (study["estimate"] < 0) == (mean["estimate"] < 0)
    high, low = study[["highest", "lowest"] if agrees else ["lowest", "highest"]]
    named = pd.DataFrame([mean]).assign(highest=high, lowest=low, contrast=f"{high} minus {low}")
    if mean["estimate"] < 0:
        named, answers = negated(named), negated(answers)
    return named.iloc[0], answers


def _pooled_answer(mean: pd.Series, answers: pd.DataFrame) -> str:
    mean, answers = higher_level_first(mean, answers)
    side = "above" if mean["estimate"] > 0 else "below"
    verdict = f"is {side} zero" if mean["p"] < ALPHA else "is not clearly different from zero"
    claim = f"{contrast_of(mean)} {verdict} on average:"
    if mean["p"] < ALPHA and "highest" in mean:
        levels = f"{term(mean['effect'])} is {mean['highest']} than where it is {mean['lowest']}"
        claim = f"{_subject(mean)}{_details({**mean, 'contrast': ''})} is higher where {levels},"
        claim += " on average by"
    scale = Scale(digits=max(3, 1 - math.floor(math.log10(4 * mean["se"]))))
    ends = answers.sort_values("estimate").iloc[[0, -1]].itertuples()
    low, high = (f"{number(one.estimate, scale.digits)} in {one.study}" for one in ends)
    differ = "differ" if mean["p_differ"] < ALPHA else "do not clearly differ"
    return (
        f"Over {mean['studies']} studies, {claim} "
        f"{scale.value(mean, 'estimate')} on a scale from 0 to 1 ({p_value(mean['p'])}). The "
        f"studies {differ} ({p_value(mean['p_differ'])}), running from {low} to {high}. That mean "
        "is of these studies, and not of all that might be run."
    )


def question_findings(tables: Tables) -> Iterator[tuple[str, str]]:
    """Yield each of the collection's questions, and its answer."""
    for key, answers in tables["questions"].groupby("question") if len(tables["questions"]) else ():
        pooled, apart = answers[answers["pooled"]], answers[~answers["pooled"]]
        if len(pooled):
            text = _pooled_answer(select(tables["pooled"], question=key).iloc[0], pooled)
            if len(apart):
                text += f" It leaves out a different contrast, in {listed(apart['study'])}."
        else:
            text = "The studies share no single contrast to pool. " * (len(answers) > 1)
            text += " ".join(f"In {one.study}: {one.answer}" for one in answers.itertuples())
        if len(others := select(tables["not_asked"], question=key)):
            text += f" It could not be asked of {listed(others['study'], 'or')}."
        yield answers["ask"].iloc[0], text


def standings(tables: Tables, own: Sequence[str]) -> pd.DataFrame:
    """Return each study's rows of the scoreboard for its main response, without the references.

    `model` is a category, with the user's `own` theories first and then the most successful.
    """
    rows = tables["scoreboard"]
    rows = rows[rows["response"].isin(MAIN_RESPONSES) & ~rows["model"].isin(REFERENCES)]
    place = rows["response"].map(MAIN_RESPONSES.index)
    rows = rows[place == place.groupby(rows["study"]).transform("min")]
    has_rival = rows.groupby("study")["elpd"].transform("count") > 1
    rows = rows.assign(
        verdict=rows["verdict"].mask(~has_rival & rows["verdict"].eq("best"), "alone")
    )
    points = rows["verdict"].map({"best": 1.01, "tied": 1}).groupby(rows["model"], sort=False).sum()
    order = sorted(points.index, key=lambda name: (name not in own, -points[name]))
    return rows.astype({"model": pd.CategoricalDtype(order)})


def clear_effects(tables: Tables) -> pd.DataFrame:
    """Return the rows of `theory_effects` whose effect is clear in people."""
    rows = tables["theory_effects"].reindex(columns=["verdict"]).fillna("")
    return tables["theory_effects"][rows["verdict"] != ""]


def theory_findings(tables: Tables, own: Sequence[str]) -> Iterator[str]:
    """Yield a sentence for each theory, and then one for each study that has no theories."""
    effects = clear_effects(tables)
    for model, rows in standings(tables, own).groupby("model") if len(tables["scoreboard"]) else ():
        counts = rows["verdict"].value_counts()
        places = listed(words.format(counts[n]) for n, words in VERDICTS.items() if n in counts)
        text = f"Of {_studies(len(rows))}, {label(model)} is {places}."
        if tested := rows["p_misfit"].count():
            text += f" It misfits in {(rows['p_misfit'] < ALPHA).sum()} of {tested}."
        if len(effects) and len(verdicts := select(effects, model=model)["verdict"]):
            text += f" It gets {verdicts.eq('gets').sum()} of {len(verdicts)} clear effects."
        yield text
    if own or len(tables["scoreboard"]):
        for one in tables["studies"].query("why_not_scored != ''").itertuples():
            yield f"Counterfactual theories were not scored on {one.study}. {one.why_not_scored}"
