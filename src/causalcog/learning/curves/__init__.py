"""Fitting learning curves in Stan."""
