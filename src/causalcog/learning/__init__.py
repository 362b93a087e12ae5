"""Models how people learn causal graphs, and analyses their responses."""
