"""Reports the fitted learning curves, and whether they could have produced the data."""
