"""`mcmc-lab sample`: draws from a typed density, checked against its quadrature."""

import argparse
import re
import sys
from pathlib import Path

import numpy as np

from mcmc_core.base import Notice, Trace, Truth
from mcmc_core.catalogue.samplers import SAMPLERS
from mcmc_core.diagnostics import mcse_mean, summarise
from mcmc_core.formula import target_from_formula
from mcmc_core.sampling import DEFAULT_DRAWS, DEFAULT_SAMPLER, sample
from mcmc_lab.cli import output
from mcmc_lab.report import saving
from mcmc_lab.report.draws import draws_csv
from mcmc_lab.report.summary import format_number

_MAX_DRAWS = 4_000_000
_QUANTILES = {"q025": 0.025, "q50": 0.5, "q975": 0.975}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # Or else argparse takes -inf, -1e3 and a formula that begins with a minus for flags.
    parser._negative_number_matcher = re.compile(r"-[^-]")
    add = parser.add_argument
    add("formula", metavar="FORMULA", help='a density in x, or in x and y, such as "exp(-x^4 + 3*x^2)"')
    add(
        "--sampler",
        metavar="NAME",
        choices=SAMPLERS,
        default=DEFAULT_SAMPLER,
        help="%(choices)s (default: %(default)s)",
    )
    add(
        "--draws",
        metavar="N",
        type=output.whole_number(1, _MAX_DRAWS),
        default=DEFAULT_DRAWS,
        help="kept draws over all chains (default: %(default)s)",
    )
    add("--chains", metavar="N", type=output.whole_number(1, 1000), default=4, help="default: %(default)s")
    add("--warmup", metavar="N", type=output.whole_number(0, _MAX_DRAWS), help="tuning steps of each chain")
    add("--seed", metavar="N", type=output.seed_number, default=0, help="default: %(default)s")
    add(
        "--bounds",
        metavar=("LOW", "HIGH"),
        type=float,
        nargs=2,
        action="append",
        help="cut the density off; give it once for each variable",
    )
    add("--start", metavar="VALUE", type=float, nargs="+", help="where to look, a value for each variable")
    add("--out", metavar="FILE", type=Path, help="write the draws as chain,draw,x,...")
    output.add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    saving.check_outputs((args.out, saving.CSV))
    target = target_from_formula(args.formula, bounds=args.bounds, start=args.start)
    assert target.truth is not None  # a formula always comes with its quadrature
    trace = sample(
        target,
        sampler=args.sampler,
        draws=args.draws,
        chains=args.chains,
        warmup=args.warmup,
        seed=args.seed,
        progress=_show_progress if sys.stderr.isatty() else None,
    )
    if args.out:
        saving.save(args.out, draws_csv(trace.draws, trace.names))
    summary = summarise(trace)
    exact = _exact(trace, target.truth)
    warnings = [*summary.warnings, *_disagreement(trace, target.truth)]
    draws = trace.draws[..., 0].size
    if args.json:
        facts = ("acceptance", "divergences", "density_evaluations", "gradient_evaluations")
        output.print_json(
            {
                **output.summary_json(summary),
                "warnings": warnings,
                "exact": exact,
                "sampler": args.sampler,
                "chains": args.chains,
                "draws": draws,
                **{fact: getattr(trace, fact) for fact in facts},
            }
        )
    else:
        print(f"{args.sampler}: {draws:,} draws in {args.chains} chains, {trace.acceptance:.0%} accepted\n")
        output.print_summary(summary)
        print()
        output.print_table(
            ("exact", "mean", "sd", "2.5%", "50%", "97.5%"),
            ([name, *(_cell(value, row) for value in row.values())] for name, row in exact.items()),
        )
    output.print_warnings(warnings)


def _show_progress(share: float) -> None:
    print(f"\rsampling {share:4.0%}" if share < 1 else "\r             \r", end="", file=sys.stderr)


def _exact(trace: Trace, truth: Truth) -> dict[str, dict[str, float | None]]:
    return {
        name: {"mean": distribution.mean, "sd": distribution.sd}
        | {key: float(distribution.ppf(np.array([p]))[0]) for key, p in _QUANTILES.items()}
        for name, distribution in zip(trace.names, truth.marginals, strict=True)
    }


def _cell(value: float | None, row: dict[str, float | None]) -> str:
    """Rounded to a ten-thousandth of the 95% interval, which hides the quadrature's last digits."""
    width = (row["q975"] or 0) - (row["q025"] or 0)
    if value is None:
        return "none"
    return format_number(round(value, 4 - int(np.log10(width or 1))) + 0.0, ".15g")


def _disagreement(trace: Trace, truth: Truth) -> list[Notice]:
    """R-hat is fooled when every chain misses the same mode. The exact quantiles are not."""
    for name, distribution, draws in zip(
        trace.names, truth.marginals, np.moveaxis(trace.draws, -1, 0), strict=True
    ):
        for p in (0.5, 0.25, 0.75, 0.05, 0.95):
            cut = distribution.ppf(np.array([p]))[0]
            below = (draws <= cut).astype(float)
            error = np.fmax(mcse_mean(below), np.sqrt(p * (1 - p) / below.size))
            if abs(below.mean() - p) > 5 * error:
                message = (
                    f"The draws disagree with the exact answer: {below.mean():.1%} of them have {name} below "
                    f"{cut:.6g}, where {p:.0%} should. The chains may have missed a mode or a narrow region. "
                    "Try more draws, or another --sampler (tempering for modes, slice for narrow regions)."
                )
                return [Notice("disagrees_with_exact", message)]
    return []
