import numpy as np
import pytest

from mcmc_lab.scene import contours


@pytest.mark.parametrize("mass", [0.2, 0.5, 0.95])
def test_a_round_normal_has_the_circle_that_holds_the_mass(mass):
    grid = np.linspace(-6, 6, 301)
    layer = contours(grid + 2, grid, -(grid**2 + grid[:, None] ** 2) / 2, masses=[mass])
    radius = np.sqrt(-2 * np.log(1 - mass))
    np.testing.assert_allclose(np.hypot(layer.x - 2, layer.y)[:-1], radius, rtol=0.01)
    length = np.nansum(np.hypot(np.diff(layer.x), np.diff(layer.y)))
    assert length == pytest.approx(2 * np.pi * radius, rel=0.01)
