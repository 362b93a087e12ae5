"""Summaries of draws. Every interval states its kind and its probability."""

import numpy as np


def summarise_posterior(draws: np.ndarray, *percents: int) -> dict[str, np.ndarray]:
    """Median, SD and highest-density intervals along the first axis.

    The intervals are ArviZ's, whose import would take longer than the jobs that call this.
    """
    draws = np.sort(np.moveaxis(draws, 0, -1))
    summary = {"median": np.median(draws, axis=-1), "sd": draws.std(axis=-1, ddof=1)}
    for percent in percents:
        span = int(percent / 100 * draws.shape[-1])
        ends = {"low": draws[..., :-span], "high": draws[..., span:]}
        narrowest = (ends["high"] - ends["low"]).argmin(axis=-1, keepdims=True)
        for end, values in ends.items():
            summary[f"{end}{percent}"] = np.take_along_axis(values, narrowest, -1)[..., 0]
    return summary
