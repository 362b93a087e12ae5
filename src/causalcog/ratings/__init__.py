"""Causal judgment and confidence: the Gaussian process and what is made from it."""
