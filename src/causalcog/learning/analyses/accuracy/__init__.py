"""Measures how often people, and the ideal learner in expectation, get an edge right."""
