"""Shows tables to readers, with words for names and one precision down each column."""

import math
import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from markupsafe import Markup, escape

from causalcog.grammar import counted
from causalcog.presentation.labels import MEASURE_LABELS, MODEL_LABELS, capitalised, label, term
from causalcog.presentation.prose import number
from causalcog.study.design import Design

HEADINGS = {
    "low95": "95% from",
    "high95": "95% to",
    "low66": "66% from",
    "high66": "66% to",
    "max_rhat": "Largest R-hat",
    "min_ess_bulk": "Least bulk ESS",
    "min_ess_tail": "Least tail ESS",
    "p_best": "P(highest)",
    "p_better": "P(higher)",
    "p_holm": "p, Holm",
    "p_across_vignettes": "p, across vignettes",
    "p_misfit": "p of misfit",
    "p_differ": "p that they differ",
    "df_error": "df, error",
    "n_cells": "Conditions",
    "sha256": "SHA-256",
    "explained": "Share explained",
    "beyond_low95": "Beyond, 95% from",
    "beyond_high95": "Beyond, 95% to",
    "least_kl": "Least KL divergence",
    "elpd": "Held-out log likelihood",
    "elpd_difference": "From the top",
    **{name: name for name in ("n", "p", "r", "df")},
    **{name: name.upper() for name in ("sd", "se", "icc", "bic")},
}
FOR_AUDITS = ["mean_as_given", "sd_as_given"]
DIGITS = ((1000, 0), (10, 1), (1.1, 2))  # for a column whose typical value is above each
P_VALUES = ("p", "p_holm", "p_across_vignettes", "p_misfit", "p_differ", "prior_tail")
# Columns of our own identifiers. Users' labels are shown as they wrote them.
IDENTIFIERS = (
    *("source", "other", "measure", "basis", "verdict", "device", "switch", "among", "method"),
    *("answer", "check", "fit", "analysis", "effect", "under", "along", "kind"),
)


def heading(name: str) -> str:
    """Return the heading that readers see above a column."""
    return HEADINGS.get(name) or (
        capitalised(term(name) if name.startswith("p_") else name.replace("_", " "))
    )


def _identifier_in_words(value: object) -> str:
    text = str(value)
    return (
        MODEL_LABELS.get(text)
        or MEASURE_LABELS.get(text)
        or " \N{MULTIPLICATION SIGN} ".join(
            term(part) if re.fullmatch(r"p_\w+", part) else part.replace("_", " ")
            for part in re.split(r":(?! )", text)
        )
    )


def _numbers(column: pd.Series) -> pd.Series:
    finite = column[np.isfinite(column)]
    if column.name in P_VALUES:
        return column.map(lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}", na_action="ignore")
    typical = finite.abs().median() if len(finite) else 0
    digits = next((count for least, count in DIGITS if typical > least), 3)
    if (finite % 1 == 0).all():
        digits = 0
    elif 1e-9 < finite.abs().max() < 0.01:  # such as slopes for each millisecond
        digits = 1 - math.floor(math.log10(finite.abs().max()))
    return column.map(lambda value: number(value, digits), na_action="ignore")


def for_readers(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table as text under readers' headings, without its empty columns.

    Its `attrs["numeric"]` names the columns that held numbers.
    """
    shown = {}
    for name, column in table.drop(columns=FOR_AUDITS, errors="ignore").items():
        if pd.api.types.is_bool_dtype(column):
            text = column.map({True: "yes", False: "no"})
        elif pd.api.types.is_numeric_dtype(column):
            text = _numbers(column.astype(float))
        else:
            words = (
                label
                if name in ("model", "truth", "picked")
                else _identifier_in_words
                if name in IDENTIFIERS
                else str
            )
            text = column.astype(object).map(words, na_action="ignore")
        if (text := text.astype(object).fillna("")).ne("").any():
            shown[heading(str(name))] = text
    result = pd.DataFrame(shown)
    result.attrs["numeric"] = list(map(heading, table.select_dtypes("number")))
    return result


def people_first(table: pd.DataFrame) -> pd.DataFrame:
    """Put people's rows before the models', so that they stay in a table that is cut."""
    if "source" not in table:
        return table
    return table.sort_values("source", key=lambda source: source != "people", kind="stable")


def with_code(text: str) -> Markup:
    """Escape text for a page, and set what stands between backticks as code.

    >>> str(with_code("`a` < b"))
    '<code>a</code> &lt; b'
    """
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)))


def sample_sentence(sample: pd.DataFrame, opening: str) -> str:
    """Return a sentence that starts with `opening` and gives the totals of the table `sample`."""
    totals = sample.set_index("quantity")["value"]
    read, people, trials = (
        totals[name] for name in ("participants_read", "participants", "trials")
    )
    excluded = f", after excluding {read - people:,.0f} of the {read:,.0f} in the data" * bool(
        read > people
    )
    return f"{opening} {counted(trials, 'trial')} from {counted(people, 'participant')}{excluded}."


def left_out_table(design: Design, outcomes: Mapping[str, str]) -> pd.DataFrame:
    """Return each analysis that was left out and why, whether by the design or when it ran."""
    reasons = design.left_out | {name: why for name, why in outcomes.items() if why}
    return pd.DataFrame(reasons.items(), columns=["analysis", "reason"], dtype=str)
