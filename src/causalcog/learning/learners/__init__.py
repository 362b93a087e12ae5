"""The ideal learner, and bounded ones that are fitted to each person."""
