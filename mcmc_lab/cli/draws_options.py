"""The flags of `mcmc-lab diagnose` that settle how a file of draws is laid out."""

import argparse

from mcmc_core.diagnostics import Summary
from mcmc_lab.cli.choices import with_flag
from mcmc_lab.cli.output import whole_number
from mcmc_lab.readers.draws import COLUMN_READINGS, Draws, Layout
from mcmc_lab.readers.table import MAX_ROWS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("when the layout is ambiguous")
    rows, count = group.add_mutually_exclusive_group(), whole_number(1, MAX_ROWS)
    rows.add_argument("--chain-column", metavar="COLUMN", help="the column that names the chains, or none")
    rows.add_argument("--stacked", metavar="N", type=count, help="N chains, one below another")
    rows.add_argument("--interleaved", metavar="N", type=count, help="N chains that take turns, row by row")
    add = group.add_argument
    add("--columns-are", choices=COLUMN_READINGS, help="what columns such as V1, V2, ... hold")
    add("--weights", metavar="COLUMN", help="the column that counts repeats of each row, or none")
    add("--parameter", metavar="COLUMN", action="append", default=[], help="read only this; repeatable")


def layout(args: argparse.Namespace) -> Layout:
    return Layout(
        chain_column=args.chain_column,
        stacked=args.stacked,
        interleaved=args.interleaved,
        columns_are=args.columns_are,
        weights=args.weights,
        parameter=tuple(args.parameter),
    )


def warned(draws: Draws, summary: Summary) -> Summary:
    """The summary, with a warning that names any other reading of the files and its flag."""
    return draws.warned(summary, with_flag)
