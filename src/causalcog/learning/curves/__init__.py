"""Fits learning curves in Stan."""
