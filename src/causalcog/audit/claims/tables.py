"""Gives a verdict on each published number and conclusion, from this run's tables."""

import re

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.audit.published import (
    Change,
    Claim,
    Conclusion,
    Finding,
    Lookup,
    Published,
    load_published,
)
from causalcog.data.spelling import as_number
from causalcog.errors import UserError, suggestion
from causalcog.presentation.labels import capitalised
from causalcog.presentation.prose import number
from causalcog.tables import Tables

REPRODUCED, KNOWN, NOT_REPRODUCED = "reproduced", "differs for a known reason", "not reproduced"
# A conclusion's verdict, by its findings' answers. It is not tested if any of them has no value.
VERDICTS = {("yes",): "holds", ("no", "yes"): "holds in part", ("no",): "does not hold"}
# The columns that a table's `low95` and `high95` belong to. A count or a p beside them has none.
ESTIMATES = ("estimate", "difference", "change", "mean", "median", "share", "accuracy", "r")
SLACK = 1e-9  # so that a value exactly half way between two printed ones counts for both


def look_up(lookup: Lookup, tables: Tables) -> float:
    """Return the number that a lookup names, or NaN if the run has no such row.

    A column that its table lacks is an error.
    """
    rows = tables.get(lookup.table, pd.DataFrame())
    if rows.empty:
        return np.nan
    for name in (lookup.column, *lookup.where):
        if name not in rows:
            raise UserError(f"{lookup.table} has no column {name!r}.{suggestion(name, rows)}")
    if not pd.api.types.is_numeric_dtype(rows[lookup.column]):
        raise UserError(f"the column {lookup.column!r} of {lookup.table} does not hold numbers.")
    for name, wanted in lookup.where.items():
        labels = [wanted] if isinstance(wanted, str) else wanted
        numeric = pd.api.types.is_numeric_dtype(rows[name])
        rows = rows[rows[name].isin(map(as_number, labels) if numeric else labels)]
    if len(rows) > 1 and not lookup.take:
        raise UserError(
            f"{len(rows)} rows of {lookup.table} match. Add to `where`, or give `take`."
        )
    return (
        float(rows[lookup.column].agg(lookup.take or "max")) * lookup.times if len(rows) else np.nan
    )


def _changed(claim: Claim, change: Change, tables: Tables) -> float:
    """Return the other value that a known reason says the paper printed."""
    update = {
        "table": change.table or claim.table,
        "column": change.column or claim.column,
        "where": claim.where | change.where,
    }
    value = look_up(claim.model_copy(update=update), tables) * change.times + change.plus
    return change.if_empty if np.isnan(value) and change.if_empty is not None else value


def judge(claim: Claim, tables: Tables, misplaced: bool = False) -> dict[str, object]:
    """Return a claim's row of the table `claims`, with its verdict.

    A `misplaced` number is another quantity's, so nearness to this one's would be chance.
    """
    published, value = float(claim.published), look_up(claim, tables)
    tolerance = claim.rounding + claim.allowance + SLACK
    digits = len(claim.published.partition(".")[2]) + 1
    verdict, note = NOT_REPRODUCED, "This run has no such value." if np.isnan(value) else ""
    if abs(value - published) <= tolerance and not misplaced:
        verdict = REPRODUCED
    elif claim.known and np.isfinite(value):
        changes = claim.known.between or [claim.known.equals]
        ends = [_changed(claim, change, tables) for change in changes if change]
        checked = " to ".join(number(end, digits) for end in sorted(ends))
        if not all(change.explains for change in changes if change):
            note = "Its reason names no other value, and only restates the gap."
        elif np.min(ends) - tolerance <= published <= np.max(ends) + tolerance:
            verdict, note = KNOWN, f"{claim.known.reason} Its check gives {checked}."
        else:
            note = f"The known reason does not apply: its check gives {checked}."
    return {
        "claim": claim.claim,
        "published": claim.published,
        "reproduced": value,
        "verdict": verdict,
        "note": note,
        "rounding": claim.rounding,
        "allowance": claim.allowance,
        "label": claim.label or _in_words(claim.claim),
        "shown": "none" if np.isnan(value) else number(value, digits * bool(value % 1)),
    }


def _in_words(name: str) -> str:
    """Turn a claim's name into a label, for claims that give none.

    >>> _in_words("n_both"), _in_words("human_y_to_z_low")
    ('Number: both', 'Human y to z, lower end of the interval')
    """
    endings = {
        "low": "lower end of the interval",
        "high": "upper end of the interval",
        "se": "standard error",
        "sd": "standard deviation",
        "p": "p value",
    }
    name = re.sub(r"(?<!delta)_(low|high|se|sd|p)$", lambda found: f", {endings[found[1]]}", name)
    return capitalised(re.sub("^n_", "number: ", name).replace("_", " "))


def weigh(finding: Finding, tables: Tables) -> dict[str, object]:
    """Return a finding's value and interval, and whether it supports its conclusion."""
    value = look_up(finding, tables)
    low = high = np.nan
    is_estimate = finding.column in ESTIMATES and "low95" in tables.get(finding.table, ())
    is_asked = finding.interval or "interval_columns" in finding.model_fields_set
    if is_asked or (is_estimate and not finding.take):
        ends = (finding.model_copy(update={"column": end}) for end in finding.interval_columns)
        low, high = np.sort([look_up(end, tables) for end in ends])
    intervals = {"above_zero": low > 0, "below_zero": high < 0, "spans_zero": low <= 0 <= high}
    tests = [intervals[finding.interval]] if finding.interval else []
    tests += [value > finding.above] if finding.above is not None else []
    tests += [value < finding.below] if finding.below is not None else []
    answer = "yes" if all(tests) else "no"
    supports = "no value" if np.isnan(value) else answer
    return {
        "label": finding.label,
        "value": value,
        "low95": low,
        "high95": high,
        "supports": supports if tests else "",
    }


def conclude(conclusion: Conclusion, tables: Tables) -> list[dict[str, object]]:
    """Return a row for each of a conclusion's findings, with the verdict on the whole."""
    findings = [weigh(finding, tables) for finding in conclusion.findings]
    answers = {str(finding["supports"]) for finding in findings} - {""}
    verdict = VERDICTS.get(tuple(sorted(answers)), "not tested")
    shared = {"statement": conclusion.statement, "verdict": verdict, "note": conclusion.note}
    return [shared | finding for finding in findings]


def audit(published: Published, tables: Tables) -> dict[str, pd.DataFrame]:
    """Return the tables `claims` and `conclusions`, or raise all faulty lookups as one error."""
    claims, conclusions, problems = [], [], []
    for claim in published.claims:
        try:
            whole, *ends = claim.with_ends()
            claims.append(judge(whole, tables))
            misplaced = claims[-1]["verdict"] == KNOWN
            claims += [judge(end, tables, misplaced and end.known is not None) for end in ends]
        except UserError as error:
            problems.append(f"  - {claim.claim}: {error}")
    for conclusion in published.conclusions:
        try:
            conclusions += conclude(conclusion, tables)
        except UserError as error:
            problems.append(f"  - {conclusion.statement!r}: {error}")
    if problems:
        raise UserError("\n".join(["The published numbers cannot be audited:", *problems]))
    results = {"claims": claims, "conclusions": conclusions}
    return {name: pd.DataFrame(rows) for name, rows in results.items() if rows}


def analyse(inputs: Inputs) -> Results:
    """Audit the study's file of published numbers against the tables of this run."""
    return audit(load_published(inputs.settings["published"]), inputs.tables)
