"""The mean of each condition, with main effects, interactions and simple effects."""
