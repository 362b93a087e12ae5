import numpy as np
from scipy import optimize

from causalcog.stats.optimise import minimise, within


def test_many_rosenbrock_valleys_at_once():
    shifts = np.random.default_rng(1).normal(size=(30, 3))

    def objective(x, which):
        return optimize.rosen((x - shifts[which]).T), optimize.rosen_der((x - shifts[which]).T).T

    x, _, converged = minimise(objective, np.zeros((30, 3)), tolerance=1e-12)
    assert converged.all()
    np.testing.assert_allclose(x, 1 + shifts, atol=1e-4)
    assert not minimise(objective, np.zeros((30, 3)), max_steps=3)[2].any()


def test_a_bound_is_reached():
    targets = np.array([[-1.0], [0.3], [2.0]])

    def objective(u, which):
        gap = within(u) - targets[which]
        return gap[:, 0] ** 2, 2 * gap * np.sin(2 * u)

    np.testing.assert_allclose(
        within(minimise(objective, np.full((3, 1), 0.7))[0]), [[0], [0.3], [1]], atol=1e-3
    )
