"""Reads a set's candidate graphs, and checks its allowed tests."""

import numpy as np
import pandas as pd

from causalcog.data.raw import Raw
from causalcog.learning.devices.graphs import STATES, devices, from_bits
from causalcog.learning.devices.options import (
    BETWEEN_CANDIDATES,
    KINDS_OF_TEST,
    all_tests,
    allowed_tests,
)
from causalcog.learning.trials import by_nodes, positions, true_devices
from causalcog.study.columns import per_node, per_pair


def read_candidates(raw: Raw, trials: pd.DataFrame, others: list[str]) -> pd.Series:
    """Return the names of each trial's candidate graphs, or "" where the true one is alone.

    `others` names the columns that hold the candidates other than the true graph.
    """
    found = pd.Series("", trials.index)
    for nodes, group in by_nodes(trials):
        space, listed = devices(nodes), [true_devices(group, nodes)]
        for other in others:
            columns = per_pair(other, nodes)
            if columns[0] not in raw:
                raw.problems.append(
                    f"{raw.places[0][0]}: there is no column {other!r} or {columns[0]!r}, "
                    "for `candidates`"
                )
                continue
            cells = pd.DataFrame(
                {name: raw.choices(name, dict(zip(STATES, STATES))) for name in columns}
            )
            states = positions(cells.loc[group.index], columns, STATES)
            listed.append(np.where((states >= 0).all(axis=1), space.find(states), -1))
            wrong = group.index[(states >= 0).any(axis=1) & (listed[-1] < 0)]
            raw.flag(
                columns[0],
                trials.index.isin(wrong),
                "is in a candidate that is incomplete, or has a loop",
            )
        distinct, which = np.unique(np.stack(listed, axis=1), axis=0, return_inverse=True)
        kept = (sorted(set(own) - {-1}) for own in distinct)
        names = [BETWEEN_CANDIDATES.join(map(space.name, own)) if own[1:] else "" for own in kept]
        found[group.index] = np.array(names)[which]
    return found


def check_tests(raw: Raw, trials: pd.DataFrame) -> None:
    """Check that the column `tests` can be read, and allows the test that each trial made."""
    for nodes, alike in by_nodes(trials):
        for words, group in alike.groupby("tests"):
            if (allowed := allowed_tests(words, nodes)) is None:
                why = (
                    f"is not one of {', '.join(map(repr, KINDS_OF_TEST))}, "
                    "or a list such as 'none, A, B-C'"
                )
                raw.flag("tests", trials.index.isin(group.index), why)
                continue
            forced = positions(group, per_node("forced", nodes), ("on", "off"))
            on_offer = {test for test, flag in zip(all_tests(nodes), allowed) if flag}
            barred = [
                test not in on_offer for test in zip(from_bits(forced == 0), from_bits(forced == 1))
            ]
            raw.flag(
                "tests",
                trials.index.isin(group.index[barred]),
                "does not allow the test that was made",
            )
