"""Words a collection's pooled answers, and how each theory does over its studies."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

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


def contrast_of(row: pd.Series | dict) -> str:
    """Say which effect a row of answers estimates."""
    terms = terms_of(row["effect"])
    names = [POWERS[power].format(term(name)) for name, power in terms]
    kind = "interaction" if names[1:] else "effect" if row["contrast"] else "slope"
    subject = "the spread of " * (row.get("of") == "spread") + term(row["response"])
    details = [
        row["contrast"],
        row["where"] and f"where {row['where']}",
        row.get("adjust_for") and f"with {term(row['adjust_for'])} held constant",
        row.get("note"),
        row.get("unit"),
    ]
    brackets = f" ({', '.join(filter(None, details))})" * any(details)
    return f"the {kind} of {listed(names)} in {subject}{brackets}"


def _pooled_answer(mean: pd.Series, answers: pd.DataFrame) -> str:
    side = "above" if mean["estimate"] > 0 else "below"
    verdict = f"is {side} zero" if mean["p"] < ALPHA else "is not clearly different from zero"
    scale = Scale(digits=max(3, 1 - math.floor(math.log10(4 * mean["se"]))))
    ends = answers.sort_values("estimate").iloc[[0, -1]].itertuples()
    low, high = (f"{number(one.estimate, scale.digits)} in {one.study}" for one in ends)
    differ = "differ" if mean["p_differ"] < ALPHA else "do not clearly differ"
    return (
        f"Over {mean['studies']} studies, {contrast_of(mean)} {verdict} on average: "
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
