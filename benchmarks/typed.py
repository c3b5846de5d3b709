"""Seconds for 16,000 draws of a typed target in two dimensions, by sampler."""

from benchmarks.measure import print_table, timed
from mcmc_core import sample, summarise, target_from_formula
from mcmc_core.catalogue.samplers import SAMPLERS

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


def main() -> None:
    rows = [[name, *(measure(formula, name) for formula in FORMULAS.values())] for name in SAMPLERS]
    print_table("16,000 draws of a typed target", ["Sampler", *FORMULAS], rows)
    print(
        f"CPU seconds with parsing and warm-up, against a target of {MOST_SECONDS}. "
        "In brackets is the smallest bulk ESS.\n"
    )


if __name__ == "__main__":
    main()
