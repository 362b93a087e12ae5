"""python -m benchmarks [PART ...]. It needs the papers' data, by download or from a mirror."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import fits, library, pipeline

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--peer", type=Path, default=".peer/bin/python", help="Python with PyMC")
parser.add_argument("--baseline", help="the `causalcog` command of another version, to compare")
parser.add_argument(
    "--bramley", type=Path, help="Bramley et al.'s Experiment 1, as a CSV of trials"
)
PARTS = {
    "commands": lambda given: pipeline.commands(given.baseline),
    "fits": lambda given: fits.others(given.bramley),
    "yardstick": lambda given: fits.beside_yardstick(given.peer),
    "dense": lambda _: fits.beside_dense_model(),
    "calls": lambda _: library.calls(),
    "cleaning": lambda _: library.cleaning(),
    "compiling": lambda _: pipeline.compiling(),
}
parser.add_argument("parts", nargs="*", choices=list(PARTS), help="by default, all")
arguments = parser.parse_args()

with threadpool_limits(1):  # as in every rule
    for part in arguments.parts or PARTS:
        PARTS[part](arguments)
