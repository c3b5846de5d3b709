"""Dose-response fits: how often their 95% intervals hold the truth, and how long the command takes."""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.special import expit, ndtr

from benchmarks.measure import figure, print_table
from benchmarks.peers.processes import run_python
from mcmc_core import fit, fit_measured
from mcmc_core.dose_response import CurveFit

DRAWS = 2000  # enough for an interval, though not always for the checks of convergence
DOSES = np.array([0, 1, 2, 4, 8, 16, 32, 64.0])
CURVES = {
    "logistic": expit,
    "probit": lambda eta: ndtr(eta / 1.7),
    "cloglog": lambda eta: -np.expm1(-np.log(2) * np.exp(eta / 1.4)),
}

Range = tuple[float, float]  # each table draws its own value, evenly from this range
NONE: Range = (0, 0)

# A generator and options -> the fit of a simulated table, and each group's true ED50 ("" without groups).
Study = Callable[..., tuple[CurveFit, dict[str, float]]]


def _design(rng: np.random.Generator, replicates: int, groups: int):
    """Each row's dose and group, each group's ED50, and each row's log of dose over ED50."""
    names = [f"g{i}" for i in range(groups)] if groups > 1 else [""]
    ed50 = np.exp(rng.uniform(np.log(4), np.log(16), groups))
    dose, member = (
        np.tile(DOSES.repeat(replicates), groups),
        np.arange(groups).repeat(len(DOSES) * replicates),
    )
    x = np.log(np.maximum(dose, 1e-30) / ed50[member])
    return dose, np.array(names)[member] if groups > 1 else None, dict(zip(names, ed50, strict=True)), x


def yes_no(
    rng: np.random.Generator,
    background: Range = NONE,
    rho: Range = NONE,
    slope: Range = (1, 3),
    batches: int = 1,
    groups: int = 1,
    **options,
):
    """`batches` of twenty subjects at each dose. The fit chooses its own scale, background and scatter."""
    dose, group, truth, x = _design(rng, batches, groups)
    c = rng.uniform(*background)
    p = c + (1 - c) * CURVES[options.get("curve", "logistic")](rng.uniform(*slope) * x) * (dose > 0)
    if rho != NONE:
        total = 1 / rng.uniform(*rho) - 1
        p = rng.beta(total * p + 1e-9, total * (1 - p) + 1e-9)
    options |= {"group": group, "draws": DRAWS, "seed": int(rng.integers(2**31))}
    return fit(dose, np.full(len(dose), 20), rng.binomial(20, p), **options), truth


def measured_table(rng: np.random.Generator, groups: int = 1, hill: float | None = None, grows: bool = False):
    """Triplicates from 10 to 100, rising or falling, with an sd of 2 to 8, or a cv of 5% to 15%."""
    dose, group, truth, x = _design(rng, 3, groups)
    mean = 10 + 90 * expit(rng.choice([-1, 1]) * (hill or rng.uniform(1, 3)) * x)
    sd = np.hypot(1, rng.uniform(0.05, 0.15) * mean) if grows else rng.uniform(2, 8)
    return dose, rng.normal(mean, sd), group, truth


def measured(rng: np.random.Generator, groups: int = 1, **options):
    dose, response, group, truth = measured_table(
        rng, groups, options.get("hill"), "growing_scatter" in options
    )
    seed = int(rng.integers(2**31))
    return fit_measured(dose, response, group=group, draws=DRAWS, seed=seed, **options), truth


