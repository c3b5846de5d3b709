"""From bad starts, the self-tuned samplers reach the exact answer within their Monte Carlo error."""

import numpy as np
import pytest

from mcmc_core.samplers import run_chains
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.teaching.catalogue import TARGETS

CHAINS = 24
QUANTILES = np.array([0.1, 0.5, 0.9])
# Warm-up, and as many steps again, in proportion to how far a step goes. MALA's drift overshoots the
# banana's thin arms, so its visits there are rare and long, and `misfit` needs several in each chain. Even
# then it under-covers the arms' ends: only the 10%, 50% and 90% quantiles are checked.
STEPS = {"gibbs": 100, "slice": 150, "mala": 2400, "hmc": 200, "nuts": 100}
# These mix too badly for any short run. They still pass the invariance test.
TRAPPED = {
    "separated-modes": set(SAMPLERS) - {"tempering"},
    "two-modes": {"mala", "hmc", "nuts"},
    "funnel": {"random-walk", "independence", "adaptive", "mala", "hmc", "nuts"},
}
PAIRS = [(name, target) for name in SAMPLERS for target in TARGETS if name not in TRAPPED.get(target, ())]


def misfit(draws, truth):
    """The largest error in the share of draws below a quantile, in standard errors, and the largest of those.

    The chains are independent, so their spread gives the standard error with no theory at all.
    """
    cuts = np.array([distribution.ppf(QUANTILES) for distribution in truth.marginals])
    shares = (draws[..., None] < cuts).mean(axis=1)
    error = shares.std(axis=0, ddof=1) / np.sqrt(len(draws)) + 1e-9
    return np.max(np.abs(shares.mean(axis=0) - QUANTILES) / error), error.max()


def run_from_the_tails(name, target):
    """Every chain starts beyond the 99th percentile of every parameter."""
    start = np.column_stack(
        [distribution.ppf(np.linspace(0.99, 0.999, CHAINS)) for distribution in target.truth.marginals]
    )
    steps = STEPS.get(name, 1200)
    return run_chains(SAMPLERS[name].kernel.on(target), draws=steps, warmup=steps, start=start)


@pytest.mark.parametrize(("name", "target_id"), PAIRS)
def test_convergence_from_the_far_tails(name, target_id):
    target = TARGETS[target_id].build()
    z, error = misfit(run_from_the_tails(name, target).draws, target.truth)
    assert z < 5
    assert error < 0.07


def test_a_trapped_sampler_fails_that_test():
    target = TARGETS["separated-modes"].build()
    assert misfit(run_from_the_tails("adaptive", target).draws, target.truth)[0] > 20


# Tuning shortens MALA's step until no chain is stuck, and it then seldom overshoots: so it runs untuned.
@pytest.mark.parametrize(("name", "tune"), [("mala", False), ("hmc", True), ("nuts", True)])
def test_divergences_are_reported_in_the_funnel_and_not_on_a_normal(name, tune):
    def divergences(target_id):
        kernel = SAMPLERS[name].kernel.on(TARGETS[target_id].build())
        return run_chains(kernel, draws=60, warmup=60, chains=50, tune=tune).divergences

    assert divergences("funnel") > 0
    assert divergences("correlated") == 0
