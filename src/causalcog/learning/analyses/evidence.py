"""Do people who see both kinds of evidence use both, or the explanations alone?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import stdtrit

from causalcog.analyses.declaration import Analysis, Headline
from causalcog.analyses.given import Findings, Given, Results
from causalcog.grammar import counted
from causalcog.learning.measures.persistence import Responders
from causalcog.learning.measures.responses import belief_in, edges_of, model_beliefs, with_lapses
from causalcog.presentation.plotting import (
    GREY,
    PALETTE,
    Captioned,
    as_percent,
    legend_below,
    new_figure,
)
from causalcog.presentation.prose import Scale, is_clear
from causalcog.tables import select

ANALYSIS = Analysis(
    title="Which evidence people used",
    job="analyses",
    requires=("replay",),
    needs=("clean", "design", "replay"),
    settings=("seed",),
    tables={
        "evidence": "Explanations alone against both kinds of evidence",
        "evidence_recovery": "How simulated people are classed",
        "evidence_by_participant": "",
    },
)
RIVALS = ("explanations", "both")
# Only the first allows for repeated answers. The others are there to show what that changes.
METHODS = ("persistence", "shared_lapse", "own_lapse")
RECOVERY_LAPSES = (0.0, 0.2, 0.4)
RECOVERY_RUNS = 10
MAX_SIMULATED = 100  # people in a run
TIE = 1e-3  # a pure guesser fits both learners alike, up to the precision of the fit


def why_not(given: Given) -> str | None:
    if not given.shared(edges_of)["evidence"].eq("both").any():
        return "No condition saw both observations and explanations."
    return None


def rival_beliefs(edges: pd.DataFrame, replay: pd.DataFrame) -> dict[str, np.ndarray]:
    return {rival: model_beliefs(edges.assign(evidence=rival), replay) for rival in RIVALS}


def score(
    people: Responders, beliefs: np.ndarray, responses: np.ndarray, method: str
) -> dict[str, np.ndarray]:
    if method != "shared_lapse":
        return people.fit(beliefs, responses, persist=method == "persistence")
    scores, lapses = [], []
    for chance in (belief_in(beliefs, one) for one in responses):
        best = minimize_scalar(lambda e, p=chance: -np.log(with_lapses(p, e)).sum(), bounds=(0, 1))
        scores.append(np.bincount(people.person, np.log(with_lapses(chance, best.x))))
        lapses.append(np.full(people.people, best.x))
    return {"log_likelihood": np.array(scores), "lapse": np.array(lapses)}


def analyse(given: Given) -> Results:
    edges = select(given.shared(edges_of), evidence="both")
    people, beliefs, parts = Responders.of(edges), rival_beliefs(edges, given["replay"]), []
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
    recovered = recovery(edges, given["replay"], given.rng(), dict.fromkeys(METHODS, score))
    return {
        "evidence": summary.reset_index(),
        "evidence_by_participant": each,
        "evidence_recovery": recovered,
    }


def recovery(
    edges: pd.DataFrame, replay: pd.DataFrame, rng: np.random.Generator, scorers: dict
) -> pd.DataFrame:
    """How each method classes simulated people, whose learner is known. They see these trials,
    and repeat their answers as often as these people did."""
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


def findings(given: Given) -> Findings:
    row = select(given["evidence"], method="persistence").iloc[0]
    verdict = "The data do not say which evidence people used"
    if is_clear(row):
        better = "the explanations alone" if row["difference"] > 0 else "both kinds of evidence"
        verdict = f"A learner who uses {better} describes people better"
    tied = row["participants"] - row["favours_explanations"] - row["favours_both"]
    yield Headline(
        rank=45,
        text=f"{verdict}: of the {row['participants']} who saw both kinds, "
        f"{row['favours_explanations']} "
        f"fit explanations alone better and {row['favours_both']} fit "
        f"both{f' ({tied} tie)' * bool(tied)}, and the log likelihood of explanations alone "
        f"minus both is {Scale(digits=1).difference(row)}.",
    )
    plain = select(given["evidence"], method="shared_lapse").iloc[0]
    yield (
        f"That allows for people keeping their last answer, as they are fitted to "
        f"{row['persistence_both']:.0%} "
        f"of the time. Ignoring it would class "
        f"{counted(plain['favours_explanations'], 'participant')} "
        "as using explanations alone."
    )


def methods(given: Given) -> str:
    return (
        "Sources of evidence were compared by the likelihood of each edge response, "
        "with a lapse rate "
        "and a probability of keeping the last answer fitted to each person."
    )


def figures(given: Given) -> Iterator[Captioned]:
    figure = new_figure(3.1)
    left, right = figure.subplots(1, 2, width_ratios=[3, 2])
    lead = np.sort(select(given["evidence_by_participant"], method="persistence")["difference"])
    palette = {"explanations": PALETTE[1], "both": PALETTE[2]}
    for colour, part in zip(palette.values(), (lead.clip(0), lead.clip(max=0))):
        left.stairs(part, fill=True, color=colour)
    left.axhline(0, color=GREY, linewidth=0.6)
    left.locator_params("x", integer=True)
    left.set(
        title="People who saw both kinds of evidence",
        xlabel="Participants, in order",
        ylabel="Log likelihood:\nexplanations alone minus both",
    )
    for truth, colour in palette.items():
        for method, style, words in (
            ("persistence", "o-", "allowed for"),
            ("shared_lapse", "x--", "ignored"),
        ):
            rows = select(given["evidence_recovery"], truth=truth, method=method)
            share = rows["favours_explanations"] / rows["participants"]
            right.plot(
                rows["lapse"], share, style, color=colour, label=f"Use {truth}; repeats {words}"
            )
    as_percent(right)
    right.set(
        title="Simulated people",
        xlabel="True lapse rate",
        ylabel="Classed as using\nexplanations alone",
        xticks=RECOVERY_LAPSES,
        ylim=(-0.04, 1.04),
    )
    legend_below(figure, right, columns=2)
    caption = (
        "Left: which learner describes each person better; above zero favours explanations alone. "
        "Right: how simulated people are classed, who repeat their answers as often as these did."
    )
    yield Captioned("evidence", figure, caption)
