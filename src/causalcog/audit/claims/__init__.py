"""Recomputing each published number from this run's tables, and judging it."""
