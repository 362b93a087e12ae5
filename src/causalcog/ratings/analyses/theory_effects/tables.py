"""Finds which effects each fitted theory gets right."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from causalcog.analyses.effects.tables import with_holm
from causalcog.analyses.inputs import Inputs, Results
from causalcog.analyses.model.answering import Answerer
from causalcog.analyses.model.measures import Measure, tested
from causalcog.analyses.model.queries import Query, resolve
from causalcog.stats.intervals import ALPHA
from causalcog.study.questions import Question
from causalcog.tables import select

REQUIRES = ("theories",)
SHOWN = ["response", "effect", "where", "contrast", "estimate", "low95", "high95", "p_holm"]
SLIGHT = 0.25  # of the observed effect: a theory that gives less misses it, whatever its sign
MAX_EFFECTS = 40


def why_not(inputs: Inputs) -> str | None:
    """Return why there is nothing to compare, or None if there is."""
    if not len(inputs.tables.get("theory_fitted", ())):
        return "No theory was fitted."
    return None if inputs.shared(_contrasts) else "No effect on what the theories predict is clear."


def _predicted(inputs: Inputs, questions: Iterable[Question]) -> Iterator[Query]:
    """Yield the questions that a theory has an answer to. A choice is asked of each option."""
    design, responses = inputs.design, set(inputs["theory_fitted"]["response"])
    for question in (one for one in questions if one.of == "mean"):
        query = resolve(question, design)
        measure = query.measure
        if measure.column in responses and set(query.slopes.names) <= set(design.conditions):
            options = (one for one in tested(design) if one.column == measure.column)
            each = options if measure.options[1:] else [measure]
            yield from (replace(query, measure=one) for one in each)


def _unasked(inputs: Inputs) -> Iterator[Question]:
    """Yield the clear effects of the factors, and the first rating's slope along each axis."""
    design, effects = inputs.design, inputs.tables.get("effects", pd.DataFrame())
    for row in effects.query(f"p_holm < {ALPHA}").itertuples() if len(effects) else ():
        yield Question(effect=row.effect, response=row.response)
    for axis in (one for one in design.axes if one not in design.factors):
        names = [*design.factors.keys() & {"structure"}, axis]
        yield Question(effect=":".join(names), response=next(iter(design.ratings)))


def _contrasts(inputs: Inputs) -> list[tuple[Query, dict]]:
    """Return each effect that is one number, and the parts of the others, with people's answers."""
    people = Answerer(inputs["clean"], inputs.design)
    effects = [*_predicted(inputs, inputs.settings["questions"])]
    effects = effects or [*_predicted(inputs, _unasked(inputs))]
    queries = (one for effect in effects for one in (effect, *people.parts(effect)))
    answered = ((query, people.answer(query)) for query in queries)
    single = {
        (row["response"], row["effect"], row["where"], row.get("contrast")): (query, row)
        for query, row in answered
        if np.isfinite(row.get("estimate", np.nan))
    }
    return list(single.values())[:MAX_EFFECTS]


@dataclass(frozen=True)
class ByTheory(Measure):
    """A measure whose `options` are columns of the trials: what each theory would answer."""

    def values(self, trials: pd.DataFrame) -> pd.DataFrame:
        """Return a row for each answer that a person gave, and a column for each theory."""
        return trials[list(self.options)].dropna()


def _theories_answers(inputs: Inputs, measure: Measure) -> pd.DataFrame:
    """Return a column for each theory, with its mean for each trial that a person answered."""
    trials, keys = inputs["clean"], inputs.design.predicted_by
    fitted = select(inputs["theory_fitted"], response=measure.column)
    if measure.options:
        keys = [name for name in inputs.design.conditions if name != "cause"]
        fitted = select(fitted, cause=measure.options[0]).drop_duplicates([*keys, "model"])
    means = {
        model: trials[keys].merge(rows[[*keys, "predicted"]], how="left")["predicted"]
        for model, rows in fitted.groupby("model", sort=False)
    }
    answered = trials[measure.column].notna()
    return pd.DataFrame(means).fillna(0).where(answered, axis=0)  # an option may not be on offer


def _predictions(inputs: Inputs, queries: Sequence[Query]) -> Iterator[pd.DataFrame]:
    """Yield each query's estimate under each theory, indexed by the query's number.

    It is the same model of the same trials, with each answer replaced by the theory's.
    """
    for measure in dict.fromkeys(query.measure for query in queries):
        answers = _theories_answers(inputs, measure)
        columns = answers.add_prefix("\n")  # which no column of the study can start with
        theories = Answerer(inputs["clean"].join(columns), inputs.design)
        by_theory = ByTheory(measure.name, measure.column, tuple(columns))
        for number, query in enumerate(queries):
            if query.measure == measure:
                estimates = theories.estimate(replace(query, measure=by_theory))
                rows = {"model": answers.columns, "predicted": estimates}
                yield pd.DataFrame(rows, [number] * len(estimates))


def analyse(inputs: Inputs) -> Results:
    """Return the table `theory_effects`, with a row for each effect and theory."""
    queries, rows = zip(*inputs.shared(_contrasts))
    observed = pd.DataFrame(with_holm(list(rows)), columns=SHOWN).fillna({"contrast": ""})
    table = observed.join(pd.concat(_predictions(inputs, queries))).reset_index(drop=True)
    outside = ~table["predicted"].between(table["low95"], table["high95"])
    missed = outside & (table["predicted"] / table["estimate"] < SLIGHT)
    table["verdict"] = np.select([table["p_holm"] >= ALPHA, missed], ["", "misses"], "gets")
    return {"theory_effects": table[["model", *SHOWN, "predicted", "verdict"]]}
