"""What a report would print for a table of trials that is already clean."""

import re
from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from causalcog.analyses.effects import tables as effects
from causalcog.analyses.inputs import Inputs
from causalcog.analyses.questions.tables import answer_questions
from causalcog.analyses.questions.words import sentences
from causalcog.data.factors import varies_within
from causalcog.report.page import Report
from causalcog.study.design import Design, Response
from causalcog.study.questions import Question

FACTORS, COVARIATES = ("a", "b", "c"), ("x",)
ASSERTS = re.compile(
    r"\b(is higher|differs|interact|rises|falls|bends|changes|is above|is below)\b"
)


def design_of(trials: pd.DataFrame, responses: Sequence[str]) -> Design:
    """Return the design of trials with the factors `a`, `b` and `c`, and the covariate `x`."""
    factors = {name: sorted(trials[name].unique()) for name in FACTORS if name in trials}
    kinds = {"accuracy": Response(kind="share"), "yes": Response(kind="binary", points=2)}
    kinds["final_accuracy"] = kinds["accuracy"]
    if "choice" in trials:
        kinds["choice"] = Response(kind="choice", options=sorted(trials["choice"].unique()))
    return Design(
        kind="learning" if "accuracy" in responses else "ratings",
        simulated=False,
        responses={name: kinds.get(name, Response(kind="slider")) for name in responses},
        factors=factors,
        conditions=list(factors),
        within=[name for name in factors if varies_within(trials, name)],
        covariates=[name for name in COVARIATES if name in trials],
        vignettes="vignette" in trials,
    )


def first_screen(trials: pd.DataFrame, *responses: str, **others: pd.DataFrame) -> str:
    """Return the sentences that lead the report of a study that asks no question."""
    design = design_of(trials, responses)
    tables = defaultdict(pd.DataFrame, clean=trials, **others)
    tables |= effects.analyse(Inputs(design, tables))
    words = ["causalcog.analyses.effects.words"]
    return Report("", Inputs(design, tables), words, {"effects": ""}).in_short()


def answer(trials: pd.DataFrame, response: str = "judgment", **keys: object) -> tuple[str, float]:
    """Return the sentence that answers one question, and its estimate."""
    design, asked = design_of(trials, [response]), [Question.model_validate(keys)]
    tables = answer_questions(asked, trials, design, pd.DataFrame())
    return str(next(sentences(asked, design, tables))), tables["questions"]["estimate"].iloc[0]


def asserts(text: str) -> bool:
    """Say whether some printed text claims an effect."""
    return bool(ASSERTS.search(text))
