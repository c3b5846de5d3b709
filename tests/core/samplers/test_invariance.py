"""Every sampler of the catalogue, untuned, keeps every target of the catalogue."""

from dataclasses import replace

import numpy as np
import pytest

from mcmc_core.base import Target, Truth
from mcmc_core.numerics.quadrature import quadrature_truth
from mcmc_core.samplers import (
    Gibbs,
    IndependentDraw,
    Metropolis,
    MultiplicativeStep,
    NormalStep,
    StudentSource,
    UniformStep,
    gibbs,
)
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.metric import DenseMetric
from mcmc_core.samplers.slice import Slice
from mcmc_core.samplers.tempering import Tempering
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.distributions import Beta, Gamma, Normal
from tests.core.invariance import faults, invariance_faults

# Chains × parameters. A costly step gets fewer chains.
BUDGET = {"gibbs": 20_000, "slice": 30_000, "mala": 60_000, "hmc": 30_000, "nuts": 6_000}
ONE_STATE = [name for name in SAMPLERS if name != "tempering"]


def chains_for(name, target):
    if name == "gibbs" and target.conditional is None:
        return 1_500
    return BUDGET.get(name, 100_000) // target.dim


@pytest.mark.parametrize("target_id", TARGETS)
@pytest.mark.parametrize("name", ONE_STATE)
def test_every_sampler_keeps_every_target(name, target_id):
    target = TARGETS[target_id].build()
    kernel = SAMPLERS[name].kernel.on(target)
    assert invariance_faults(kernel, chains=chains_for(name, target), least_moved=0.05) == []


def walled_target():
    """A wall on both sides, with a pole at one, and a wall above. No gradient and no conditionals."""
    distributions = Beta(0.7, 2.0), Gamma(1.5)

    class Mirrored:
        def cdf(self, y):
            return 1 - distributions[1].cdf(-y)

        def ppf(self, u):
            return -distributions[1].ppf(1 - u)

    return Target(
        lambda p: distributions[0].logpdf(p[:, 0]) + distributions[1].logpdf(-p[:, 1]),
        bounds=[(0, 1), (-np.inf, 0)],
        start=[0.3, -1],
        scale=[0.25, 1.2],
        truth=Truth(
            [distributions[0], Mirrored()],
            lambda rng, n: np.column_stack([rng.beta(0.7, 2, n), -rng.gamma(1.5, 1, n)]),
        ),
    )


@pytest.mark.parametrize("name", ONE_STATE)
def test_every_sampler_keeps_a_walled_target(name):
    target = walled_target()
    assert invariance_faults(SAMPLERS[name].kernel.on(target), chains=chains_for(name, target)) == []


@pytest.mark.parametrize("name", ["mala", "hmc", "nuts"])
def test_a_coarse_step_and_a_skewed_mass_matrix_are_corrected_for(name):
    target = TARGETS["correlated"].build()
    kernel = SAMPLERS[name].kernel(target, 0.6, DenseMetric(np.array([[1.0, 0.5], [0.5, 0.89]])))
    assert invariance_faults(kernel, chains=30_000) == []


@pytest.mark.parametrize(
    ("target_id", "proposal"),
    [
        ("banana", NormalStep(1.0, np.array([[1.0, 0.0], [0.6, 0.8]]))),
        ("two-modes", UniformStep(3.0)),
        ("gamma", MultiplicativeStep(1.0)),
        ("gamma", IndependentDraw(StudentSource(np.array([1.0]), np.array([[2.0]])))),
        ("correlated", IndependentDraw(StudentSource(np.ones(2), np.array([[2.0, 0], [1, 1]]), np.inf))),
    ],
)
def test_every_proposal_keeps_its_target(target_id, proposal):
    assert invariance_faults(Metropolis(TARGETS[target_id].build(), proposal)) == []


def test_a_slice_bracket_that_only_sometimes_spans_two_modes_keeps_them():
    """Within one mode, stepping out finds the whole slice wherever the bracket began."""
    target = TARGETS["two-modes"].build()
    assert invariance_faults(Slice(target, np.eye(1), width=3.0), chains=100_000) == []


def test_a_coarse_numerical_conditional_is_corrected_for(monkeypatch):
    def too_wide(i, points):
        return Normal(0.9 * points[:, 1 - i], 0.7)  # the true sd is 0.44

    monkeypatch.setattr(gibbs, "numerical_conditional", lambda target: too_wide)
    target = replace(TARGETS["correlated"].build(), conditional=None)
    assert invariance_faults(Gibbs(target), chains=20_000) == []


def test_random_scan_keeps_its_target():
    assert invariance_faults(Gibbs(TARGETS["correlated"].build(), random_scan=True), chains=50_000) == []


def test_the_check_notices_a_kernel_that_stands_still_and_a_wrong_hastings_term():
    target = TARGETS["gamma"].build()
    assert "moved" in invariance_faults(Metropolis(target, NormalStep(0.0)), chains=1000)[0]

    def slightly_wrong(rng, x):
        proposed, log_hastings = MultiplicativeStep(1.0)(rng, x)
        return proposed, 0.9 * log_hastings

    assert "marginal" in invariance_faults(Metropolis(target, slightly_wrong), chains=50_000)[0]


def exact_rung(kernel, beta, rng, n):
    """Draws from a tempered target: by quadrature, or by resampling many exact draws of the target."""
    target = kernel.target

    def log_ratio(points):
        return (1 - beta) * (kernel.reference.log_density(points) - target.log_density(points))

    if target.dim == 1:
        rung = Target(
            lambda p: beta * target.log_density(p) + (1 - beta) * kernel.reference.log_density(p),
            bounds=target.bounds,
        )
        return quadrature_truth(rung).draw(rng, n)
    points = target.truth.draw(rng, 10 * n)
    weights = np.exp(log_ratio(points) - log_ratio(points).max())
    return rng.choice(points, n, p=weights / weights.sum())


@pytest.mark.parametrize("target_id", TARGETS)
def test_tempering_keeps_every_target_when_each_rung_starts_from_its_own_distribution(target_id):
    target = TARGETS[target_id].build()
    rng = np.random.default_rng(0)
    betas, n = ([1, 0.3, 0.02], 50_000) if target.dim == 1 else ([1, 0.85, 0.7], 4_000)
    kernel = replace(
        Tempering.on(target), betas=np.array(betas), step_sizes=np.array([0.5, 1.0, 2.0]) / target.dim
    )
    start = target.truth.draw(rng, n)
    ladder = kernel.ladder(np.stack([start, *(exact_rung(kernel, b, rng, n) for b in betas[1:])], axis=1))
    with np.errstate(all="ignore"):
        end, block = kernel.advance(rng, ladder, 20)
    assert block.records["swapped"].mean() > 0.1
    assert faults(target, start, end.position, rng) == []
