"""Simulated ratings experiments, for examples and for planning a study."""
