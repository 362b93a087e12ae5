"""How often a collection's pooled interval covers, and its studies are wrongly said to differ."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from causalcog.analyses.questions.tables import answer_questions
from causalcog.collection.tables import pooled_answers
from causalcog.collection.words import question_findings
from causalcog.study.questions import Question
from validation import designs
from validation.reading import design_of
from validation.work import Row, Table, averaged

# Each study's people, whether they had both conditions, and the effect that is added.
COLLECTIONS: dict[str, list[tuple[int, bool, float]]] = {
    "Three studies of 200 between people, with no effect": [(200, False, 0)] * 3,
    "Six studies of 20 between people, with no effect": [(20, False, 0)] * 6,
    "12 and 40 within people and 100 between, each with .1": [
        (12, True, 0.1),
        (40, True, 0.1),
        (100, False, 0.1),
    ],
    "The same, with 0, .1 and .3": [(12, True, 0), (40, True, 0.1), (100, False, 0.3)],
}


def _outcome(studies: list[tuple[int, bool, float]], seed: int) -> Row:
    rng, answers = np.random.default_rng(seed), []
    for people, within, effect in studies:
        trials = (designs.within if within else designs.between)(rng, people)
        trials["judgment"] += effect * (trials["a"] == "p")
        design = design_of(trials, ["judgment"])
        answers.append(answer_questions([Question(effect="a")], trials, design, pd.DataFrame()))
    asked = pd.concat(one["questions"] for one in answers)
    tables = pooled_answers(
        asked.assign(study=range(len(studies)), why_not="", of="mean", adjust_for="", unit="")
    )
    truth = np.average([effect for *_, effect in studies], weights=asked["se"] ** -2)
    mean, (_, text) = tables["pooled"].iloc[0], next(question_findings(tables))
    return {
        "weighted mean covered": mean["low95"] <= truth <= mean["high95"],
        "said to be off zero": "not clearly different" not in text,
        "said to differ": "The studies differ" in text,
    }


def _row(name: str, runs: int) -> Row:
    return {"collection": name, **averaged(partial(_outcome, COLLECTIONS[name]), runs)}


def tables(runs: int) -> Iterator[Table]:
    """Yield the table's title, and the work behind each of its rows."""
    yield "Collections", [partial(_row, name, runs) for name in COLLECTIONS]
