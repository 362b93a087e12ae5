"""The mean rating and its slopes in every cell, and the trend along each probability."""
