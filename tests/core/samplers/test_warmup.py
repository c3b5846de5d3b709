"""The mass matrix, and runs that are continued or stopped."""

from dataclasses import replace

import numpy as np
import pytest

from mcmc_core import Target, summarise
from mcmc_core.inference.stopping import run_until_converged, shortfall
from mcmc_core.samplers import Chains, RandomWalk, run_chains
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.mass_matrix import estimate_metric
from mcmc_core.samplers.metric import DenseMetric, DiagonalMetric
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.teaching.targets import correlated, normal_nd, separated_modes

SD = np.array([1e4, 1.0, 1e-3])
COVARIANCE = np.outer(SD, SD) * np.array([[1, 0.99, 0], [0.99, 1, 0], [0, 0, 1]])
MEAN = 5 * SD


def ill_scaled():
    precision = np.linalg.inv(COVARIANCE)

    def both(x):
        gradient = (MEAN - x) @ precision
        return np.vecdot(gradient, x - MEAN) / 2, gradient

    return Target(lambda x: both(x)[0], value_and_gradient=both, start=[0.0] * 3)


def misfit(metric):
    """The ratio of the longest axis to the shortest that the metric leaves."""
    return np.linalg.cond(np.linalg.solve(metric.cholesky, np.linalg.cholesky(COVARIANCE)))


def test_gradients_reveal_a_normals_covariance_from_draws_that_do_not_have_it():
    points = 3 * SD * np.random.default_rng(0).uniform(size=(60, 3))
    metric = DiagonalMetric(np.ones(3))
    for _ in range(2):  # each estimate is shrunk towards the one before
        metric = estimate_metric(metric, points, ill_scaled().gradient(points))
    assert misfit(metric) < 1.2


def test_a_flat_density_gets_a_finite_mass_matrix():
    points = np.random.default_rng(0).uniform(size=(1000, 2))
    metric = estimate_metric(DiagonalMetric(np.ones(2)), points, np.zeros(points.shape))
    assert np.all((metric.variances > 1 / 12) & (metric.variances < 1))


@pytest.mark.parametrize("kind", [NoUTurn, Hamiltonian])
def test_a_short_warm_up_fits_scales_that_span_seven_powers_of_ten(kind):
    run = run_chains(kind.on(ill_scaled()), draws=100, warmup=200, chains=8)
    assert misfit(run.kernel.metric) < 1.5
    assert run.draws.mean(axis=(0, 1)) / SD == pytest.approx([5] * 3, abs=0.2)


@pytest.mark.parametrize(
    ("target", "asked", "kind"),
    [
        (correlated(), "auto", DenseMetric),
        (correlated(), "diagonal", DiagonalMetric),
        (normal_nd(30), "auto", DiagonalMetric),
        (normal_nd(3), "dense", DenseMetric),
    ],
)
def test_the_mass_matrix_is_dense_only_where_that_helps_or_is_asked_for(target, asked, kind):
    kernel = replace(Hamiltonian.on(target), mass_matrix=asked)
    assert type(run_chains(kernel, draws=0, warmup=80, chains=8).kernel.metric) is kind


def test_hmc_lengthens_its_trajectory_along_a_ridge_that_the_mass_matrix_leaves():
    kernel = replace(Hamiltonian.on(correlated(0.99)), mass_matrix="diagonal")
    tuned = run_chains(kernel, draws=0, warmup=150, chains=16).kernel
    quarter_orbit = np.pi / 2 * np.sqrt(1.99 / tuned.metric.variances.mean())
    assert quarter_orbit > 4
    assert tuned.trajectory_length == pytest.approx(quarter_orbit, rel=0.25)


def test_a_continued_run_is_the_run_made_in_one_go():
    running = Chains(NoUTurn.on(correlated()), seed=3)
    running.warm_up(30)
    running.draw(10)
    early = running.run()
    running.draw(70)
    whole = run_chains(NoUTurn.on(correlated()), draws=80, warmup=30, seed=3)
    assert np.array_equal(running.run().path, whole.path)
    assert np.array_equal(early.draws, whole.draws[:, :10])
    assert running.run().gradient_evaluations == whole.gradient_evaluations


@pytest.mark.parametrize("kind", [Hamiltonian, RandomWalk])
def test_a_run_goes_on_until_its_summary_has_no_warning(kind):
    shares = []
    run, reason, _ = run_until_converged(
        kind.on(normal_nd(3)), warmup=100, chains=4, min_draws=20, progress=shares.append
    )
    assert (reason, summarise(run).warnings) == ("converged", ())
    assert run.draws.shape[1] > 20
    assert shares == sorted(shares)
    assert shares[-2] < shares[-1] == 1


def test_a_run_says_why_it_ended_early():
    kernel = Hamiltonian.on(separated_modes())
    options = {"warmup": 20, "chains": 2, "start": [[-4, -4], [4, 4]], "max_draws": 150}
    run, reason, _ = run_until_converged(kernel, **options)
    assert (reason, run.draws.shape[1]) == ("max_draws", 150)
    run, reason, _ = run_until_converged(kernel, **options | {"max_draws": 1000})
    assert (reason, run.draws.shape[1]) == ("hopeless", 300)
    run, reason, _ = run_until_converged(kernel, **options, max_gradients=30)
    assert reason == "max_gradients"
    assert 30 <= run.gradient_evaluations < 300
    run, reason, _ = run_until_converged(kernel, **options, should_stop=lambda: True)
    assert (reason, run.draws.size) == ("stopped", 0)


def test_chains_that_come_no_nearer_are_given_up_early():
    two_peaks = Target(lambda x: np.logaddexp(-((x[:, 0] - 9) ** 2) / 2, -((x[:, 0] + 9) ** 2) / 2))
    options = {"warmup": 20, "chains": 2, "start": [[-9], [9]], "max_draws": 10_000}
    run, reason, _ = run_until_converged(RandomWalk.on(two_peaks), **options)
    assert (reason, run.draws.shape[1]) == ("hopeless", 900)


def test_among_hundreds_of_quantities_the_run_allows_for_chance():
    draws = np.random.default_rng(0).normal(size=(4, 600, 300))
    draws[0, :, 0] *= 0.72  # which gives an R-hat between 1.01 and 1.02
    assert shortfall(draws[..., :50])[0] > 1 >= shortfall(draws)[0]


def test_one_bad_quantity_among_many_is_a_shortfall_but_a_constant_is_not():
    draws = np.random.default_rng(0).normal(size=(4, 1000, 12))
    draws[..., 3] = 7
    assert shortfall(draws)[0] < 1
    draws[0, :, 8] *= 3
    assert shortfall(draws)[0] > 1
    assert shortfall(np.ones((4, 100, 2)))[0] == np.inf
