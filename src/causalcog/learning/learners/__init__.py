"""Holds the ideal learner, and the bounded ones that are fitted to each person."""
