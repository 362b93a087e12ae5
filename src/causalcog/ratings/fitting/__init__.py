"""Fitting each theory to ratings or choices, and comparing them on people whom they have not seen."""
