"""Seconds for 16,000 draws of a typed target in two dimensions, by sampler. The aim is under 20."""

import time

from mcmc_core.catalogue.samplers import SAMPLERS
from mcmc_core.diagnostics import summarise
from mcmc_core.formula import target_from_formula
from mcmc_core.sampling import sample

FORMULAS = {
    "Banana": "exp(-x^2/2 - 2*(y - x^2)^2)",
    "Ring": "exp(-(sqrt(x^2 + y^2) - 3)^2 / 0.18)",
    "Bounded": "(x>0)*(y>0)*x*exp(-x - y - x*y)",
    "Funnel": "exp(-y^2/18 - y/2 - x^2/(2*exp(y)))",
}


def measure(formula: str, sampler: str) -> str:
    began = time.process_time()
    trace = sample(target_from_formula(formula), sampler=sampler, draws=16_000)
    seconds = time.process_time() - began
    return f"{seconds:.1f} ({min(stats.ess_bulk for stats in summarise(trace).parameters.values()):,.0f})"


def main() -> None:
    print("CPU seconds, parsing and warm-up included, and in brackets the smallest bulk ESS.\n")
    print("| Sampler |", " | ".join(FORMULAS), "|")
    print("|---" * (len(FORMULAS) + 1) + "|")
    for sampler in SAMPLERS:
        print(f"| {sampler} |", " | ".join(measure(formula, sampler) for formula in FORMULAS.values()), "|")


if __name__ == "__main__":
    main()
