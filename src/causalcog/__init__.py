"""Reproducible analyses of experiments on causal cognition. Notebooks use `causalcog.api`."""

import time

# A job cannot vouch for a file that changed after this, when it may already have been read.
IMPORTED_AT = time.time()
