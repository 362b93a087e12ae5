"""Turns a learning study's files into one checked row for each trial."""
