"""Fitting each theory to ratings or choices, and comparing them on held-out people."""
