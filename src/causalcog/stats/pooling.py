"""The precision-weighted mean of independent estimates, and a test of whether they differ."""

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit


def pool(estimates: np.ndarray, errors: np.ndarray, df: np.ndarray) -> dict[str, float]:
    """Return the inverse-variance mean of two or more estimates, and Welch's test among them.

    Each standard error has `df` degrees of freedom. The weights are therefore noisy, so the
    interval is wider than `se` alone would make it, by a term that vanishes in large studies.
    """
    precision, count = errors**-2.0, len(estimates)
    weight, se = precision / precision.sum(), precision.sum() ** -0.5
    mean, mean_df = weight @ estimates, 1 / (weight**2 / df).sum()
    widened = se * np.sqrt(1 + 4 * (weight * (1 - weight) / df).sum())
    reach = stdtrit(mean_df, 0.975) * widened

    q = precision @ (estimates - mean) ** 2
    noise = ((1 - weight) ** 2 / df).sum() / (count**2 - 1)
    f = q / (count - 1) / (1 + 2 * (count - 2) * noise)
    return {
        "estimate": mean,
        "se": se,
        "low95": mean - reach,
        "high95": mean + reach,
        "p": 2 * stdtr(mean_df, -abs(mean) / widened),
        "Q": q,
        "p_differ": fdtrc(count - 1, 1 / (3 * noise), f),
    }
