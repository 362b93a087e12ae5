"""The sentences that both kinds of report share: the sample, the fit and the audit."""

from collections.abc import Iterator

import pandas as pd

from causalcog.audit.claims import KNOWN, NOT_REPRODUCED, REPRODUCED
from causalcog.prose import counted, listed
from causalcog.tables import Tables

PRIOR_CONFLICT = 0.01


def sample(tables: Tables, lead: str = "We analysed") -> str:
    totals = tables["sample"].set_index("quantity")["value"]
    read, people = totals["participants_read"], totals["participants"]
    excluded = f", after excluding {read - people:,.0f} of the {read:,.0f} in the data"
    return (
        f"{lead} {counted(totals['trials'], 'trial')} from "
        f"{counted(people, 'participant')}{excluded if read > people else ''}."
    )


def convergence(tables: Tables) -> Iterator[str]:
    for fit in tables["diagnostics"].itertuples():
        retried = f", at attempt {fit.attempt}" if fit.attempt > 1 else ""
        yield (
            f"The fit converged{retried}: R-hat was at most {fit.max_rhat:.3f}, effective sample "
            f"sizes were at least {fit.min_ess_bulk:,.0f} (bulk) and {fit.min_ess_tail:,.0f} "
            "(tail), "
            f"and {fit.divergences} transitions diverged."
        )


def sampling(tables: Tables) -> Iterator[str]:
    for fit in tables["diagnostics"].itertuples():
        yield (
            f"We sampled with CmdStan {fit.cmdstan}: {fit.chains} chains of {fit.draws:,} draws "
            f"after {fit.warmup:,} of warm-up, with a target acceptance rate of "
            f"{fit.adapt_delta:g}."
        )


def prior_conflicts(tables: Tables) -> Iterator[str]:
    if (parameters := tables["parameters"]).empty:
        return
    rows = parameters[parameters["prior_tail"] < PRIOR_CONFLICT].fillna("").itertuples()
    names = [f"{r.parameter}{f' ({r.level})' if r.level else ''} = {r.median:.3g}" for r in rows]
    if names:
        yield (
            f"A prior conflicts with the data. The priors give less than {PRIOR_CONFLICT:.0%} to "
            f"values as extreme as {listed(names)}, and pull these estimates towards themselves. "
            "Wider priors in the study file would show how much that matters."
        )
    else:
        yield "No prior conflicts with the data."


def trust(tables: Tables) -> str:
    """One line on the fit checks, for the top of the page."""
    checks = pd.concat([tables["predictive_checks"], tables["curve_checks"]])
    cautions = {
        "a prior conflicts with the data": (
            tables["parameters"]["prior_tail"] < PRIOR_CONFLICT
        ).any(),
        "the model misfits in places": checks["misfit"].any(),
    }
    found = [words for words, applies in cautions.items() if applies]
    return (
        f"It converged, but {listed(found)}." if found else "It converged, and passed every check."
    )


def audit(tables: Tables) -> Iterator[str]:
    if len(claims := tables["claims"]):
        count = (
            claims["verdict"].value_counts().reindex([REPRODUCED, KNOWN, NOT_REPRODUCED]).fillna(0)
        )
        yield (
            f"Of {counted(len(claims), 'published number')}, {count[REPRODUCED]:.0f} reproduced, "
            f"{count[KNOWN]:.0f} differed for a known reason and {count[NOT_REPRODUCED]:.0f} did "
            "not reproduce."
        )
    if len(conclusions := tables["conclusions"]):
        verdicts = conclusions.drop_duplicates("statement")["verdict"]
        count = (
            verdicts.value_counts().reindex(["holds", "holds in part", "does not hold"]).fillna(0)
        )
        yield (
            f"Of {counted(count.sum(), 'statement')} checked, {count.iloc[0]:.0f} held, "
            f"{count.iloc[1]:.0f} held in part and {count.iloc[2]:.0f} did not."
        )
