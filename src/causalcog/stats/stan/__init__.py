"""Compiling and running Stan programs, behind a convergence gate."""
