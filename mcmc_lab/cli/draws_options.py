"""The flags of `mcmc-lab diagnose` that settle how a file of draws is laid out."""

import argparse

from mcmc_lab.cli.choices import overrides
from mcmc_lab.cli.output import whole_number
from mcmc_lab.readers.draws import COLUMN_READINGS, ROW_READINGS, Layout
from mcmc_lab.readers.table import MAX_ROWS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("when the layout is ambiguous")
    rows, count = group.add_mutually_exclusive_group(), whole_number(1, MAX_ROWS)
    rows.add_argument("--chain-column", metavar="COLUMN", help="the column that names the chains, or none")
    rows.add_argument("--stacked", metavar="N", type=count, help="N chains, one below another")
    rows.add_argument("--interleaved", metavar="N", type=count, help="N chains that take turns, row by row")
    add = group.add_argument
    add("--columns-are", choices=COLUMN_READINGS, help="what columns such as V1, V2, ... hold")
    add("--rows-are", choices=ROW_READINGS, help="what the rows of a wide table hold")
    add("--weights", metavar="COLUMN", help="the column that weights the draws, or none")
    add("--parameter", metavar="COLUMN", action="append", default=[], help="read only this; repeatable")


def layout(args: argparse.Namespace) -> Layout:
    return Layout(
        chain_column=args.chain_column,
        stacked=args.stacked,
        interleaved=args.interleaved,
        columns_are=args.columns_are,
        rows_are=args.rows_are,
        weights=args.weights,
        parameter=tuple(args.parameter),
        sheet=args.sheet,
        decimal=args.decimal,
        overrides=overrides(args),
    )