BACKGROUNDS = {"no background": NONE, "background 5-20%": (0.05, 0.2)}
SCATTERS = {
    "One batch a dose": {},
    "Four batches, rho 0": {"batches": 4},
    "Four batches, rho 0.05-0.2": {"batches": 4, "rho": (0.05, 0.2)},
}
SLOPES = {"shallow": (0.7, 1.3), "steep": (3, 5)}
DEFAULTS: dict[str, Study] = {
    f"{scatter}, {c}, {slope}": partial(
        yes_no, background=BACKGROUNDS[c], slope=SLOPES[slope], **SCATTERS[scatter]
    )
    for scatter, c, slope in product(SCATTERS, BACKGROUNDS, SLOPES)
}
SHARING = {"groups": 2, "shared_controls": True, "shared_slope": True}
MODELS: dict[str, Study] = {
    "Probit": partial(yes_no, curve="probit"),
    "Complementary log-log": partial(yes_no, curve="cloglog"),
    "Probit, background": partial(yes_no, curve="probit", background=(0.05, 0.2)),
    "Complementary log-log, background": partial(yes_no, curve="cloglog", background=(0.05, 0.2)),
    "Hill": measured,
    "Hill, top and bottom fixed": partial(measured, top=100, bottom=10),
    "Emax": partial(measured, hill=1),
    "Hill, growing scatter": partial(measured, growing_scatter=True),
    "Logistic, two groups sharing": partial(yes_no, background=(0.05, 0.2), **SHARING),
    "Hill, two groups sharing": partial(measured, **SHARING),
}
STUDIES = DEFAULTS | MODELS


class Outcome(NamedTuple):
    covered: bool  # whether the first curve's interval holds its true ED50
    warnings: set[str]


def outcome(name: str, number: int) -> Outcome:
    result, truth = STUDIES[name](np.random.default_rng([list(STUDIES).index(name), number]))
    group, ed50 = next(iter(truth.items()))
    low, _, high = result.groups.get(group, result).ed50
    codes = {warning.code for warning in result.warnings} - {"not_converged"}
    return Outcome(low <= ed50 <= high, codes)


def coverage(names: Iterable[str], tables: int, least: float, most: float) -> None:
    rows = []
    for name in names:
        covered, codes = zip(*(outcome(name, number) for number in range(tables)), strict=True)
        share = np.mean(covered)
        verdict = f"{share:.1%}" + (
            "" if least <= share <= most else f", **outside {least:.0%} to {most:.0%}**"
        )
        counts = ", ".join(f"`{c}` {sum(c in each for each in codes)}" for c in sorted(set().union(*codes)))
        rows.append([name, verdict, counts])
        print(name, verdict, file=sys.stderr)  # the whole study takes minutes
    print_table(f"95% intervals for ED50, on {tables} tables each", ["Case", "Coverage", "Warnings"], rows)


def commands() -> None:
    rng, rows = np.random.default_rng(0), []
    with TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")

        def time(flags: str, groups: int, columns: dict) -> None:
            lines = [columns, *zip(*columns.values(), strict=True)]
            file.write_text("\n".join(",".join(map(str, line)) for line in lines))
            _, wall, cpu = run_python("mcmc_lab", "fit", file, *flags.split())
            rows.append([f"`{flags}`", len(lines) - 1, groups, figure(cpu), figure(wall)])

        for groups in (1, 50):
            dose, response, group, _ = measured_table(rng, groups)
            dead = rng.binomial(20, np.clip(response, 1, 99) / 100)
            measurements, counts = {"response": response}, {"n": [20] * len(dose), "responses": dead}
            runs = [
                ("--measured", measurements),
                ("--curve probit", counts),
                ("--overdispersed", counts),
                *[("--measured --shared-slope", measurements)] * (groups > 1),
            ]
            for flags, responses in runs:
                time(flags, groups, {"dose": dose, **responses} | ({} if group is None else {"group": group}))
        dose = np.resize(DOSES[:6], 5000)
        n, p = rng.integers(10, 51, len(dose)), 0.1 + 0.9 * dose**2 / (dose**2 + 16)
        time(
            "--overdispersed",
            1,
            {"dose": dose, "n": n, "responses": rng.binomial(n, rng.beta(9 * p, 9 - 9 * p))},
        )
    print_table("The whole command `mcmc-lab fit`", ["Flags", "Rows", "Groups", "CPU s", "Wall s"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dose_response", description=__doc__)
    parts = ["defaults", "models", "commands"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--tables", type=int, help="for each case; by default 1,000, or 200 for the models")
    args = parser.parse_args()
    if "defaults" in args.parts:
        coverage(DEFAULTS, args.tables or 1000, 0.93, 0.97)
    if "models" in args.parts:
        coverage(MODELS, args.tables or 200, 0.92, 0.98)
    if "commands" in args.parts:
        commands()


if __name__ == "__main__":
    main()
