"""Summaries of draws. Every interval states its kind and its probability."""

import numpy as np


def summarise_posterior(draws: np.ndarray, *percents: int) -> dict[str, np.ndarray]:
    """Median, SD and highest-density intervals along the first axis."""
    from arviz_stats.base import array_stats  # half a second, which drawing need not wait for

    draws = np.sort(np.moveaxis(draws, 0, -1))  # once, since every summary below sorts
    summary = {"median": np.median(draws, axis=-1), "sd": draws.std(axis=-1, ddof=1)}
    for percent in percents:
        ends = array_stats.hdi(draws, percent / 100, axis=-1)
        summary |= {f"low{percent}": ends[..., 0], f"high{percent}": ends[..., 1]}
    return summary
