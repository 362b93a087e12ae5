"""Recomputes each published number from this run's tables, and judges it."""
