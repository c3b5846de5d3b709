import numpy as np
import pytest

from mcmc_core.samplers import Kernel, Metropolis, NormalStep, UniformStep, prefetch, run_chains
from mcmc_core.teaching.targets import banana, gamma

KERNELS = [
    Metropolis(banana(), NormalStep(np.array([0.5, 2.0]), np.array([[1.0, 0.0], [0.6, 0.8]]))),
    Metropolis(banana(), NormalStep(0.01)),
    Metropolis(gamma(), NormalStep(20.0)),
]


def assert_is_the_chain_of_single_steps(kernel):
    start = np.array([kernel.target.start])
    run = run_chains(kernel, draws=200, warmup=7, tune=False, start=start, seed=5, records=True)
    _, plain = Kernel.advance(kernel, np.random.default_rng(5), kernel.init(start), 207)
    np.testing.assert_allclose(run.path[0, 1:], plain.positions[:, 0], atol=1e-12)
    assert run.records.keys() == plain.records.keys()
    for name, values in plain.records.items():
        np.testing.assert_allclose(run.records[name][0], values[:, 0], atol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_prefetched_chain_is_the_chain_of_single_steps(kernel):
    assert_is_the_chain_of_single_steps(kernel)


def test_the_kernel_overrules_a_wrong_forecast(monkeypatch):
    forecast = prefetch._forecast
    monkeypatch.setattr(prefetch, "_forecast", lambda f, x, steps, log_u: forecast(f, x, steps, log_u - 1))
    assert_is_the_chain_of_single_steps(KERNELS[0])


@pytest.mark.parametrize(("kind", "sd"), [(NormalStep, 1), (UniformStep, 3**-0.5)])
def test_each_coordinate_can_have_its_own_step(kind, sd):
    proposed, _ = kind(np.array([0.1, 5.0]))(np.random.default_rng(0), np.zeros((20_000, 2)))
    assert proposed.std(axis=0) == pytest.approx([0.1 * sd, 5 * sd], rel=0.02)
