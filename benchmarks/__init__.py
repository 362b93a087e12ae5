"""Speed, as ratios taken in one run. docs/speed.md has the figures."""
