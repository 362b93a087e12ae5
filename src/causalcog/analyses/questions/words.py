"""Words the answer to each of the study's own questions, at its own p."""

from collections.abc import Iterator, Sequence

import pandas as pd

from causalcog.analyses.effects.words import topic
from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.sentences import Sentence
from causalcog.analyses.model.showing import higher_first, on_own_scales
from causalcog.grammar import counted, listed
from causalcog.presentation.findings import Findings, Headline, Place
from causalcog.presentation.labels import term
from causalcog.study.design import Design
from causalcog.study.questions import Question
from causalcog.tables import Tables, select

TITLE = "Your questions"
TABLES = {
    "questions": "Each answer, with Holm's correction over them",
    "question_parts": "Their simple effects and pairs",
}


def sentences(questions: Sequence[Question], design: Design, tables: Tables) -> Iterator[Sentence]:
    """Yield the answer to each question, in their order."""
    for question, (_, row) in zip(questions, tables["questions"].iterrows()):
        parts = select(tables["question_parts"], question=row["question"])
        yield Sentence(design, row, parts, 1, tuple(question.adjust_for), question.of == "spread")


def shown(inputs: Inputs, name: str) -> pd.DataFrame:
    """Return one of `TABLES` as the report shows it."""
    table = higher_first(inputs[name]) if name == "questions" else inputs[name]
    return on_own_scales(table, inputs.design)


def findings(inputs: Inputs) -> Findings:
    """Yield each answer under the user's own words."""
    for sentence in sentences(inputs.settings["questions"], inputs.design, inputs.tables):
        row, whole = sentence.row, not (sentence.row["where"] or sentence.of_spread)
        yield Headline(
            Place.QUESTIONS,
            str(sentence),
            topic(inputs.design, row) if whole else (),
            row["ask"],
            f"question_{row['question']}",
        )


def restated(sentence: Sentence) -> str:
    """Say what a question will test and on whom, without its answer."""
    row = sentence.row
    what = (
        "the interaction of"
        if len(sentence.factors) + len(sentence.powers) > 1
        else "the effect of"
    )
    clauses = [
        f"{what} {sentence.effect} on {sentence.subject}",
        f"as {row['contrast']}" if row["contrast"] else "",
        f"where {row['where']}" if row["where"] else "",
        row["note"],
        "within people" if row["within_people"] else "",
        f"with {listed(map(term, sentence.adjust_for))} held constant"
        if sentence.adjust_for
        else "",
        f"from {counted(row['n'], 'answer')} of {counted(row['participants'], 'participant')}",
    ]
    return f"{row['question']}. {row['ask']}\n   This tests {', '.join(filter(None, clauses))}."


def methods(inputs: Inputs) -> str:
    """Return the sentences of Methods on stated questions."""
    return (
        "Stated questions were each tested at the 5% level. Standardised sizes are in SDs of "
        "participants' means within a condition and, for a slope, for one SD of its covariate."
    )
