"""Dose-response fits: how often their 95% intervals hold the truth, and how long the command takes."""

import argparse
import sys
from collections.abc import Callable, Iterable
from functools import partial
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


def yes_no(rng: np.random.Generator, true_background: bool = False, groups: int = 1, **options):
    """Twenty subjects a row. Overdispersed tables have four batches a dose, with rho from 0.02 to 0.2."""
    dose, group, truth, x = _design(rng, 4 if options.get("overdispersed") else 1, groups)
    c = rng.uniform(0.05, 0.2) * true_background
    p = c + (1 - c) * CURVES[options.get("curve", "logistic")](rng.uniform(1, 3) * x)
    if options.get("overdispersed"):
        total = 1 / rng.uniform(0.02, 0.2) - 1
        p = rng.beta(total * p + 1e-9, total * (1 - p) + 1e-9)
    options |= {"group": group, "log_dose": True, "draws": DRAWS, "seed": int(rng.integers(2**31))}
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


BACKGROUND = {"true_background": True, "background": True}
SHARING = {"groups": 2, "shared_controls": True, "shared_slope": True}
STUDIES: dict[str, Study] = {
    "Logistic": yes_no,
    "Probit": partial(yes_no, curve="probit"),
    "Complementary log-log": partial(yes_no, curve="cloglog"),
    "Logistic, background": partial(yes_no, **BACKGROUND),
    "Probit, background": partial(yes_no, curve="probit", **BACKGROUND),
    "Complementary log-log, background": partial(yes_no, curve="cloglog", **BACKGROUND),
    "Beta-binomial": partial(yes_no, overdispersed=True),
    "Hill": measured,
    "Hill, top and bottom fixed": partial(measured, top=100, bottom=10),
    "Emax": partial(measured, hill=1),
    "Hill, growing scatter": partial(measured, growing_scatter=True),
    "Logistic, two groups sharing": partial(yes_no, **BACKGROUND, **SHARING),
    "Hill, two groups sharing": partial(measured, **SHARING),
}


class Outcome(NamedTuple):
    covered: bool  # whether the first curve's interval holds its true ED50
    covered_by_default: bool  # the same, if the fit is not asked for a background rate
    warnings: set[str]


def outcome(name: str, number: int, **options) -> Outcome:
    result, truth = STUDIES[name](np.random.default_rng([list(STUDIES).index(name), number]), **options)
    group, ed50 = next(iter(truth.items()))
    low, _, high = result.groups.get(group, result).ed50
    codes = {warning.code for warning in result.warnings} - {"not_converged"}
    covered = by_default = low <= ed50 <= high
    if "background" in result.options and not result.responses[0]:  # otherwise the default is the same fit
        by_default = outcome(name, number, background=False).covered
    return Outcome(covered, by_default, codes)


def coverage(names: Iterable[str], tables: int) -> None:
    rows = []
    for name in names:
        covered, by_default, codes = zip(*(outcome(name, number) for number in range(tables)), strict=True)
        share = np.mean(covered)
        verdict = f"{share:.1%}" + ("" if 0.92 <= share <= 0.98 else ", **outside 92% to 98%**")
        counts = ", ".join(f"`{c}` {sum(c in each for each in codes)}" for c in sorted(set().union(*codes)))
        rows.append([name, verdict, f"{np.mean(by_default):.1%}", counts])
        print(name, verdict, file=sys.stderr)  # the whole study takes minutes
    header = ["Model", "Coverage", "Without `background=True`", "Warnings"]
    print_table(f"95% intervals for ED50, on {tables} tables each", header, rows)


def commands() -> None:
    rng, rows = np.random.default_rng(0), []
    with TemporaryDirectory() as folder:
        file = Path(folder, "table.csv")
        for groups in (1, 50):
            dose, response, group, _ = measured_table(rng, groups)
            dead = rng.binomial(20, np.clip(response, 1, 99) / 100)
            measurements, counts = {"response": response}, {"n": [20] * len(dose), "responses": dead}
            runs = [
                ("--measured", measurements),
                ("--log-dose --curve probit", counts),
                ("--log-dose --overdispersed", counts),
                *[("--measured --shared-slope", measurements)] * (groups > 1),
            ]
            for flags, responses in runs:
                columns = {"dose": dose, **responses} | ({} if group is None else {"group": group})
                lines = [columns, *zip(*columns.values(), strict=True)]
                file.write_text("\n".join(",".join(map(str, line)) for line in lines))
                _, wall, cpu = run_python("mcmc_lab", "fit", file, *flags.split())
                rows.append([f"`{flags}`", groups, figure(cpu), figure(wall)])
    print_table("The whole command `mcmc-lab fit`", ["Flags", "Groups", "CPU s", "Wall s"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.dose_response", description=__doc__)
    parser.add_argument(
        "--parts", nargs="+", choices=["coverage", "commands"], default=["coverage", "commands"]
    )
    parser.add_argument("--tables", type=int, default=200, help="for each model; by default 200")
    parser.add_argument("--models", nargs="+", choices=STUDIES, default=list(STUDIES), metavar="NAME")
    args = parser.parse_args()
    if "coverage" in args.parts:
        coverage(args.models, args.tables)
    if "commands" in args.parts:
        commands()


if __name__ == "__main__":
    main()
