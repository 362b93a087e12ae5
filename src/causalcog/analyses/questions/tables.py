"""Answers the study's own questions, and refuses those that its design cannot answer."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from causalcog.analyses.effects.tables import with_holm
from causalcog.analyses.inputs import Inputs, Results
from causalcog.analyses.model.answering import Answerer, as_table
from causalcog.analyses.model.queries import Query, resolve
from causalcog.errors import UserError
from causalcog.study.design import Design
from causalcog.study.questions import Question

LINE_POINTS, MAX_DOTS, MAX_CELLS = 9, 150, 100  # of a figure; the dots are for each cell


def analyse(inputs: Inputs) -> Results:
    """Return the tables `questions`, `question_parts` and `question_means`."""
    fits = inputs.tables.get("learners_by_participant", pd.DataFrame())
    return answer_questions(inputs.settings["questions"], inputs["clean"], inputs.design, fits)


def answer_questions(
    questions: Sequence[Question], trials: pd.DataFrame, design: Design, fits: pd.DataFrame
) -> Results:
    """Answer each question. `fits` is the table `learners_by_participant`, or is empty."""
    parameters = _parameters(fits)
    asked = parameters.columns.intersection([name for one in questions for name in one.parameters])
    answerer = Answerer(
        trials.join(parameters[asked], on="participant") if len(asked) else trials, design
    )
    answers, parts, means, problems = [], [], [], []
    for number, question in enumerate(questions, 1):
        try:
            query = resolve(question, design, list(parameters))
            if np.isnan((row := answerer.with_reversals(query))["p"]):
                raise UserError(f"the design cannot answer it: {row['note']}.")
        except UserError as error:
            problems.append(f"  - Question {number}: {error}")
            continue
        answers.append({"question": number, "ask": question.ask, **row})
        parts += [{"question": number, **one} for one in _parts(answerer, query)]
        means += [one.assign(question=number) for one in _means(answerer, query)]
    if problems:
        raise UserError("\n".join(["The questions cannot be answered as they are:", *problems]))
    columns = [
        "question",
        "source",
        "option",
        "first",
        "second",
        "others",
        "x",
        "mean",
        "low95",
        "high95",
    ]
    return {
        "questions": as_table(with_holm(answers), "question", "ask"),
        "question_parts": as_table(parts, "question"),
        "question_means": pd.concat([pd.DataFrame(), *means]).reindex(columns=columns),
    }


def _parameters(fits: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each person, and a column such as `rational.lapse` for each parameter."""
    if fits.empty:
        return pd.DataFrame()
    values = fits.melt(["participant", "model"], list(fits.loc[:, "best":].columns[1:])).dropna()
    return values.pivot_table("value", "participant", values["model"] + "." + values["variable"])


def _parts(answerer: Answerer, query: Query) -> list[dict]:
    """Return the simple effects of an interaction, or the pairs of a factor's levels."""
    rows = list(map(answerer.answer, answerer.parts(query)))
    return rows if query.factors[1:] or query.slopes.powers else with_holm(rows)


def _means(answerer: Answerer, query: Query) -> Iterator[pd.DataFrame]:
    """Yield the model's mean in each cell of the effect, along any covariate, and people's own."""
    model, cells = answerer.locate(query)  # type: ignore[misc]
    options = query.measure.options if query.measure.options[1:] else [""]
    settings = product(*cells.levels.values())
    for setting, average in list(zip(settings, cells.averages))[:MAX_CELLS]:
        first, second, *others = (
            *(f"{one:g}" if isinstance(one, float) else one for one in setting),
            "",
            "",
        )
        about = {"first": first, "second": second, "others": ", ".join(filter(None, others))}
        points = model.points[average[model.points["condition"]] > 0]
        along = (
            np.linspace(points["x"].min(), points["x"].max(), LINE_POINTS)
            if model.powers
            else [None]
        )
        rows = [
            {"option": option, "x": x, **interval}
            for x in along
            for option, interval in zip(options, model.intervals(model.means_at(average[None], x)))
        ]
        yield pd.DataFrame(rows).astype({"x": float}).assign(source="model", **about)
        if not options[1:]:
            dots = (
                points.groupby([points.index, "x"])["value"].mean().rename("mean").reset_index("x")
            )
            step = -(-len(dots) // (MAX_DOTS * (4 if model.powers else 1)))
            yield dots[::step].assign(source="participant", option="", **about)
