"""The flags of `mcmc-lab fit` that say how its table is to be read."""

import argparse
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from mcmc_core.base import InputError
from mcmc_lab.cli.choices import add_table_arguments, naming_flags, overrides
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import MEASUREMENTS, Choices, DoseTable, choices, read_doses
from mcmc_lab.readers.table import quoted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add = parser.add_argument_group(
        "when the table is ambiguous (a COLUMN is a name or a number)"
    ).add_argument
    add("--dose", metavar="COLUMN", help="the doses")
    add("--n", metavar="COLUMN", help="the numbers of subjects, or none for one row a subject")
    add("--responses", action="append", metavar="COLUMN", help="repeat it, or say all, for side by side")
    add("--group", action="append", metavar="COLUMN", help="a curve for each value, or none; repeatable")
    add("--responses-are", choices=choices.RESPONSE_FORMS, help="what the column of responses holds")
    add("--side-by-side", choices=choices.SIDE_BY_SIDE, help="what several columns of responses are")
    add("--n-counts", choices=choices.N_COUNTS, help="whom the column of subjects counts")
    add("--third-outcome", choices=choices.THIRD_OUTCOME, help="what counts such as the moribund are")
    add("--counted", metavar="OUTCOME", help="the outcome that counts as a response")
    add(
        "--missing", choices=choices.MISSING, help="skip incomplete rows, or fill doses and groups from above"
    )
    add("--doses-run", choices=choices.DOSES_RUN, help="across the top row, or down a column")
    add("--zero-dose", choices=choices.ZERO_DOSE, help="all rows at dose 0 are controls, or 0 is a logarithm")
    add("--letter-case", choices=choices.LETTER_CASE, help="whether it tells groups apart")


def read(
    args: argparse.Namespace, measured_options: Collection[str], yes_no_options: Collection[str]
) -> DoseTable:
    """The table, given the names of the model's options that were used.

    A measured fit has other JSON keys, so a script gets one only by asking for it.
    """
    measured = args.measured or args.responses_are == MEASUREMENTS or measured_options
    for_counts = [name for name in ("counted", "n_counts", "third_outcome") if getattr(args, name)]
    if measured and (other := [*yes_no_options, *for_counts]):
        raise InputError(f"--{other[0].replace('_', '-')} is for yes/no outcomes, and not for measurements.")
    if measured and args.responses_are not in (None, MEASUREMENTS):
        raise InputError(f"The responses cannot be both measurements and {args.responses_are}. Choose one.")
    given: dict[str, Any] = vars(args) | {"overrides": overrides(args)}
    chosen = {field.name: given[field.name] for field in fields(Choices)}
    chosen |= {role: tuple(chosen[role]) for role in ("responses", "group") if chosen[role]}
    chosen |= {"responses_are": MEASUREMENTS} if measured else {}
    try:
        with naming_flags():
            table = read_doses(read_table(args.file, sheet=args.sheet, comments=False), Choices(**chosen))
    except InputError as error:
        raise InputError(str(error).replace(f"--responses-are {MEASUREMENTS}", "--measured")) from error
    if table.measured and not measured:
        raise InputError(
            f"{quoted(table.response_label)} holds measurements, and not yes/no outcomes. "
            "Use --measured to fit a Hill curve to them."
        )
    return table
