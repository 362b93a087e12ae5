"""Recomputing each published number from this run's tables, and judging it."""

import numpy as np
import pandas as pd

from causalcog.audit.published import Change, Claim, Conclusion, Finding, Lookup, Published
from causalcog.data.spelling import as_number
from causalcog.errors import UserError, suggestion
from causalcog.tables import Tables

REPRODUCED, KNOWN, NOT_REPRODUCED = "reproduced", "differs for a known reason", "not reproduced"
SLACK = 1e-9  # so that a value exactly half way between two printed ones counts for both


def look_up(lookup: Lookup, tables: Tables) -> float:
    """NaN if the run has no such row. A name that no run could have is an error."""
    if lookup.table not in tables:
        raise UserError(f"there is no table {lookup.table!r}.{suggestion(lookup.table, tables)}")
    rows = tables[lookup.table]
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
    update = {
        "table": change.table or claim.table,
        "column": change.column or claim.column,
        "where": claim.where | change.where,
    }
    value = look_up(claim.model_copy(update=update), tables) * change.times + change.plus
    return change.if_empty if np.isnan(value) and change.if_empty is not None else value


def judge(claim: Claim, tables: Tables) -> dict[str, object]:
    published, value = float(claim.published), look_up(claim, tables)
    tolerance = claim.rounding + claim.allowance + SLACK
    verdict, note = NOT_REPRODUCED, "This run has no such value." if np.isnan(value) else ""
    if abs(value - published) <= tolerance:
        verdict = REPRODUCED
    elif claim.known and np.isfinite(value):
        changes = claim.known.between or [claim.known.equals]
        ends = [_changed(claim, change, tables) for change in changes if change]
        checked = " to ".join(f"{end:.4g}" for end in sorted(ends))
        if np.min(ends) - tolerance <= published <= np.max(ends) + tolerance:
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
    }


def weigh(finding: Finding, tables: Tables) -> dict[str, object]:
    value, low, high = look_up(finding, tables), np.nan, np.nan
    if finding.interval or ("low95" in tables[finding.table] and not finding.take):
        ends = (finding.model_copy(update={"column": end}) for end in ("low95", "high95"))
        low, high = np.sort([look_up(end, tables) for end in ends])
    intervals = {"above_zero": low > 0, "below_zero": high < 0, "spans_zero": low <= 0 <= high}
    tests = [intervals[finding.interval]] if finding.interval else []
    tests += [value > finding.above] if finding.above is not None else []
    tests += [value < finding.below] if finding.below is not None else []
    supports = "" if not tests else "no value" if np.isnan(value) else "yes" if all(tests) else "no"
    return {
        "label": finding.label,
        "value": value,
        "low95": low,
        "high95": high,
        "supports": supports,
    }


def conclude(conclusion: Conclusion, tables: Tables) -> list[dict[str, object]]:
    findings = [weigh(finding, tables) for finding in conclusion.findings]
    answers = {finding["supports"] for finding in findings} - {""}
    if "no value" in answers or not answers:
        verdict = "not tested"
    else:
        verdict = (
            "holds in part"
            if len(answers) > 1
            else "holds"
            if "yes" in answers
            else "does not hold"
        )
    shared = {"statement": conclusion.statement, "verdict": verdict, "note": conclusion.note}
    return [shared | finding for finding in findings]


def audit(published: Published, tables: Tables) -> dict[str, pd.DataFrame]:
    claims, conclusions, problems = [], [], []
    for claim in (one for entry in published.claims for one in entry.with_ends()):
        try:
            claims.append(judge(claim, tables))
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
