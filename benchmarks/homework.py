"""How often `summarise(draws, target=...)` raises a false alarm, and how often it catches a mistake."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.measure import print_table
from mcmc_core import target_from_formula
from mcmc_core.base import Array, Target
from mcmc_core.diagnostics.summary import as_trace
from mcmc_core.draw_checking import Reference, compare, reference_for

RUNS, CHAINS, DRAWS, WARMUP = 200, 4, 2000, 500
NAMED = 40  # mistakes are named in this many runs only, because that is the slow part
MOST_FALSE_ALARMS, LEAST_CAUGHT, LARGE_SHIFT = 0.02, 0.95, 0.25


@dataclass(frozen=True)
class Problem:
    """`log_step` is the step of a walk on the log of the last variable, where that is positive."""

    likelihood: str
    prior: str
    step: tuple[float, ...]
    far_start: tuple[float, ...]
    log_step: float | None = None


_BIOASSAY = [(0, "-0.86"), (1, "-0.3"), (3, "-0.05"), (5, "+0.73")]  # Racine et al. (1986), 5 animals a dose
PROBLEMS = {
    "Normal mean": Problem("dnorm(6.25, mu, 0.75)", "dnorm(mu, 0, 1)", (1.4,), (-12,)),
    "Binomial chance": Problem("dbinom(7, 10, theta)", "dbeta(theta, 2, 6)", (0.28,), (0.001,), 0.6),
    "Poisson rate": Problem("dpois(1, lambda)", "dgamma(lambda, 2, rate=1)", (2.0,), (30,), 1.4),
    "Cauchy location": Problem("dcauchy(3, m)*dcauchy(5, m)", "dnorm(m, 0, 3)", (3.5,), (60,)),
    "Mean and sd": Problem(
        "*".join(f"dnorm({y}, mu, sigma)" for y in (1.2, 3.4, 2.2, 0.5, 4.1, 2.8)),
        "dnorm(mu, 0, 2)*dexp(sigma)",
        (0.9, 0.7),
        (15, 12),
        0.5,
    ),
    "Bioassay": Problem(
        "*".join(f"dbinom({deaths}, 5, 1/(1+exp(-(a{dose}*b))))" for deaths, dose in _BIOASSAY),
        "dnorm(a, 0, 2)*dnorm(b, 10, 10)",
        (1.4, 7.0),
        (20, 120),
    ),
}
# Each sampler, and the code of the mistake that it makes.
SAMPLERS = {
    "Right": None,
    "Right, on the log scale": None,
    "Right, with steps 10 times too small": None,
    "Rejections dropped": "rejections_dropped",
    "No Hastings term": "hastings_or_jacobian",
    "Ratio squared": "ratio_to_a_power",
    "Prior left out": "prior_left_out",
    "Warm-up left in": "warmup_left_in",
}


def run_all(problem: Problem, sampler: str, target: Target) -> Array:
    """Every run at once, as `(run, chain, draw, parameter)`. Each chain has its own random numbers."""
    rng = np.random.default_rng(list(SAMPLERS).index(sampler))
    log_density = _without_prior(problem, target) if sampler == "Prior left out" else target.log_density
    start, warmup = (problem.far_start, 0) if sampler == "Warm-up left in" else (target.start, WARMUP)
    x = np.tile(np.array(start, dtype=float), (RUNS * CHAINS, 1))
    log_x = log_density(x)
    stored, count = np.empty((len(x), warmup + DRAWS, target.dim)), np.zeros(len(x), dtype=int)
    while (unfinished := count < warmup + DRAWS).any():
        z = rng.standard_normal(x.shape) * (0.1 if sampler.endswith("too small") else 1)
        y, log_hastings = x + problem.step * z, np.zeros(len(x))
        if problem.log_step and _walks_on_logs(sampler):
            y[:, -1] = x[:, -1] * np.exp(problem.log_step * z[:, -1])
            log_hastings = problem.log_step * z[:, -1] * (sampler != "No Hastings term")
        log_y = log_density(y)
        log_ratio = (log_y - log_x + log_hastings) * (2 if sampler == "Ratio squared" else 1)
        accepted = np.log(rng.random(len(x))) < log_ratio
        x, log_x = np.where(accepted[:, None], y, x), np.where(accepted, log_y, log_x)
        rows = np.flatnonzero(unfinished & accepted if sampler == "Rejections dropped" else unfinished)
        stored[rows, count[rows]] = x[rows]
        count[rows] += 1
    return stored[:, warmup:].reshape(RUNS, CHAINS, DRAWS, target.dim)


def _walks_on_logs(sampler: str) -> bool:
    return sampler in ("Right, on the log scale", "No Hastings term")


def _without_prior(problem: Problem, target: Target) -> Callable[[Array], Array]:
    prior = target_from_formula(problem.prior).log_density

    def log_likelihood(points: Array) -> Array:
        with np.errstate(invalid="ignore"):
            return np.nan_to_num(target.log_density(points) - prior(points), nan=-np.inf, neginf=-np.inf)

    return log_likelihood


def measure(problem: Problem, sampler: str, target: Target, reference: Reference) -> list[str]:
    runs = run_all(problem, sampler, target)
    traces = [as_trace(draws, target.names) for draws in runs]
    # Without the target, no mistake is named. That can change a verdict only where draws do not repeat.
    plain = (
        reference
        if sampler == "Rejections dropped" or not SAMPLERS[sampler]
        else replace(reference, target=None)
    )
    results = [compare(trace, reference if i < NAMED else plain) for i, trace in enumerate(traces)]
    means, sds = np.array([(exact.mean, exact.sd) for exact in reference.marginals]).T
    gaps = np.array([runs.mean(axis=(1, 2)) - means, runs.std(axis=(1, 2)) - sds]) / sds
    shift = np.abs(gaps.mean(axis=1)).max()
    flagged, short = (np.mean([r.verdict == word for r in results]) for word in ("disagrees", "too_short"))
    named = [{mistake.code for mistake in result.likely_mistakes} for result in results[:NAMED]]
    if mistake := SAMPLERS[sampler]:
        missed = shift >= LARGE_SHIFT and flagged < LEAST_CAUGHT
        rightly = f"{np.mean([mistake in codes for codes in named]):.0%}"
    else:
        missed, rightly = flagged > MOST_FALSE_ALARMS, ""
    wrongly = np.mean([bool(codes) and mistake not in codes for codes in named])
    return [
        f"{shift:.2f}",
        f"{flagged:.1%}" + " **missed**" * bool(missed),
        f"{short:.1%}",
        rightly,
        f"{wrongly:.0%}",
    ]


def main() -> None:
    rows = []
    for name, problem in PROBLEMS.items():
        target = target_from_formula(f"{problem.likelihood}*{problem.prior}")
        reference = reference_for(target)
        for sampler in SAMPLERS:
            if problem.log_step or not _walks_on_logs(sampler):
                rows.append([name, sampler, *measure(problem, sampler, target, reference)])
    header = ["Posterior", "Sampler", "Shift", "Disagrees", "Too short", "Mistake named", "Another named"]
    print_table(f"Checking homework: {RUNS} runs of {CHAINS} × {DRAWS:,} draws", header, rows)
    print(
        "Shift is the largest error of a mean or sd, averaged over the runs, in exact sds. The targets are "
        f"at most {MOST_FALSE_ALARMS:.0%} for right samplers, and at least {LEAST_CAUGHT:.0%} for a shift of "
        f"{LARGE_SHIFT} or more. The last two columns count the first {NAMED} runs.\n"
    )


if __name__ == "__main__":
    main()
