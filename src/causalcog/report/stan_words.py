"""The sentences that a report gives any Stan fit, from `parameter_tables`' tables."""

from causalcog.analyses.inputs import Inputs
from causalcog.grammar import listed
from causalcog.presentation.findings import Caution, Findings

PRIOR_CONFLICT = 0.01


def convergence(inputs: Inputs) -> str:
    """Return the sentence that gives a fit's R-hat and effective sample sizes."""
    fit = inputs["diagnostics"].iloc[0]
    retried = f", at attempt {fit.attempt}" if fit.attempt > 1 else ""
    return (
        f"The fit converged{retried}: R-hat was at most {fit.max_rhat:.3f}, effective sample sizes "
        f"were at least {fit.min_ess_bulk:,.0f} (bulk) and {fit.min_ess_tail:,.0f} (tail), and no "
        "transition diverged."
    )


def sampling(inputs: Inputs) -> str:
    """Return the sentences of the methods that say how a fit was sampled, and that it converged."""
    fit = inputs["diagnostics"].iloc[0]
    return (
        f"We sampled with CmdStan {fit.cmdstan}: {fit.chains} chains of {fit.draws:,} draws after "
        f"{fit.warmup:,} of warm-up, with a target acceptance rate of {fit.adapt_delta:g}. "
        f"{convergence(inputs)}"
    )


def prior_conflicts(inputs: Inputs) -> Findings:
    """Yield a caution and the estimates that lie far out in their priors, or say that none do."""
    rows = inputs["parameters"].query("prior_tail < @PRIOR_CONFLICT").itertuples()
    names = [f"{r.parameter}{f' ({r.level})' if r.level else ''} = {r.median:.3g}" for r in rows]
    if names:
        yield Caution(words="a prior conflicts with the data")
        yield (
            f"A prior conflicts with the data. The priors give less than {PRIOR_CONFLICT:.0%} to "
            f"values as extreme as {listed(names)}, and pull these estimates towards themselves. "
            "Wider priors in the study file would show how much that matters."
        )
    else:
        yield "No prior conflicts with the data."
