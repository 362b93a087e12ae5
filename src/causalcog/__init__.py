"""Reproducible analyses of experiments on causal cognition. Notebooks use `causalcog.api`."""

import atexit
import gc
import sys

# A job spends a fifth of its time in the garbage collector, mostly on what it imports.
if "snakemake" in sys.modules:
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
