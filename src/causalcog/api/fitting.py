"""These functions fit theories and learners to a DataFrame, cleaned as a study's file would be."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from causalcog.analyses.inputs import Inputs
from causalcog.analyses.questions.tables import answer_questions
from causalcog.analyses.questions.words import sentences
from causalcog.analyses.running import seed_of
from causalcog.api.strength import with_functions
from causalcog.causal.theories import Theory
from causalcog.cleaning import clean_study
from causalcog.data.screening import Cleaned
from causalcog.errors import UserError
from causalcog.learning.learners.comparison import LearnerComparison, fits_for, with_own_learners
from causalcog.learning.learners.declaration import Learner
from causalcog.learning.learners.summary import learner_tables
from causalcog.ratings.analyses.theories import tables as theories
from causalcog.ratings.fitting.comparison import ComparisonSettings
from causalcog.ratings.fitting.tables import theory_tables
from causalcog.study.load import parse_study
from causalcog.study.schema import Study

FILE_KEYS = ("constants", "rows")


def clean_table(data: pd.DataFrame, kind: str, keys: dict[str, Any]) -> tuple[Study, Cleaned]:
    """Clean a DataFrame as the one file of a study with these keys. Return the study too."""
    if not isinstance(data, pd.DataFrame):
        raise UserError(f"The data must be a DataFrame, not {type(data).__name__}.")
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder, "data.csv"), index=False)
        file = {"path": str(path), **{name: keys.pop(name) for name in FILE_KEYS if name in keys}}
        study = parse_study({"name": "data", "kind": kind, "files": [file], **keys}, "The keys")
        try:
            return study, clean_study(study)
        except UserError as error:
            raise UserError(str(error).replace(str(path), "the data as CSV")) from None


def compare_theories(
    data: pd.DataFrame, *, models: Iterable[Theory] = (), seed: int = 1, **keys: Any
) -> dict[str, pd.DataFrame]:
    """Fit the theories of causal judgment to ratings or choices, and compare them.

    `data` is laid out as a ratings study's file would be.
    `models` are your own theories, as functions, to add to the built-in ones.
    `seed` is the random seed. The tables are those that a run with that seed would give.
    `keys` are those of a study file, with a file's `constants` and `rows`.

    Return the tables `theories`, `theory_parameters`, `theory_explained`, `theory_means` and
    `theory_fitted`, by name.
    """
    study, cleaned = clean_table(data, "ratings", keys)
    cleaned.design.require("theories")
    inputs = Inputs(cleaned.design, cleaned.tables, seed=seed_of("theories", seed))
    if reason := theories.why_not(inputs):
        raise UserError(reason)
    rules = replace(ComparisonSettings.of(dict(study)), models=with_functions(models))
    with threadpool_limits(1):
        return theory_tables(inputs["clean"], inputs.design, rules, inputs.rng())


def fit_learners(
    data: pd.DataFrame, *, learners: Iterable[Learner] = (), **keys: Any
) -> dict[str, pd.DataFrame]:
    """Fit the learners to each participant's responses, and compare them.

    `data` is laid out as a learning study's file would be.
    `learners` are your own, each made with `@learner(...)`, to add to the built-in ones.
    `keys` are those of a study file, with a file's `constants` and `rows`.

    Return the tables `learners`, `learners_by_condition`, `learner_parameters` and
    `learners_by_participant`, by name.
    """
    study, cleaned = clean_table(data, "learning", keys)
    if reason := cleaned.design.left_out.get("replay"):
        raise UserError(reason)
    own = list(learners)
    if not all(isinstance(one, Learner) for one in own):
        raise UserError("Put `@learner(...)` above each of `learners`.")
    comparison = LearnerComparison.of(
        cleaned.tables["clean"], [*with_own_learners({}), *own], dict(study)["fit_learners"]
    )
    if not comparison.learners:
        raise UserError("No learner that was asked for applies to these data.")
    with threadpool_limits(1):
        return learner_tables(comparison.fit(), cleaned.tables["clean"])


def ask(
    data: pd.DataFrame, questions: Iterable[Mapping[str, Any]], **keys: Any
) -> dict[str, pd.DataFrame]:
    """Answer questions about a table of trials, just as a run would.

    Each question has the keys that it would have in a study file, and `keys` are the study's other
    ones, with `kind` "ratings" unless it is given. Return the tables `questions`, `question_parts`
    and `question_means`, and `sentences`, which has each question's `answer` in words.
    """
    asked = [questions] if isinstance(questions, Mapping) else list(questions)
    study, cleaned = clean_table(data, keys.pop("kind", "ratings"), keys | {"questions": asked})
    trials = cleaned.tables["clean"]
    with threadpool_limits(1):
        tables = answer_questions(study.questions, trials, cleaned.design, fits_for(study, trials))
    answers = list(map(str, sentences(study.questions, cleaned.design, tables)))
    return tables | {"sentences": tables["questions"][["question", "ask"]].assign(answer=answers)}
