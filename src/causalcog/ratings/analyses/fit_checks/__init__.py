"""Whether the fitted Gaussian process could have produced the data."""
