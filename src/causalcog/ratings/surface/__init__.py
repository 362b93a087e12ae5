"""The Gaussian process, which fits a smooth surface of mean ratings over a grid of
probabilities."""
