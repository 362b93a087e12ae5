"""python -m benchmarks [PART ...]. It needs the papers' data, by download or from a mirror."""

import argparse
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks import fits, library, pipeline

PARTS = ("fits", "dense", "pipeline", "library")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", choices=PARTS, help="by default, all")
parser.add_argument("--peer", type=Path, default=".peer/bin/python", help="Python with PyMC")
parser.add_argument("--rscript", help="Rscript with lme4, to time glmer")
arguments = parser.parse_args()
parts, yardstick_seconds = arguments.parts or PARTS, None

with threadpool_limits(1):  # as in every rule
    if "fits" in parts:
        yardstick_seconds = fits.beside_yardstick("oneill2021", arguments.peer)
        fits.beside_yardstick("morris2019", arguments.peer)
    if "dense" in parts:
        fits.beside_dense_model("oneill2021")
    if "pipeline" in parts:
        pipeline.commands(yardstick_seconds)
        pipeline.compiling()
    if "library" in parts:
        library.calls()
        library.cleaning()
        library.mixed_logit(arguments.rscript)
