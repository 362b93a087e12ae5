"""Repeats the analyses as Nam et al. (2023) made them, to check their printed numbers.

They differ from the right ones in four ways. The model has seen one trial fewer than the person.
Its responses are one random draw. Rows are resampled, not participants. And probabilities are
floored, in place of a lapse.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from causalcog.analyses.inputs import Inputs, Results
from causalcog.audit.contrasts import model_contrasts, summarise_draws
from causalcog.learning.analyses.accuracy.tables import accuracy_tables
from causalcog.learning.analyses.evidence import tables as evidence
from causalcog.learning.analyses.named_edge.tables import named_edge_tables
from causalcog.learning.analyses.switches.tables import switch_tables
from causalcog.learning.analyses.third_node.tables import third_node_tables
from causalcog.learning.devices.graphs import STATES, devices
from causalcog.learning.learners.ideal import BELIEFS
from causalcog.learning.measures.persistence import Responders
from causalcog.learning.measures.responses import belief_in, edge_responses
from causalcog.learning.measures.shares import Bootstrap, Shares
from causalcog.study.columns import NODES
from causalcog.tables import select

REQUIRES = ("replay",)
KEPT = (
    "accuracy",
    "contrasts",
    "switches",
    "evidence",
    "evidence_recovery",
    "named_edge",
    "third_node",
)
FLOOR = 1e-9
REDRAW_Z = 2.576  # one sampled response an edge lands this near its expectation 99% of the time


def one_trial_behind(replay: pd.DataFrame) -> pd.DataFrame:
    """Return the replay with each belief a trial late, so that a set starts from the prior."""
    by_set = replay.groupby(["participant", "set", "evidence", "pair"])[BELIEFS]
    pairs = replay.groupby(["participant", "set"])["pair"].transform("nunique").to_numpy()
    behind = by_set.shift().to_numpy(copy=True)
    for nodes in range(2, len(NODES) + 1):
        if (first := (replay["trial"] == 1) & (pairs == nodes * (nodes - 1) // 2)).any():
            behind[first] = devices(nodes).indicators.mean(axis=0)[: len(STATES)]
    return replay.assign(**dict(zip(BELIEFS, behind.T)))


@dataclass(frozen=True)
class RowBootstrap(Bootstrap):
    """Resamples rows, and so treats one person's responses as independent."""

    def shares(self, rows: pd.DataFrame, by: list[str]) -> Shares:
        """Return the mean of the column `hit` in each group of `by`, with rows resampled."""
        grouped = rows.groupby(by)
        groups, group = grouped["hit"].agg(n="size", share="mean").reset_index(), grouped.ngroup()
        # For the named edge, the paper resamples within the edge's previous response.
        strata = rows.groupby([group, rows["previous"] if "template" in by else group])["hit"]
        size, share = strata.size(), strata.mean().clip(0, 1)
        hits = self.rng.binomial(size, share, (self.resamples, len(size)))
        starts = np.unique(size.index.get_level_values(0), return_index=True)[1]
        reach = (
            REDRAW_Z * np.sqrt((rows["hit"] * (1 - rows["hit"])).groupby(group).sum()) / groups["n"]
        )
        redraws = {"redraw_low": groups["share"] - reach, "redraw_high": groups["share"] + reach}
        return _WithRedraws(
            groups, np.add.reduceat(hits, starts, axis=1) / groups["n"].to_numpy(), redraws
        )


@dataclass(frozen=True)
class _WithRedraws(Shares):
    """Adds the range in which one random draw of the model's responses would put each share."""

    redraws: dict[str, pd.Series]

    def table(self) -> pd.DataFrame:
        """Return the shares with their intervals, and with that range."""
        return super().table().assign(**self.redraws)


def floored(
    people: Responders, beliefs: np.ndarray, responses: np.ndarray, _: str = ""
) -> dict[str, np.ndarray]:
    """Score responses as `evidence.score` does, but with a floor on chances and nothing fitted."""
    logs = (np.log(belief_in(beliefs, one).clip(FLOOR)) for one in responses)
    return {"log_likelihood": np.array([np.bincount(people.person, one) for one in logs])}


def analyse(inputs: Inputs) -> Results:
    """Return the paper's versions of the tables in `KEPT`, each named `as_published_<table>`."""
    rng, conditions, replay = (
        inputs.rng(),
        inputs.design.conditions_in_order,
        one_trial_behind(inputs["replay"]),
    )
    edges, bootstrap = (
        edge_responses(inputs["clean"], replay),
        RowBootstrap(inputs.settings["resamples"], rng),
    )
    # The paper has no best guess, and so none was put a trial behind.
    tables = accuracy_tables(edges, bootstrap) | switch_tables(edges, bootstrap, conditions)
    tables["accuracy"] = tables["accuracy"].query("source != 'best_guess'")
    if len(conditions) > 1:
        draws = model_contrasts(edges, conditions, rng)
        ends = (
            draws.groupby(["condition", "other"], sort=False)["estimate"]
            .agg(["min", "max"])
            .to_numpy()
            .T
        )
        tables["contrasts"] = summarise_draws(draws).assign(redraw_low=ends[0], redraw_high=ends[1])
    if edges["explanation_positive"].eq(0).any():
        # The previous response, told from X to Y as the answers are.
        flip = (edges["pair"].str[0] != edges["explanation_x"]) & edges["previous"].isin([0, 1])
        tables |= named_edge_tables(
            edges.assign(previous=edges["previous"].mask(flip, 1 - edges["previous"])), bootstrap
        )
        tables |= third_node_tables(edges, bootstrap)
    if len(both := select(edges, evidence="both")):
        people, responses = Responders.of(both), both["response"].to_numpy()[None]
        alone, together = (
            floored(people, one, responses)["log_likelihood"]
            for one in evidence.rival_beliefs(both, replay).values()
        )
        counts: dict = {
            "favours_explanations": (alone > together).sum(),
            "favours_both": (alone < together).sum(),
        }
        counts |= {
            "log_likelihood_explanations": alone.sum(),
            "log_likelihood_both": together.sum(),
        }
        counts["share_explanations"] = counts["favours_explanations"] / people.people
        tables["evidence"] = pd.DataFrame(
            [{"method": "floor", **counts, "participants": people.people}]
        )
        tables["evidence_recovery"] = evidence.recovery(
            both, inputs["replay"], rng, {"floor": floored}
        )
    return {f"as_published_{name}": tables[name] for name in KEPT if name in tables}
