"""What a collection computes for one of its studies."""

from collections.abc import Sequence

import pandas as pd

from causalcog.analyses.effects import tables as effects
from causalcog.analyses.inputs import Inputs, Results
from causalcog.analyses.questions import tables as own_questions
from causalcog.analyses.questions.words import sentences
from causalcog.analyses.running import Outcomes, run_analyses
from causalcog.data.spelling import value_key
from causalcog.errors import UserError
from causalcog.learning.learners.comparison import fits_for
from causalcog.ratings.analyses.theories import tables as theories
from causalcog.ratings.analyses.theory_effects import tables as theory_effects
from causalcog.study.design import Design
from causalcog.study.questions import Question, terms_of
from causalcog.study.schema import Study


def _in_common_order(question: Question, design: Design) -> Question:
    """Sort each pair of levels or of options, so that every study takes the same contrast."""
    factors = (name for name, power in terms_of(question.effect) if not power)
    pairs = {
        name: sorted(map(str, levels), key=value_key)
        for name in factors
        if len(levels := design.factors.get(name, ())) == 2 and not question.weights
    }
    response = question.response or next(iter(design.responses))
    if response in design.responses and len(options := design.responses[response].options) == 2:
        response = f"{response} {min(options, key=value_key)}"
    return question.model_copy(update={"where": pairs | question.where, "response": response})


def answer_of(question: Question, inputs: Inputs) -> dict:
    """Return a study's row for one of the collection's questions, or why it has no answer."""
    asked, design = [_in_common_order(question, inputs.design)], inputs.design
    try:
        fits = inputs["learners_by_participant"]
        tables = own_questions.answer_questions(asked, inputs["clean"], design, fits)
    except UserError as error:
        return {"why_not": str(error).partition("Question 1: ")[2]}
    said = next(sentences(asked, design, tables))
    unit = said.per().strip() if said.powers else ""
    about = {"of": question.of, "adjust_for": ", ".join(question.adjust_for), "unit": unit}
    return said.row.to_dict() | about | {"answer": str(said), "why_not": ""}


def with_fits(study: Study, cleaned: Inputs, questions: Sequence[Question]) -> Inputs:
    """Return a study's trials and settings, with the fits of any learners that questions name."""
    with_all = study.model_copy(update={"questions": [*study.questions, *questions]})
    fits = fits_for(with_all, cleaned["clean"])
    tables = {"clean": cleaned["clean"], "learners_by_participant": fits}
    return Inputs(cleaned.design, tables, dict(study) | {"seed": cleaned.settings.get("seed")})


def score_study(
    study: Study, cleaned: Inputs, questions: Sequence[Question]
) -> tuple[Results, Outcomes]:
    """Run a study's analyses that need no Stan, and ask it the collection's `questions`.

    Their answers are the table `asked`. The others are what the study's own run would give.
    """
    inputs = with_fits(study, cleaned, questions)
    analyses = [effects, *[own_questions] * bool(study.questions)]
    analyses += [theories, theory_effects] * (study.kind == "ratings")
    try:
        results, outcomes = run_analyses(analyses, inputs)
    except UserError as error:
        raise UserError(f"In the study {study.name}: {error}") from None
    rows = [answer_of(one, inputs) | {"question": n} for n, one in enumerate(questions, 1)]
    return results | {"asked": pd.DataFrame(rows)}, outcomes
