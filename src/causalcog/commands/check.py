"""`causalcog check` cleans a study's data without writing anything, and says what it found."""

from pathlib import Path

import pandas as pd

from causalcog.analyses.effects.words import within_and_between
from causalcog.analyses.inputs import Inputs
from causalcog.analyses.model.answering import MAX_PAIRED
from causalcog.analyses.model.queries import is_numeric
from causalcog.analyses.questions.tables import answer_questions
from causalcog.analyses.questions.words import restated, sentences
from causalcog.audit.published import audited_tables
from causalcog.causal.declaration import own_labels
from causalcog.causal.predict import prediction_table
from causalcog.causal.scenario import scenarios
from causalcog.causal.theories import with_own_models
from causalcog.cleaning import clean_study
from causalcog.collection.scoring import answer_of, with_fits
from causalcog.collection.words import contrast_of
from causalcog.data.factors import varies_within
from causalcog.data.screening import Cleaned
from causalcog.errors import UserError
from causalcog.learning.learners.comparison import fits_for, with_own_learners
from causalcog.presentation.labels import level
from causalcog.report.display import for_readers, left_out_table, sample_sentence
from causalcog.study.collection import load_collection
from causalcog.study.load import find_study, is_collection, load_study
from causalcog.study.schema import LearningStudy, RatingsStudy, Study

SECTIONS = {
    "design": "Design",
    "exclusions": "Exclusions, in order",
    "exclusions_by_condition": "Exclusions by condition",
    "demographics": "Participants",
}
MAX_LISTED = 30


def _some(values: list[str]) -> str:
    """Join the first values with commas, and count the rest."""
    return ", ".join(values[:MAX_LISTED]) + f" and {len(values) - MAX_LISTED} more" * (
        len(values) > MAX_LISTED
    )


def _table(title: str, table: pd.DataFrame) -> list[str]:
    return [f"{title}\n{for_readers(table).to_string(index=False)}"] if len(table) else []


def _check_collection(path: Path) -> str:
    """Return a line on each study of a collection, whose data and theories are checked too."""
    collection, studies = load_collection(path)
    own_labels(collection.models)
    lines, answers = [f"{collection.name}: a collection of these studies."], {}
    for study in map(collection.with_models, studies.values()):
        try:
            cleaned = clean_study(study)
            lines.append(_describe(study, cleaned).partition("\n")[0])
        except UserError as error:
            raise UserError(f"{study.name}: {error}") from None
        inputs = with_fits(study, Inputs(cleaned.design, cleaned.tables), collection.questions)
        answers[study.name] = [answer_of(one, inputs) for one in collection.questions]
    for number, (question, *rows) in enumerate(zip(collection.questions, *answers.values()), 1):
        lines.append(f"\n{number}. {question.ask}")
        lines += [
            f"   {name}: {row['why_not'] or contrast_of(row)}" for name, row in zip(answers, rows)
        ]
        if all(row["why_not"] for row in rows):
            raise UserError("\n".join([*lines, f"No study can answer question {number}."]))
    return "\n".join(lines)


def check(given: str) -> str:
    """Return the text that describes a study, given its path or bundled name.

    The user's own theories, learners and published numbers are loaded too, so that faults show.
    """
    if is_collection(path := find_study(given)):
        return _check_collection(path)
    study = load_study(path)
    audited_tables(study)  # which reads the published numbers
    return _describe(study, clean_study(study))


def _describe(study: Study, cleaned: Cleaned) -> str:
    design, tables, trials = cleaned.design, cleaned.tables, cleaned.tables["clean"]
    if isinstance(study, RatingsStudy) and not design.lacks(["theories", "predictions"]):
        one = trials.loc[:0, design.scenario]  # enough to show that the user's own models run
        prediction_table(one, scenarios(one, study.structures), with_own_models(study.models), 0)
        own_labels(study.models)
    if isinstance(study, LearningStudy):
        with_own_learners(study.learners)

    heading = f"{study.name}: a {study.kind} study{', on simulated data' * study.simulated}."
    facts = [
        one.traits.description.format(
            name=name, points=one.points, options=_some([*map(level, one.options)])
        )
        for name, one in design.responses.items()
    ]
    facts += [
        f"Factor {name}: {_some(list(map(level, levels)))}"
        for name, levels in design.factors.items()
    ]
    facts += [within_and_between(design)] * bool(design.factors)
    facts += [
        f"{name} has {len(levels)} numeric levels. For a slope, list it under `covariates`."
        for name, levels in design.factors.items()
        if len(levels) > MAX_PAIRED and is_numeric(levels)
    ]
    facts += [
        f"Covariate {name}: of the {'trial' if varies_within(trials, name) else 'person'}, "
        f"from {trials[name].min():g} to {trials[name].max():g}"
        for name in design.covariates
    ]
    facts += [
        f"Axis {name}: {_some([f'{p:g}' for p in sorted(trials[name].unique())])}"
        for name in design.axes
    ]
    facts += [f"{{{brace}}} matched {_some(values)}" for brace, values in cleaned.braces.items()]
    parts = [f"{heading} {sample_sentence(tables['sample'], 'It has')}", "\n".join(facts)]
    if study.questions:
        answers = answer_questions(study.questions, trials, design, fits_for(study, trials))
        parts.append(
            "\n".join(["Questions", *map(restated, sentences(study.questions, design, answers))])
        )
    parts += [text for name, title in SECTIONS.items() for text in _table(title, tables[name])]
    reasons = [f"{name}: {why}" for name, why in left_out_table(design, {}).itertuples(index=False)]
    for title, lines in (("Left out", reasons), ("Notes", list(tables["notes"]["note"]))):
        parts += ["\n".join([title, *lines])] * bool(lines)
    return "\n\n".join(parts)
