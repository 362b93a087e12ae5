"""Describes the devices (causal graphs) that people learn about, and the evidence they give."""
