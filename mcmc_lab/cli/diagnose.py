"""`mcmc-lab diagnose`: R-hat, ESS and Monte Carlo error for draws from any sampler."""

import argparse
import sys
from pathlib import Path

from mcmc_core.diagnostics import summarise
from mcmc_lab.cli import draws_options, output
from mcmc_lab.cli.choices import add_table_arguments, naming_flags
from mcmc_lab.readers.draws import read_draws
from mcmc_lab.readers.table import MAX_ROWS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="+",
        help="chain,draw,<parameter>,... or plain columns or CmdStan's output; one file, or one a chain",
    )
    parser.add_argument(
        "--warmup",
        metavar="N",
        type=output.whole_number(0, MAX_ROWS),
        default=0,
        help="leave out the first N draws of each chain (warm-up that the file marks is always left out)",
    )
    add_table_arguments(parser)
    output.add_json_flag(parser)
    draws_options.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    distinct = len({path.name for path in args.files}) == len(args.files)
    files = [(path.name if distinct else f"{path.parent.name}/{path.name}", path) for path in args.files]
    with naming_flags():
        draws = read_draws(
            files,
            warmup=args.warmup,
            sheet=args.sheet,
            decimal=args.decimal,
            layout=draws_options.layout(args),
        )
    summary = draws_options.warned(draws, summarise(draws.trace))
    print(*draws.notes, sep="\n", file=sys.stderr)
    if args.json:
        chains, length, _ = draws.trace.draws.shape
        output.print_json({**output.summary_json(summary), "chains": chains, "draws": chains * length})
    else:
        output.print_summary(summary)
    output.print_warnings(summary.warnings)
