"""Print tables of docs/validation.md, as Markdown."""

import argparse
import operator
import os
from concurrent.futures import ProcessPoolExecutor

import pandas as pd
from threadpoolctl import threadpool_limits

from validation import curves, factorials, pooling, questions, surfaces, theories

TOPICS = (questions, factorials, theories, pooling, surfaces, curves)
UNSHARED = ("estimate", "its SE")  # every other column of decimals is a share


def _cell(column: str, value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return "" if pd.isna(value) else f"{value:.4f}" if column in UNSHARED else f"{value:.1%}"


def main() -> None:
    """Run the tables that are asked for, or all of them."""
    parser = argparse.ArgumentParser(prog="python -m validation")
    parser.add_argument("tables", nargs="*", help="their titles")
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--cores", type=int, default=os.cpu_count())
    arguments = parser.parse_args()
    with ProcessPoolExecutor(arguments.cores, initializer=threadpool_limits, initargs=(1,)) as pool:
        for title, work in (one for topic in TOPICS for one in topic.tables(arguments.runs)):
            if title in (arguments.tables or [title]):
                table = pd.DataFrame(pool.map(operator.call, work))
                rows = [
                    map(_cell, table, row, strict=True) for row in table.itertuples(index=False)
                ]
                lines = [table, ["---"] * table.shape[1], *rows]
                print(
                    f"## {title}\n",
                    *(f"| {' | '.join(one)} |" for one in lines),
                    "",
                    sep="\n",
                    flush=True,
                )


if __name__ == "__main__":
    main()
