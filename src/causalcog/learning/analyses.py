"""Every analysis of a learning study that needs no Stan, done right or as the paper did it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from causalcog.learning.accuracy import accuracy_tables, switch_tables
from causalcog.learning.asymptotes import asymptote_table
from causalcog.learning.contrasts import contrast_table
from causalcog.learning.evidence import evidence_tables
from causalcog.learning.information import information_gain
from causalcog.learning.negative import named_edge_tables, third_node_tables
from causalcog.learning.responses import edge_responses
from causalcog.learning.shares import Bootstrap
from causalcog.tables import Tables


@dataclass(frozen=True)
class Method:
    lag: int  # trials that the model has not yet seen
    resample: Literal["participants", "rows"]
    evidence: tuple[str, ...]


RIGHT = Method(lag=0, resample="participants", evidence=("shared_lapse", "own_lapse"))
AS_PUBLISHED = Method(lag=1, resample="rows", evidence=("floor",))


def analyse(
    given: Tables, seed: int, resamples: int, method: Method = RIGHT
) -> dict[str, pd.DataFrame]:
    """`given` holds the tables clean, replay, design and left_out."""
    trials, conditions = given["clean"], list(given["design"]["condition"])
    left_out = set(given["left_out"]["analysis"])
    edges = edge_responses(trials, given["replay"], method.lag)
    rng = np.random.default_rng(seed)
    bootstrap = Bootstrap(resamples, rng, method.resample)

    analyses = {
        "accuracy": lambda: accuracy_tables(edges, bootstrap),
        "asymptotes": lambda: {"asymptotes": asymptote_table(trials)},
        "contrasts": lambda: {"contrasts": contrast_table(edges, conditions, rng)},
        "switches": lambda: switch_tables(edges, bootstrap, conditions),
        "evidence": lambda: evidence_tables(
            edges, given["replay"], rng, method.evidence, method.lag
        ),
        "named_edge": lambda: named_edge_tables(edges, bootstrap),
        "third_node": lambda: third_node_tables(edges, bootstrap),
        "information": lambda: _information_tables(trials, bootstrap),
    }
    tables: dict[str, pd.DataFrame] = {}
    for name, analysis in analyses.items():
        if name not in left_out:
            tables |= analysis()
    return tables


def _information_tables(trials: pd.DataFrame, bootstrap: Bootstrap) -> dict[str, pd.DataFrame]:
    gains = information_gain(trials)
    ids = ["participant", "condition", "nodes", "trial"]
    rows = gains.melt(ids, ["chosen", "best", "random"], var_name="test", value_name="hit")
    by_trial = Bootstrap(bootstrap.resamples, bootstrap.rng).shares(
        rows, ["nodes", "trial", "test"]
    )
    return {
        "information": gains,
        "information_by_trial": by_trial.table().rename(columns={"share": "bits"}),
    }
