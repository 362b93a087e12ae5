"""Simulation-based calibration of the two Stan programs."""
