"""Statistics that both kinds of study use: intervals, tests, likelihoods, optimising and Stan."""
