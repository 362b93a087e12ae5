"""Measures how much people's tests were expected to teach, beside the best and a random test."""
