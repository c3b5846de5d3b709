"""NUTS's parts, against plain one-chain versions and closed forms."""

from dataclasses import replace

import numpy as np
import pytest

from mcmc_core import Target, summarise
from mcmc_core.samplers import run_chains, trajectory
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.integrator import energy, leapfrog, leapfrog_path
from mcmc_core.samplers.metric import DenseMetric, DiagonalMetric
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.samplers.termination import points_before_u_turn
from mcmc_core.teaching.targets import banana, correlated, funnel, gamma, normal
from tests.core.invariance import invariance_faults

SKEWED = DenseMetric(np.array([[1.0, 0.5], [0.5, 0.89]]))


def pucks(kernel, n, seed=0):
    rng = np.random.default_rng(seed)
    return kernel.init(kernel.target.truth.draw(rng, n)).with_momentum(kernel.metric.draw_momentum(rng, n))


def test_the_leapfrog_is_reversible_and_of_second_order():
    kernel = NoUTurn(banana(), 0.1, SKEWED)
    start, system = pucks(kernel, 50), (kernel.transform, kernel.metric)
    end = leapfrog(*system, start, 0.05, 20)
    assert leapfrog(*system, end, -0.05, 20).point == pytest.approx(start.point)
    assert leapfrog_path(*system, start, 0.05, 20).momentum[-1] == pytest.approx(end.momentum)
    coarse, fine = (
        energy(SKEWED, leapfrog(*system, start, 1 / n, n)) - energy(SKEWED, start) for n in (100, 200)
    )
    assert np.median(coarse / fine) == pytest.approx(4, rel=0.01)


@pytest.mark.parametrize("metric", [SKEWED, DiagonalMetric(np.array([0.25, 9.0]))])
def test_momentum_has_the_mass_matrix_as_its_covariance(metric):
    momentum = metric.draw_momentum(np.random.default_rng(0), 100_000)
    assert np.cov((momentum @ metric.cholesky).T) == pytest.approx(np.eye(2), abs=0.02)
    assert metric.velocity(momentum[:5]) == pytest.approx(momentum[:5] @ metric.cholesky @ metric.cholesky.T)


def has_u_turn(p):
    """Stan's rule, by recursion over one chain's momenta."""
    if len(p) == 1:
        return False
    half = len(p) // 2
    turns = (min(s[[0, -1]] @ SKEWED.inverse_mass @ s.sum(0)) <= 0 for s in (p, p[: half + 1], p[half - 1 :]))
    return has_u_turn(p[:half]) or has_u_turn(p[half:]) or any(turns)


@pytest.mark.parametrize("n", [2, 4, 16])
def test_checking_a_subtree_whole_agrees_with_recursion(n):
    momenta = 1 + np.random.default_rng(n).normal(scale=0.8, size=(n, 400, 2))
    expected = [has_u_turn(chain) for chain in momenta.swapaxes(0, 1)]
    assert 0.02 < np.mean(expected) < 0.98
    assert (points_before_u_turn(SKEWED, momenta) < n).tolist() == expected


@pytest.mark.parametrize("unbroken_depth", [0, 4])
def test_every_tree_stops_at_its_first_u_turn(monkeypatch, unbroken_depth):
    monkeypatch.setattr(trajectory, "UNBROKEN_DEPTH", unbroken_depth)
    kernel = NoUTurn(banana(), 0.1, SKEWED, jitter=0.0)
    run = run_chains(kernel, draws=40, chains=3, records=True, detail_rows=1000)
    starts = kernel.init(run.path[0, :-1]).with_momentum(run.records["momentum"][0])
    back, forth = (leapfrog_path(kernel.transform, SKEWED, starts, h, 256).momentum for h in (-0.1, 0.1))
    line, doublings = np.concatenate([back[:0:-1], forth]), run.details["doubling"]
    for step in range(40):
        first, last, turned = 256, 257, []
        for depth, forwards in enumerate(doublings["forwards"][doublings["step"] == step]):
            first, last = (first, last + 2**depth) if forwards else (first - 2**depth, last)
            turned.append(has_u_turn(line[first:last, step]))
        assert turned == [False] * (len(turned) - 1) + [True]


