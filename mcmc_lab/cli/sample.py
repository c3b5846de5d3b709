"""`mcmc-lab sample`: draws from a typed density, checked against its quadrature."""

import argparse
import sys
from pathlib import Path

from mcmc_core.draw_checking import compare, reference_for
from mcmc_core.formulas import target_from_formula
from mcmc_core.inference.sampling import DEFAULT_DRAWS, DEFAULT_SAMPLER, sample
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_lab.cli import exact, output
from mcmc_lab.tools import saving
from mcmc_lab.tools.draws.comparison import comparison_json
from mcmc_lab.tools.draws.export import draws_csv

_MAX_DRAWS = 4_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("formula", metavar="FORMULA", help='a density in one or two variables, such as "exp(-x^4 + 3*x^2)"')
    add(
        "--sampler",
        metavar="NAME",
        choices=SAMPLERS,
        help=f"%(choices)s (default: {DEFAULT_SAMPLER})",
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
        "--step-size",
        metavar="SD",
        type=float,
        nargs="+",
        help="a random walk with this fixed proposal sd: one value, or one for each variable",
    )
    exact.add_bounds_flag(parser)
    exact.add_whole_flag(parser)
    add("--start", metavar="VALUE", type=float, nargs="+", help="where to look, a value for each variable")
    add("--out", metavar="FILE", type=Path, help="write the draws as chain,draw,x,...")
    output.add_json_flag(parser)
    output.add_force_flag(parser)


def run(args: argparse.Namespace) -> None:
    saving.check_outputs((args.out, saving.DRAWS), force=args.force)
    target = target_from_formula(args.formula, bounds=args.bounds, start=args.start, whole=args.whole)
    sampler = args.sampler or ("random-walk" if args.step_size else DEFAULT_SAMPLER)
    with output.progress_line("sampling") as progress:
        trace = sample(
            target,
            sampler=sampler,
            step_size=args.step_size,
            draws=args.draws,
            chains=args.chains,
            warmup=args.warmup,
            seed=args.seed,
            progress=progress,
        )
    if args.out:
        saving.save(args.out, draws_csv(trace.draws, trace.names))
    summary = compare(trace, reference_for(target), own_sampler=True)
    for note in summary.reference_notes:
        print(note, file=sys.stderr)
    draws = trace.draws[..., 0].size
    if args.json:
        facts = ("acceptance", "divergences", "density_evaluations", "gradient_evaluations")
        output.print_json(
            {
                **output.summary_json(summary),
                **comparison_json(summary),
                "sampler": sampler,
                "chains": args.chains,
                "draws": draws,
                **{fact: getattr(trace, fact) for fact in facts},
            }
        )
    else:
        print(f"{sampler}: {draws:,} draws in {args.chains} chains, {trace.acceptance:.0%} accepted\n")
        output.print_summary(summary)
        exact.print_exact(summary)
    output.print_warnings(summary.warnings)
