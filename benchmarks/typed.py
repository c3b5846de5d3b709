"""Seconds for 16,000 draws of a typed target in two dimensions, by sampler; and NUTS's tree sizes."""

import numpy as np

from benchmarks.measure import print_table, timed
from mcmc_core import Target, sample, summarise, target_from_formula
from mcmc_core.samplers import run_chains
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.nuts import NoUTurn

MOST_SECONDS = 20
FORMULAS = {
    "Banana": "exp(-x^2/2 - 2*(y - x^2)^2)",
    "Ring": "exp(-(sqrt(x^2 + y^2) - 3)^2 / 0.18)",
    "Bounded": "(x>0)*(y>0)*x*exp(-x - y - x*y)",
    "Funnel": "exp(-y^2/18 - y/2 - x^2/(2*exp(y)))",
}


def measure(formula: str, sampler: str) -> str:
    trace, seconds = timed(lambda: sample(target_from_formula(formula), sampler=sampler, draws=16_000))
    ess = min(stats.ess_bulk for stats in summarise(trace).parameters.values())
    return f"{seconds:.1f} ({ess:,.0f})" + " **missed**" * (seconds > MOST_SECONDS)


def gradients_a_step(dim: int) -> str:
    """NUTS on a round normal after warm-up: the mean over five seeds."""
    target = Target(lambda x: -0.5 * np.vecdot(x, x), gradient=lambda x: -x, scale=[1.0] * dim)
    runs = [run_chains(NoUTurn.on(target), draws=200, warmup=200, seed=s, records=True) for s in range(5)]
    return f"{np.mean([run.records['n_leapfrog'][:, 200:] for run in runs]):.1f}"


def main() -> None:
    rows = [[name, *(measure(formula, name) for formula in FORMULAS.values())] for name in SAMPLERS]
    print_table("16,000 draws of a typed target", ["Sampler", *FORMULAS], rows)
    print(
        f"CPU seconds with parsing and warm-up, against a target of {MOST_SECONDS}. "
        "In brackets is the smallest bulk ESS.\n"
    )
    rows = [[str(dim), gradients_a_step(dim)] for dim in (10, 20, 100)]
    print_table("NUTS on a round normal", ["Dimensions", "Gradients a step"], rows)


if __name__ == "__main__":
    main()
