import numpy as np
import pytest
from scipy import special, stats

from mcmc_core.teaching.ising import (
    CRITICAL_TEMPERATURE,
    Ising,
    energy,
    exact_energy,
    field_of,
)

FIELD = field_of(np.where(np.arange(16).reshape(4, 4) % 3, 1, -1), 0.35)


def chance_of_fit(model, kernel, chains=20_000):
    """Exact draws of 4 × 4 grids take two steps. The least p-value of what they then look like."""
    rng = np.random.default_rng(0)
    grids, chances = model.enumerated(4)
    start = grids[rng.choice(len(grids), chains, p=chances)]
    end = kernel(rng, kernel(rng, start))
    assert np.mean(np.any(end != start, axis=(1, 2))) > 0.5

    def fit(statistic):
        values, kinds = np.unique(statistic(grids), return_inverse=True)
        due = chains * np.bincount(kinds, chances)
        seen = np.bincount(np.searchsorted(values, statistic(end)), minlength=len(values))
        common = due > 5
        return stats.chi2.sf(np.sum((seen - due)[common] ** 2 / due[common]), common.sum())

    return min(map(fit, (energy, lambda s: s.sum(axis=(1, 2)), lambda s: s[:, 0] @ [1, 2, 4, 8])))


@pytest.mark.parametrize("kernel", ["single_flips", "cluster_flips"])
@pytest.mark.parametrize("model", [Ising(2.3), Ising(3.0, FIELD)], ids=["magnet", "posterior"])
def test_a_kernel_keeps_the_target(model, kernel):
    assert chance_of_fit(model, getattr(model, kernel)) > 1e-5


def test_planted_bugs_do_not_keep_it():
    model = Ising(3.0, FIELD)
    assert chance_of_fit(model, lambda rng, s: model.redraw(rng, s, np.True_)) < 1e-9  # all cells at once
    assert chance_of_fit(model, Ising(3.0).cluster_flips) < 1e-9
    assert chance_of_fit(model, Ising(3.2, FIELD).single_flips) < 1e-9


def test_the_posterior_is_the_prior_times_the_chance_of_the_noise():
    grids, prior = Ising(2.0).enumerated(4)
    flipped = np.sum(grids != grids[12345], axis=(1, 2))
    joint = prior * 0.2**flipped * 0.8 ** (16 - flipped)
    np.testing.assert_allclose(Ising(2.0, field_of(grids[12345], 0.2)).enumerated(4)[1], joint / joint.sum())


@pytest.mark.parametrize("temperature", [1.0, 2.0, CRITICAL_TEMPERATURE, 2.27, 5.0])
def test_kaufmans_energy_is_the_sum_over_every_grid(temperature):
    grids, chances = Ising(temperature).enumerated(4)
    assert exact_energy(4, temperature) == pytest.approx(chances @ energy(grids), abs=1e-7)


@pytest.mark.parametrize("temperature", [1.0, 1.75, 3.0, 5.0])
def test_away_from_the_transition_a_large_grid_has_onsagers_energy(temperature):
    k = 2 / temperature
    integral = special.ellipk((2 * np.sinh(k) / np.cosh(k) ** 2) ** 2)
    endless = -(1 + 2 / np.pi * (2 * np.tanh(k) ** 2 - 1) * integral) / np.tanh(k)
    assert exact_energy(64, temperature) == pytest.approx(endless, abs=1e-7)
