"""What every table is made of: rows that can be worked out apart."""

from collections.abc import Callable

import pandas as pd

type Row = dict[str, object]
type Table = tuple[str, list[Callable[[], Row]]]  # its title, and the work behind each row


def averaged(outcome: Callable[[int], Row], runs: int) -> Row:
    """Return the number of runs, and the mean of each of their outcomes. Seeds count from 0."""
    outcomes = pd.DataFrame(map(outcome, range(runs))).astype(float)
    return {"datasets": runs, **outcomes.mean()}
