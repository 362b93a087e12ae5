"""Intervals, the mixed logit, and compiling, running and checking Stan."""
