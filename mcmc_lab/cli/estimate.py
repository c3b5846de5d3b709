"""`mcmc-lab estimate`: a typed integral or expectation, by each method of plain Monte Carlo."""

import argparse

from mcmc_core.formulas import variables
from mcmc_core.integrals import estimate
from mcmc_core.integrals.methods import DEFAULT_DRAWS, MAX_DRAWS
from mcmc_lab.cli import exact, output
from mcmc_lab.tools.integrals import HEADINGS, exact_text, method_rows, notes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "function",
        metavar="FORMULA",
        help='a function of one or two variables, such as "1/(1 + x)" or "x > 2"',
    )
    add(
        "--under", metavar="DENSITY", help="estimate the function's mean under this density, not its integral"
    )
    exact.add_bounds_flag(parser, "the range of the integral, or where densities are cut off")
    add("--proposal", metavar="DENSITY", help="add importance and rejection sampling from this density")
    add("--control", metavar="FORMULA", help="add a control variate: a function that resembles the first")
    exact.add_whole_flag(parser)
    add(
        "--draws",
        metavar="N",
        type=output.whole_number(1, MAX_DRAWS),
        default=DEFAULT_DRAWS,
        help="for each method, rounded up to a multiple of 100 (default: %(default)s)",
    )
    add("--seed", metavar="N", type=output.seed_number, default=0, help="default: %(default)s")
    output.add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    options = ("under", "bounds", "proposal", "control", "whole", "draws", "seed")
    found = estimate(args.function, **{option: getattr(args, option) for option in options})
    if args.json:
        figures = ("estimate", "se", "variance_ratio", "warnings")
        methods = {name: {key: getattr(each, key) for key in figures} for name, each in found.methods.items()}
        facts = ("exact", "draws", "strata", "envelope", "acceptance", "warnings")
        output.print_json({**{fact: getattr(found, fact) for fact in facts}, "methods": methods})
    else:
        # The order of two variables decides whose bounds are whose, so it is shown.
        for name, (low, high) in zip(variables(args.under or args.function), args.bounds or (), strict=False):
            print(f"{name}: from {low:.8g} to {high:.8g}")
        print(f"exact: {output.printable(exact_text(found))}\n")
        output.print_table(HEADINGS, method_rows(found))
        print(f"\nEach method made {found.draws:,} draws. The ratio is a draw's worth in direct draws.")
        print(*notes(found, cut_off=bool(args.bounds and (args.under or args.proposal))), sep="\n")
    output.print_warnings(found.warnings)
