import numpy as np
import pytest

from mcmc_core.base import InputError, Target
from mcmc_core.diagnostics import autocorrelation, mcse_mean
from mcmc_core.samplers import (
    Adaptive,
    FittedIndependence,
    Gibbs,
    Metropolis,
    MultiplicativeStep,
    NormalStep,
    RandomWalk,
    run_chains,
)
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.samplers.tuning import estimate_cholesky
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.targets import correlated, gamma, normal, normal_nd


@pytest.mark.parametrize("name", SAMPLERS)
def test_chains_differ_and_a_seed_repeats_them_whatever_is_recorded(name):
    kernel = SAMPLERS[name].kernel.on(correlated())
    first = run_chains(kernel, draws=30, warmup=30, start=[0, 0], seed=1)
    again = run_chains(kernel, draws=30, warmup=30, start=[0, 0], seed=1, records=True, detail_rows=100)
    other = run_chains(kernel, draws=30, warmup=30, start=[0, 0], seed=2)
    assert np.array_equal(first.path, again.path)
    assert not np.array_equal(first.draws, other.draws)
    assert len({chain.tobytes() for chain in first.draws}) == 4
    assert first.records == {}
    assert all(values.shape[:2] == (4, 60) for values in again.records.values())


@pytest.mark.parametrize("name", SAMPLERS)
def test_the_counts_are_the_evaluations_that_were_made(name):
    banana, seen = TARGETS["banana"].build(), {"density": 0, "gradient": 0}

    def counting(kind, function):
        def counted(points):
            seen[kind] += len(points)
            return function(points)

        return counted

    target = Target(
        counting("density", banana.log_density), gradient=counting("gradient", banana.gradient), start=[0, 0]
    )
    run = run_chains(SAMPLERS[name].kernel.on(target), draws=20, warmup=20, start=[0, 0])
    assert run.density_evaluations == seen["density"] - 4  # checking the four starts is not sampling
    assert run.gradient_evaluations == seen["gradient"]
    assert np.all(np.diff(run.densities) > 0)


@pytest.mark.parametrize(
    "kernel", [Metropolis(gamma(), MultiplicativeStep(1.0)), FittedIndependence.on(gamma())], ids=type
)
def test_the_records_explain_every_step(kernel):
    run = run_chains(kernel, draws=200, warmup=50, records=True)
    record, before, after = run.records, run.path[:, :-1], run.path[:, 1:]
    assert np.array_equal(record["accepted"], np.log(record["u"]) < record["log_alpha"])
    assert np.array_equal(after, np.where(record["accepted"][..., None], record["proposed"], before))
    assert run.acceptance == record["accepted"][:, 50:].mean()


def test_the_multiplicative_proposal_has_its_hastings_term():
    run = run_chains(Metropolis(gamma(), MultiplicativeStep(1.0)), draws=3000, warmup=100, records=True)
    assert np.allclose(
        np.exp(run.records["log_hastings"]), (run.records["proposed"] / run.path[:, :-1])[..., 0]
    )
    assert abs(run.draws.mean() - 3) < 4 * mcse_mean(run.draws[..., 0]) < 0.2  # without it, the mean is 2


def test_a_start_outside_the_support_is_refused():
    with pytest.raises(InputError, match=r"x = -1\) is outside the target's support"):
        run_chains(RandomWalk.on(gamma()), draws=10, start=[[1], [-1]])


@pytest.mark.parametrize("name", SAMPLERS)
def test_an_undefined_density_is_a_rejection(name):
    target = Target(lambda x: np.log(1 - x[:, 0] ** 2), start=[0.0], scale=[1.0])
    draws = run_chains(SAMPLERS[name].kernel.on(target), draws=100, warmup=100).draws
    assert 0.5 < np.abs(draws).max() < 1


def test_tuning_stops_with_the_warm_up_and_can_be_turned_off():
    kernel = RandomWalk(normal(), NormalStep(100.0))
    shares = []
    tuned = run_chains(kernel, draws=2000, warmup=500, progress=shares.append)
    assert tuned.kernels[-1][0] == 500
    assert tuned.acceptance == pytest.approx(0.44, abs=0.1)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    assert run_chains(kernel, draws=10, warmup=500, tune=False).kernel.proposal.step_size == 100


def test_the_adaptive_walk_learns_the_correlation():
    shape = run_chains(Adaptive.on(correlated(0.999)), draws=1, warmup=1000).kernel.proposal.cholesky
    covariance = shape @ shape.T
    assert covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]) == pytest.approx(0.999, abs=0.001)


def test_noise_in_many_dimensions_is_not_taken_for_shape():
    points = normal_nd(50).truth.draw(np.random.default_rng(0), 120).reshape(4, 30, 50)
    assert np.linalg.cond(np.cov(points.reshape(-1, 50).T)) > 10
    assert np.linalg.cond(estimate_cholesky(points, np.eye(50))) ** 2 < 3


@pytest.mark.parametrize("random_scan", [False, True])
def test_gibbs_has_the_autocorrelation_of_theory(random_scan):
    rho, k = 0.8, np.arange(5)
    run = run_chains(Gibbs(correlated(rho), random_scan), draws=500, warmup=50, chains=400)
    updates = 2 * k
    random = ((1 + rho) ** (updates + 1) + (1 - rho) ** (updates + 1)) / 2 ** (updates + 1)
    assert autocorrelation(run.draws[..., 0], 4) == pytest.approx(
        random if random_scan else rho ** (2 * k), abs=0.03
    )


def test_detail_follows_the_first_chain_up_to_its_cap():
    run = run_chains(NoUTurn.on(correlated()), draws=30, records=True, detail_rows=20)
    doublings = np.log2(run.records["n_leapfrog"][0] + 1).astype(int)
    assert run.details["doubling"]["step"].tolist() == np.repeat(np.arange(30), doublings)[:20].tolist()
