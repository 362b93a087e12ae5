"""Counts changes to and from the correct edge, beside what accuracy alone would give."""