@pytest.mark.parametrize("unbroken_depth", [0, 4])
def test_a_subtrees_sample_is_drawn_in_proportion_to_exp_minus_energy(monkeypatch, unbroken_depth):
    monkeypatch.setattr(trajectory, "UNBROKEN_DEPTH", unbroken_depth)
    kernel, n = NoUTurn.on(normal()), 40_000
    system = kernel.transform, kernel.metric
    start = kernel.init(np.full((n, 1), 2.0)).with_momentum(np.ones((n, 1)))
    path = leapfrog_path(*system, start, 1.3, 4)
    energies = energy(kernel.metric, path)
    weights = np.exp(energies[0, 0] - energies[1:, 0])
    builder = trajectory.TreeBuilder(
        np.random.default_rng(0), kernel.metric, lambda puck: leapfrog(*system, puck, 1.3), energies[0]
    )
    monkeypatch.setattr(trajectory, "turns_when_joined", lambda *_: np.zeros(n, dtype=bool))
    subtree = builder.build_subtree(start, 2)
    assert weights.max() > 2 * weights.min()
    assert np.exp(subtree.log_weight[0]) == pytest.approx(weights.sum())
    shares = (subtree.sample.point == path.point[1:]).mean(axis=(1, 2))
    assert shares == pytest.approx(weights / weights.sum(), abs=0.01)


def test_large_energy_errors_are_weighed_rightly():
    kernel = replace(NoUTurn.on(normal()), step_size=1.4)
    assert invariance_faults(kernel, chains=100_000, steps=6) == []


def test_joined_subtrees_keep_the_target(monkeypatch):
    monkeypatch.setattr(trajectory, "UNBROKEN_DEPTH", 0)
    assert invariance_faults(NoUTurn(correlated(), 0.5, SKEWED), chains=20_000, steps=8) == []


def test_a_tree_that_is_cut_short_keeps_the_target():
    kernel = replace(NoUTurn.on(gamma()), step_size=0.7, max_tree_depth=2)
    assert invariance_faults(kernel, chains=40_000, steps=8) == []


@pytest.mark.parametrize(("dim", "most"), [(10, 6), (20, 7.5), (100, 10)])
def test_a_round_normal_takes_few_gradients_a_step(dim, most):
    """Without the extra U-turn checks these take about 8, 13 and 14."""
    target = Target(lambda x: -0.5 * np.vecdot(x, x), gradient=lambda x: -x, scale=[1.0] * dim)
    run = run_chains(NoUTurn.on(target), draws=60, warmup=100, chains=8, records=True)
    assert run.records["n_leapfrog"][:, 100:].mean() < most
    assert isinstance(run.kernel.metric, DiagonalMetric)


def test_trees_reach_depth_ten_and_the_hits_are_counted_and_warned_of():
    kernel = replace(NoUTurn.on(normal()), step_size=1e-6)
    run = run_chains(kernel, draws=4, chains=2, start=[0.0], records=True)
    assert np.all(run.records["n_leapfrog"] == 1023)
    assert run.max_tree_depth_hits == 8
    assert "max_tree_depth" in [warning.code for warning in summarise(run).warnings]
    healthy = run_chains(NoUTurn.on(normal()), draws=20)
    assert "max_tree_depth" not in [warning.code for warning in summarise(healthy).warnings]


@pytest.mark.parametrize("kind", [NoUTurn, Hamiltonian])
def test_divergences_are_flagged_at_the_draws_in_the_funnels_neck(kind):
    target = funnel()
    start = target.truth.draw(np.random.default_rng(0), 300)
    run = run_chains(kind.on(target), draws=5, warmup=1, tune=False, start=start)
    assert run.diverged.shape == (300, 5)
    assert run.diverged.sum() == run.divergences > 20
    assert run.draws[run.diverged, 1].mean() < run.draws[~run.diverged, 1].mean() - 2


@pytest.mark.parametrize("build", [banana, gamma])
@pytest.mark.parametrize("kind", [NoUTurn, Hamiltonian])
def test_value_and_gradient_in_one_pass_gives_the_same_chain(kind, build):
    apart, calls = build(), []

    def log_density(points):
        calls.append(len(points))
        return apart.log_density(points)

    def both(points):
        return apart.log_density(points), apart.gradient(points)

    fused = replace(apart, log_density=log_density, gradient=None, value_and_gradient=both)
    expected, run = (run_chains(kind.on(t), draws=20, warmup=20, start=t.start) for t in (apart, fused))
    assert np.array_equal(run.draws, expected.draws)
    assert run.gradient_evaluations == expected.gradient_evaluations
    assert calls == [4]  # the check of the starts
