"""Reproducible analyses of experiments on causal cognition. Notebooks use `causalcog.api`."""
