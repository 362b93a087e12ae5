"""Joins the studies' results into a collection's tables."""

from collections.abc import Mapping, Sized

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Results
from causalcog.collection.members import Member, refuse_the_same_people
from causalcog.errors import UserError
from causalcog.stats.pooling import pool
from causalcog.study.design import COUNTERFACTUAL

SAME_CONTRAST = ["response", "where", "contrast", "note"]


def _stacked(members: Mapping[str, Member], table: str) -> pd.DataFrame:
    """Return every study's rows of one table, after a column `study`."""
    parts = {name: one.inputs[table] for name, one in members.items() if len(one.inputs[table])}
    return pd.concat(parts, names=["study"]).reset_index("study") if parts else pd.DataFrame()


def _studies(members: Mapping[str, Member]) -> pd.DataFrame:
    """Return each study's size, and why it has no place on the scoreboard if it has none."""
    rows = []
    for name, one in members.items():
        totals = one.inputs["sample"].set_index("quantity")["value"]
        reasons = (
            {"theories": "It is a learning study."} | one.outcomes | one.inputs.design.left_out
        )
        why_not = reasons.get(COUNTERFACTUAL) or reasons["theories"]
        rows.append((name, *totals[["participants", "trials"]].astype(int), why_not))
    return pd.DataFrame(rows, columns=["study", "participants", "trials", "why_not_scored"])


def _is_pooled(answers: pd.DataFrame) -> pd.Series:
    """Mark one question's answers that are the commonest single contrast, if several are."""
    single = answers.dropna(subset="estimate")[SAME_CONTRAST].map(str.casefold)
    groups = single.groupby(SAME_CONTRAST, sort=False).groups.values()
    largest: Sized = max(groups, key=len, default=[])
    return pd.Series(answers.index.isin(largest) & (len(largest) > 1), answers.index)


def pooled_answers(asked: pd.DataFrame) -> Results:
    """Return the tables of answers, of their pooled means, and of the studies not asked."""
    asked = asked.sort_values("question", kind="stable", ignore_index=True)
    for number, rows in asked.groupby("question"):
        if rows["why_not"].ne("").all():
            reasons = (f"  - {one.study}: {one.why_not}" for one in rows.itertuples())
            raise UserError("\n".join([f"No study can answer question {number}:", *reasons]))
    answers = asked[asked["why_not"] == ""].drop(columns=["why_not", "p_holm"])
    answers["pooled"] = pd.concat(_is_pooled(rows) for _, rows in answers.groupby("question"))
    pooled = [
        rows.iloc[0][
            ["question", "ask", "effect", "of", "adjust_for", "unit", *SAME_CONTRAST]
        ].to_dict()
        | {"studies": len(rows)}
        | pool(*rows[["estimate", "se", "df_error"]].to_numpy(float).T)
        for _, rows in answers[answers["pooled"]].groupby("question")
    ]
    first = ["question", "study"]
    return {
        "questions": answers[[*first, *answers.columns.drop(first)]],
        "pooled": pd.DataFrame(pooled, columns=None if pooled else ["question"]),
        "not_asked": asked.loc[asked["why_not"] != "", [*first, "why_not"]],
    }


def _scoreboard(theories: pd.DataFrame) -> pd.DataFrame:
    """Keep each theory's best measure of uncertainty, for each study and response."""
    theories = theories.reset_index(drop=True)
    by_theory = [theories[name] for name in ("study", "response", "model")]
    return theories.loc[theories["elpd"].fillna(-np.inf).groupby(by_theory, sort=False).idxmax()]


def collection_tables(members: Mapping[str, Member]) -> Results:
    """Return those of a collection's tables that have rows, by name."""
    refuse_the_same_people(members)
    tables = {
        "studies": _studies(members),
        "study_questions": _stacked(members, "questions"),
        "theory_effects": _stacked(members, "theory_effects"),
        "theory_parameters": _stacked(members, "theory_parameters"),
    }
    if len(asked := _stacked(members, "asked")):
        tables |= pooled_answers(asked)
    if len(theories := _stacked(members, "theories")):
        tables["scoreboard"] = _scoreboard(theories)
    return {name: table for name, table in tables.items() if table.shape[1]}
