"""Compares two ideal learners on each person: one sees explanations alone, and one sees both."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import stdtrit

from causalcog.analyses.inputs import Inputs, Results
from causalcog.learning.learners.ideal import BELIEFS
from causalcog.learning.measures.persistence import Responders
from causalcog.learning.measures.responses import belief_in, edges_of, replayed, with_lapses
from causalcog.tables import select

REQUIRES = ("replay",)
RIVALS = ("explanations", "both")
# Only the first allows for repeated answers. The others are there to show what that changes.
METHODS = ("persistence", "shared_lapse", "own_lapse")
RECOVERY_LAPSES = (0.0, 0.2, 0.4)
RECOVERY_RUNS = 10
MAX_SIMULATED = 100  # people in a run
TIE = 1e-3  # a pure guesser fits both learners alike, up to the precision of the fit


def why_not(inputs: Inputs) -> str | None:
    """Return the reason to leave this analysis out if no one saw both kinds, or else None."""
    if not inputs.shared(edges_of)["evidence"].eq("both").any():
        return "No condition saw both observations and explanations."
    return None


def rival_beliefs(edges: pd.DataFrame, replay: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return the ideal learner's beliefs under each of `RIVALS`, as (edge responses, states)."""
    return {one: replayed(edges.assign(evidence=one), replay)[BELIEFS].to_numpy() for one in RIVALS}


def score(
    people: Responders, beliefs: np.ndarray, responses: np.ndarray, method: str
) -> dict[str, np.ndarray]:
    """Fit one learner's beliefs to responses of (runs, rows), by one of `METHODS`.

    The result holds `log_likelihood` and the fitted rates, each as (runs, people).
    """
    if method != "shared_lapse":
        return people.fit(beliefs, responses, persist=method == "persistence")
    scores, lapses = [], []
    for chance in (belief_in(beliefs, one) for one in responses):
        best = minimize_scalar(lambda e, p=chance: -np.log(with_lapses(p, e)).sum(), bounds=(0, 1))
        scores.append(np.bincount(people.person, np.log(with_lapses(chance, best.x))))
        lapses.append(np.full(people.people, best.x))
    return {"log_likelihood": np.array(scores), "lapse": np.array(lapses)}


def analyse(inputs: Inputs) -> Results:
    """Return the comparison for each person, its totals by method, and its recovery check."""
    edges = select(inputs.shared(edges_of), evidence="both")
    people, beliefs, parts = Responders.of(edges), rival_beliefs(edges, inputs["replay"]), []
    for method in METHODS:
        fits = {
            rival: score(people, beliefs[rival], edges["response"].to_numpy()[None], method)
            for rival in RIVALS
        }
        columns = {
            f"{name}_{rival}": one[0] for rival, fit in fits.items() for name, one in fit.items()
        }
        parts.append(
            pd.DataFrame(
                {"method": method, "participant": edges["participant"].unique(), **columns}
            )
        )
    each = pd.concat(parts, ignore_index=True)
    lead = each["log_likelihood_explanations"] - each["log_likelihood_both"]
    each = each.assign(favours_explanations=lead > TIE, favours_both=lead < -TIE, difference=lead)

    totals = {
        n: "mean" if n.startswith(("lapse", "persistence")) else "sum" for n in each.columns[2:]
    }
    by_method = each.groupby("method", sort=False)
    summary = by_method.agg(totals).assign(
        se=by_method["difference"].std() * np.sqrt(people.people)
    )
    reach = stdtrit(people.people - 1, 0.975) * summary["se"]
    summary = summary.assign(
        low95=summary["difference"] - reach,
        high95=summary["difference"] + reach,
        participants=people.people,
        share_explanations=summary["favours_explanations"] / people.people,
    )
    recovered = recovery(edges, inputs["replay"], inputs.rng(), dict.fromkeys(METHODS, score))
    return {
        "evidence": summary.reset_index(),
        "evidence_by_participant": each,
        "evidence_recovery": recovered,
    }


def recovery(
    edges: pd.DataFrame, replay: pd.DataFrame, rng: np.random.Generator, scorers: dict
) -> pd.DataFrame:
    """Return how each method classes simulated people, whose learner is known.

    They see these trials, and repeat their answers as often as these people did. `scorers` maps
    each method's name to a function like `score`.
    """
    edges = edges[edges["participant"].isin(edges["participant"].unique()[:MAX_SIMULATED])]
    people, beliefs, rows = Responders.of(edges), rival_beliefs(edges, replay), []
    for truth in RIVALS:
        persistence = people.fit(beliefs[truth], edges["response"].to_numpy()[None])["persistence"][
            0
        ]
        for lapse in RECOVERY_LAPSES:
            responses = people.simulate(beliefs[truth], lapse, persistence, RECOVERY_RUNS, rng)
            for method, scorer in scorers.items():
                alone, both = (
                    scorer(people, beliefs[one], responses, method)["log_likelihood"]
                    for one in RIVALS
                )
                rows.append(
                    (truth, lapse, method, (alone - both > TIE).sum(axis=1).mean(), people.people)
                )
    return pd.DataFrame(
        rows, columns=["truth", "lapse", "method", "favours_explanations", "participants"]
    )
