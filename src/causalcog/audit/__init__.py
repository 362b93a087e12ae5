"""Checks a paper's published numbers and conclusions against a run."""
