"""Turning a ratings study's files into one checked row for each trial."""
