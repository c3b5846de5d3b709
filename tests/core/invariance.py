"""The sharp test of a kernel: chains that start at exact draws must still be exact draws later."""

import numpy as np

from mcmc_core.samplers import run_chains

# Each comparison wrongly fails a right kernel about once in a million runs.
KS_LIMIT = 2.7
Z_LIMIT = 5.0


def invariance_faults(kernel, *, chains=200_000, steps=20, seed=0, least_moved=0.5):
    """What is wrong after `steps` untuned steps from exact draws; empty for a right kernel."""
    rng = np.random.default_rng(seed)
    start = kernel.target.truth.draw(rng, chains)
    end = run_chains(kernel, draws=steps, start=start, seed=rng).draws[:, -1]
    return faults(kernel.target, start, end, rng, least_moved)


def faults(target, start, end, rng, least_moved=0.5):
    found = []
    if (moved := np.mean(np.any(end != start, axis=1))) < least_moved:
        found.append(f"only {moved:.0%} of the chains moved")
    n = len(end)
    ranks = _ranks(target, end)
    for name, u in zip(target.names, np.sort(ranks, axis=0).T, strict=True):
        distance = np.max(np.abs(u - (np.arange(n) + 0.5) / n)) + 0.5 / n
        if not distance * np.sqrt(n) < KS_LIMIT:
            found.append(f"the marginal of {name} is off by {distance:.4f} (Kolmogorov-Smirnov)")
    # Second moments of the ranks exist for every target, and those of their sizes see a funnel or a ring.
    ours, exact = ranks - 0.5, _ranks(target, target.truth.draw(rng, n)) - 0.5
    for kind, a, b in [("ranks", ours, exact), ("sizes", _with_sizes(ours), _with_sizes(exact))]:
        (mean_a, variance_a), (mean_b, variance_b) = _products(a), _products(b)
        z = np.max(np.abs(mean_a - mean_b) / np.sqrt((variance_a + variance_b) / n))
        if not z < Z_LIMIT:
            found.append(f"a second moment of the {kind} is off by {z:.1f} standard errors")
    return found


def _ranks(target, points):
    return np.column_stack(
        [distribution.cdf(x) for distribution, x in zip(target.truth.marginals, points.T, strict=True)]
    )


def _with_sizes(centred):
    return np.hstack([centred[:, :2], np.abs(centred[:, :2]) - 0.25])


def _products(values):
    mean = values.T @ values / len(values)
    return mean, (values**2).T @ values**2 / len(values) - mean**2
