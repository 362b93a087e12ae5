"""Summaries of draws. Every interval states its kind and its probability."""

import numpy as np

ALPHA = 0.05  # below which a p value is called clear, as where a 95% interval excludes zero


def summarise_posterior(draws: np.ndarray, *percents: int) -> dict[str, np.ndarray]:
    """Return the median, SD and highest-density intervals of draws along the first axis.

    The keys are `median`, `sd`, and a pair such as `low95` and `high95` for each of `percents`.
    """
    # Imported here, so that a job which needs no such interval does not wait for ArviZ to load.
    from arviz_stats.base import array_stats

    draws = np.sort(np.moveaxis(draws, 0, -1))  # so the SD's rounding cannot depend on their order
    summary = {"median": np.median(draws, axis=-1), "sd": draws.std(axis=-1, ddof=1)}
    for percent in percents:
        low, high = np.moveaxis(array_stats.hdi(draws, prob=percent / 100), -1, 0)
        summary |= {f"low{percent}": low, f"high{percent}": high}
    return summary
