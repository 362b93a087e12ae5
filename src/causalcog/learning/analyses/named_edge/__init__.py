"""Shows what people and the ideal learner make of the edge in "Y, but not because of X"."""
