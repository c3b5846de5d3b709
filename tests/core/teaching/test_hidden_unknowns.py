"""The mixture, the change point and the conjugate regression, against quadrature and scipy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from mcmc_core.teaching.change_point import DISASTERS, ChangePoint
from mcmc_core.teaching.mixture import TwoGroups, sort_groups
from mcmc_core.teaching.regression import Regression

N = 40_000
GROUPS = TwoGroups(np.array([4.0, 6, 9.5, 13]), 2, 10, 5)
CHANGE = ChangePoint(np.array([4.0, 2, 5, 1, 0, 2]))
X = np.linspace(-1, 1, 8)
REGRESSION = Regression(X, np.array([1, 2.5, 2, 4, 3.5, 4.5, 3, 3.2]), 2)


def swept(model, position, rng):
    for update in model.kernel().updates:
        position = update(rng, position)
    return position


def assert_frequencies(counts, chances):
    assert stats.chisquare(counts, N * chances).pvalue > 1e-3


def test_enumeration_agrees_with_quadrature_over_the_means():
    grid = np.linspace(-15, 35, 1001)
    a, b = (each[..., None] for each in np.meshgrid(grid, grid + 0.025))  # so that no pair ties
    in_a, in_b = stats.norm.pdf(GROUPS.y, a, 2), stats.norm.pdf(GROUPS.y, b, 2)
    weights = (in_a + in_b).prod(axis=-1, keepdims=True) * stats.norm.pdf(a, 10, 5) * stats.norm.pdf(b, 10, 5)
    weights /= weights.sum()
    higher = (weights * np.where(b > a, in_b, in_a) / (in_a + in_b)).sum(axis=(0, 1))
    assert_allclose(GROUPS.exact.chances_of_higher, higher, atol=1e-4)
    assert_allclose(
        GROUPS.exact.sorted_means, [(weights * f(a, b)).sum() for f in (np.fmin, np.fmax)], atol=1e-3
    )
    assert_allclose(GROUPS.exact.either_mean.pdf(grid), weights.sum(axis=0)[:, 0] / 0.05, atol=1e-6)


def test_a_sweep_of_the_mixture_keeps_the_posterior():
    rng, exact = np.random.default_rng(0), GROUPS.exact
    rows = rng.choice(16, N, p=exact.weights)
    after = swept(
        GROUPS, np.hstack([rng.normal(exact.centre[rows], exact.sd[rows]), exact.labels[rows]]), rng
    )
    assert_frequencies(
        np.bincount((after[:, 2:] @ 2 ** np.arange(4)).astype(int), minlength=16), exact.weights
    )
    assert stats.kstest(after[:, 0], exact.either_mean.cdf).pvalue > 1e-3
    assert_allclose(sort_groups(after)[:, 2:].mean(axis=0), exact.chances_of_higher, atol=0.01)


def test_the_change_points_chances_agree_with_quadrature():
    def evidence(counts):
        return integrate.quad(lambda rate: np.exp(-rate) * stats.poisson.pmf(counts, rate).prod(), 0, 40)[0]

    weights = np.array([evidence(CHANGE.counts[:k]) * evidence(CHANGE.counts[k:]) for k in range(1, 6)])
    assert_allclose(CHANGE.exact_chances, weights / weights.sum(), rtol=1e-5)


def test_a_sweep_of_the_change_point_keeps_the_posterior():
    rng = np.random.default_rng(0)
    ks = rng.choice(CHANGE.ks, N, p=CHANGE.exact_chances)
    after = swept(CHANGE, np.column_stack([np.ones((N, 2)), ks]), rng)
    assert_frequencies(np.bincount(after[:, 2].astype(int))[1:], CHANGE.exact_chances)
    assert_allclose(after[:, :2].mean(axis=0), CHANGE.exact_rates, atol=0.02)


def test_the_coal_mining_record_has_its_published_total():
    assert (len(DISASTERS), DISASTERS.sum()) == (111, 191)
    assert ChangePoint(DISASTERS).exact_rates == pytest.approx([3.06, 0.92], abs=0.04)


def log_evidence(rows):
    design = np.column_stack([X**0, X, 1.5 * X**2 - 0.5])[rows]
    shape = 0.1 * (np.eye(len(design)) + 400 * design @ design.T)
    return stats.multivariate_t(shape=shape, df=2).logpdf(REGRESSION.y[rows])


def test_the_evidence_and_leave_one_out_are_those_of_a_multivariate_t():
    every = log_evidence(np.arange(8))
    assert REGRESSION.log_evidence == pytest.approx(every)
    assert_allclose(REGRESSION.exact_loo, [every - log_evidence(np.arange(8) != i) for i in range(8)])


def test_the_regressions_sweeps_reach_the_exact_posterior():
    rng, position = np.random.default_rng(0), np.ones((5000, 4))
    for _ in range(10):
        position = swept(REGRESSION, position, rng)
    assert (
        stats.kstest(position[:, -1], stats.invgamma(5, scale=4 * REGRESSION.exact_variance).cdf).pvalue
        > 1e-3
    )
    assert (
        stats.kstest(REGRESSION.simulate(rng, position)[:, 0], REGRESSION.predictive(X[:1]).cdf).pvalue > 1e-3
    )
