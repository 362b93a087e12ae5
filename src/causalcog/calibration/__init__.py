"""Checks the two Stan programs by simulation-based calibration."""
