import math

import numpy as np
import pytest

from mcmc_core.base import InputError, Target, Trace
from mcmc_core.diagnostics import ess_bulk, mcse_mean
from mcmc_core.formulas import target_from_formula
from mcmc_core.inference.sampling import sample
from mcmc_core.samplers.catalogue import SAMPLERS


def standard(x):
    return -0.5 * (x**2).sum(axis=1)


def assert_moments(trace, means, sds):
    for draws, mean, sd in zip(np.moveaxis(trace.draws, -1, 0), means, sds, strict=True):
        z = (draws - mean) / sd
        assert ess_bulk(z) > 100
        assert abs(z.mean()) < 4.5 * mcse_mean(z)
        assert abs((z**2).mean() - 1) < 4.5 * mcse_mean(z**2)


def short(target, name, **options):
    steps = 150 if name in ("gibbs", "slice", "hmc", "nuts") else 600
    return sample(target, sampler=name, draws=16 * steps, chains=16, warmup=steps, **options)


@pytest.mark.parametrize("name", SAMPLERS)
def test_a_bare_function_at_any_location_and_scale(name):
    means, sds = np.array([1e6, -3.0, 5e4]), np.array([1e-3, 1.0, 1e4])
    assert_moments(short(lambda x: standard((x - means) / sds), name, start=[0, 0, 0]), means, sds)


@pytest.mark.parametrize("name", SAMPLERS)
@pytest.mark.parametrize(
    ("formula", "bounds", "mean", "sd"),
    [
        ("exp(-(x-500)^2/1e-6)", None, 500, math.sqrt(5e-7)),
        ("(x>0)*x*exp(-x)", None, 2, math.sqrt(2)),
        ("exp(-x^2/2)", [(10, 11)], 10.098068, 0.097061),
        ("exp(-x^2/2)", [(-11, -10)], -10.098068, 0.097061),
    ],
)
def test_typed_and_bounded_targets(name, formula, bounds, mean, sd):
    assert_moments(short(target_from_formula(formula, bounds=bounds), name), [mean], [sd])


def test_the_trace_has_the_draws_asked_for():
    trace = sample(Target(standard, names=["a", "b"]), draws=1001, warmup=50)
    assert type(trace) is Trace
    assert (trace.names, trace.draws.shape, trace.warmup.shape) == (("a", "b"), (4, 251, 2), (4, 50, 2))


def test_each_coordinate_keeps_the_step_size_that_it_is_given():
    flat = Target(lambda x: np.zeros(len(x)), scale=[5, 5])
    trace = sample(flat, sampler="random-walk", step_size=[0.1, 30], draws=8000, warmup=200)
    assert np.diff(trace.draws, axis=1).std(axis=(0, 1)) == pytest.approx([0.1, 30], rel=0.04)


def test_a_row_for_each_chain_is_used_as_it_is():
    trace = sample(standard, sampler="random-walk", draws=2, chains=2, warmup=0, start=[[-500], [500]])
    assert trace.draws[:, 0, 0] == pytest.approx([-500, 500], abs=15)


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        (lambda x: -np.sum(x**2), {}, r"shape \(3,\), not float64"),
        (lambda x: -(x**2), {}, r"not float64 of shape \(3, 1\)"),
        (lambda x: -(x[0] ** 2) - x[1] ** 2, {"start": [0, 0]}, "Each row of x is one point"),
        (lambda x: -(x[:, 1] ** 2), {}, "length of `start`"),
        (lambda x: -math.exp(x), {}, "failed on an array"),
        (lambda x: x[:, 0] - np.sum(x**2), {"start": [1]}, "changes with the other points"),
        (lambda x: np.log(x[:, 0]), {"start": [-1]}, "outside the target's support"),
        (lambda x: x[:, 0] ** 2, {}, "no finite mass"),
        (lambda x: -(x[:, 0] ** 2), {"start": [0, 0]}, "does not fall away along y"),
        (Target(standard, gradient=lambda x: -x[:, 0]), {}, "the gradient must give"),
        (Target(standard, bounds=[(0, 1)]), {"start": [2]}, "outside the support"),
        (Target(standard, names=["a", "b"]), {"start": [0]}, "one entry for each parameter"),
        ("exp(-x^2)", {}, "target_from_formula"),
        (standard, {"sampler": "NUTS!"}, "Choose from: random-walk"),
        (standard, {"sampler": "gibbs", "start": np.zeros(30)}, "Choose slice"),
        (standard, {"step_size": 1}, "for the random-walk sampler"),
        (standard, {"sampler": "random-walk", "step_size": [1, 2]}, "one for each of x"),
        (standard, {"sampler": "random-walk", "step_size": 0}, "above 0"),
        (standard, {"draws": 0}, "draws must be a whole number"),
        (standard, {"draws": 10**9}, "fewer draws"),
        (standard, {"chains": 2.5}, "chains must be a whole number"),
        (standard, {"seed": -1}, "seed must be a whole number"),
        (standard, {"start": "here"}, "start must be one point"),
        (standard, {"start": [[0], [1]]}, "each of 4 chains"),
    ],
)
def test_bad_input_names_its_cause(target, options, message):
    with pytest.raises(InputError, match=message):
        sample(target, **options)
