"""The ideal learner's beliefs after every trial."""
