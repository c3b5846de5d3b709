"""How often `summarise` prints a mean or sd that does not exist, and how often it withholds one that does."""

import numpy as np
from scipy import stats
from scipy.signal import lfilter

from benchmarks.measure import print_table
from mcmc_core.diagnostics import summarise

RUNS = 200
# Each is a function of a standard normal, with the number of its moments, up to 2, that exist.
CASES = {
    "Odds of Beta(8, 1)": (lambda z: 1 / np.expm1(-stats.norm.logcdf(z) / 8), 0),
    "Cauchy": (lambda z: stats.cauchy.ppf(stats.norm.cdf(z)), 0),
    "Half-Cauchy": (lambda z: np.tan(np.pi / 2 * stats.norm.cdf(z)), 0),
    "Inverse gamma, shape 2": (lambda z: stats.invgamma.ppf(stats.norm.cdf(z), 2), 1),
    "Student t, 2 df": (lambda z: stats.t.ppf(stats.norm.cdf(z), 2), 1),
    "Student t, 4 df": (lambda z: stats.t.ppf(stats.norm.cdf(z), 4), 2),
    "Gamma, shape 0.5": (np.square, 2),
    "Lognormal, sigma 1": (np.exp, 2),
    "Lognormal, sigma 1.5": (lambda z: np.exp(1.5 * z), 2),
    "Lognormal, sigma 2": (lambda z: np.exp(2 * z), 2),
}


def chains(rho):
    """Standard normal AR(1) chains, `(chain, draw, run)`."""
    noise = np.random.default_rng(1).standard_normal((4, 1100, RUNS))
    return lfilter([np.sqrt(1 - rho**2)], [1, -rho], noise, axis=1)[:, 100:]


def main():
    rows = []
    for name, (transform, moments) in CASES.items():
        rows.append([name, ("neither", "mean", "both")[moments]])
        for rho in (0, 0.8):
            found = np.array([x.moments for x in summarise(transform(chains(rho))).parameters.values()])
            rows[-1].append(f"{np.mean(found >= 1):.1%}, {np.mean(found == 2):.1%}")
    headings = ["Distribution", "Exist", "Independent", "Autocorrelation 0.8"]
    print_table(f"Share of {RUNS} runs of 4 × 1,000 draws that get a mean, and an sd", headings, rows)


if __name__ == "__main__":
    main()
