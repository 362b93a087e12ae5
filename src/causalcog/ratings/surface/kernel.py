"""The kernel along one axis, and draws of a surface's slope from the derivative process."""

import numpy as np


def jitter(levels: np.ndarray) -> np.ndarray:
    """Return what is added to a kernel's diagonal. It is graded, so that no two eigenvalues tie."""
    return np.linspace(1e-8, 2e-8, len(levels))


def kernels(levels: np.ndarray, rho: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return Cov(f, f) with jitter, Cov(f', f) and Cov(f', f'). Each is (levels, levels) for each
    length-scale in `rho`."""
    rho = np.asarray(rho)[..., None, None]
    distance = (levels[:, None] - levels) / rho
    kernel = np.exp(-0.5 * distance**2)
    return (
        kernel + np.diag(jitter(levels)),
        -distance * kernel / rho,
        (1 - distance**2) * kernel / rho**2,
    )


def correlated(noise: np.ndarray, omega: np.ndarray) -> np.ndarray:
    """Give two responses' noise, (..., 2, first axis, second axis), the correlations `omega`."""
    first, second = np.moveaxis(noise, -3, 0)
    omega = omega[..., None, None]
    return np.stack([first, omega * first + np.sqrt(1 - omega**2) * second], axis=-3)


def draw_slopes(
    f: np.ndarray,
    levels: tuple[np.ndarray, np.ndarray],
    rho: np.ndarray,
    alpha: np.ndarray,
    omega: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Draw the slopes of f, (draws, responses, first axis, second axis), along the first axis.

    Given f, the slope is normal with a Kronecker covariance, so this is an exact draw. The
    length-scales `rho` are (draws, axes), and the SDs `alpha` are (draws, responses). The
    correlation `omega` is (draws, 1) with two responses, and (draws, 0) with one.
    """
    own, cross, derivative = kernels(levels[0], rho[:, 0])
    other = kernels(levels[1], rho[:, 1])[0]
    gain = np.linalg.solve(own, cross.mT).mT
    # Rounding can leave the conditional covariance slightly indefinite, so no Cholesky here.
    variances, directions = np.linalg.eigh(derivative - gain @ cross.mT)
    root = directions * np.sqrt(variances.clip(0))[:, None, :]

    noise = rng.standard_normal(f.shape)
    if omega.size:
        noise = correlated(noise, omega[:, 0])
    noise = root[:, None] @ noise @ np.linalg.cholesky(other).mT[:, None]
    return gain[:, None] @ f + alpha[:, :, None, None] * noise
