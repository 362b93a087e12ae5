"""Records the ideal learner's beliefs after every trial."""
