"""The questions that a study file asks, each answered in its own words."""
