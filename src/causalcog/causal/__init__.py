"""Causal structures, the scenarios that people judge, and theories of causal strength."""
