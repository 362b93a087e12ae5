"""Finds which effects each fitted theory gets right."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from causalcog.analyses.effects.tables import with_holm
from causalcog.analyses.inputs import Inputs, Results
from causalcog.analyses.model.answering import ALPHA, Answerer
from causalcog.analyses.model.queries import Query, resolve
from causalcog.analyses.model.sentences import focus_of
from causalcog.study.questions import Question

REQUIRES = ("theories",)
SHOWN = ["response", "effect", "where", "contrast", "estimate", "low95", "high95", "p_holm"]
SLIGHT = 0.25  # of the observed effect: a theory that gives less misses it, whatever its sign
MAX_EFFECTS = 40


def why_not(inputs: Inputs) -> str | None:
    """Return why there is nothing to compare, or None if there is."""
    if not len(inputs.tables.get("theory_fitted", ())):
        return "No theory was fitted to ratings."
    return None if next(_effects(inputs), None) else "No effect on the ratings is clear."


def _effects(inputs: Inputs) -> Iterator[Query]:
    """Yield the study's questions on the mean of a rating or, if it has none, its clear effects."""
    design, effects = inputs.design, inputs.tables.get("effects", pd.DataFrame())
    clear = effects.query(f"p_holm < {ALPHA}").itertuples() if len(effects) else ()
    found = [Question(effect=row.effect, response=row.response) for row in clear]
    for question in inputs.settings["questions"] or found:
        query = resolve(question, design)
        of_design = set(query.slopes.names) <= set(design.conditions)
        if query.measure.name in design.ratings and of_design and not query.of_spread:
            yield query


def _contrasts(inputs: Inputs, people: Answerer) -> list[tuple[Query, dict]]:
    """Return each effect that is one number, and the parts of the others, with people's answers."""
    queries = []
    for query in _effects(inputs):
        queries += [query, *people.pairs(query)]
        if query.factors[1:]:
            queries += people.simple_effects(query, focus_of(inputs.design, list(query.factors)))
    answered = ((query, people.answer(query)) for query in queries)
    single = {
        (row["response"], row["effect"], row["where"], row.get("contrast")): (query, row)
        for query, row in answered
        if np.isfinite(row.get("estimate", np.nan))
    }
    return list(single.values())[:MAX_EFFECTS]


def analyse(inputs: Inputs) -> Results:
    """Return the table `theory_effects`, with a row for each theory and effect."""
    trials, design = inputs["clean"], inputs.design
    contrasts = _contrasts(inputs, Answerer(trials, design))
    observed = pd.DataFrame(with_holm([row for _, row in contrasts]), columns=SHOWN).fillna(
        {"contrast": ""}
    )
    parts = []
    for model, fitted in inputs["theory_fitted"].groupby("model", sort=False):
        # The same model of the same trials, with each answer replaced by the theory's.
        predicted = trials[design.conditions].merge(fitted, how="left")
        answers = {name: predicted[name].where(trials[name].notna()) for name in design.ratings}
        theory = Answerer(trials.assign(**answers), design)
        estimates = [theory.estimate(query) for query, _ in contrasts]
        parts.append(observed.assign(model=model, predicted=np.array(estimates, dtype=float)))
    table = pd.concat(parts, ignore_index=True)
    outside = ~table["predicted"].between(table["low95"], table["high95"])
    missed = outside & (table["predicted"] / table["estimate"] < SLIGHT)
    table["verdict"] = np.select([table["p_holm"] >= ALPHA, missed], ["", "misses"], "gets")
    return {"theory_effects": table[["model", *SHOWN, "predicted", "verdict"]]}
