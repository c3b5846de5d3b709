"""Flags that settle how an ambiguous table is read."""

import argparse
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mcmc_core.base import InputError
from mcmc_lab.cli.output import printable
from mcmc_lab.readers.numbers import DECIMALS
from mcmc_lab.readers.roles import CODES, Answer, Overrides, Roles
from mcmc_lab.readers.table import ChoiceNeeded, describe


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of an .xlsx workbook")
    parser.add_argument(
        "--decimal", choices=DECIMALS, help="the decimal mark, if 1,000 could mean two things"
    )
    parser.add_argument(
        "--role",
        metavar="N=ROLE",
        action="append",
        default=[],
        help="give column N this role, as in 3=unused or 2-4,7=unused; repeatable",
    )
    parser.add_argument(
        "--skip-rows", metavar="ROWS", action="append", default=[], help="leave out these rows, as in 4,7-9"
    )
    parser.add_argument("--codes", choices=CODES, help="what values such as -999 are")


def add_model_table_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("when the model's table is ambiguous").add_argument
    add("--missing", choices=["skip"], help="leave out rows that have a gap in a column that the model uses")
    add("--spellings", choices=["same", "different"], help="what groups such as Leeds and leeds are")
    add("--totals", choices=["skip", "keep"], help="what to do with rows that seem to be sums or means")


def model_table_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("sheet", "decimal", "missing", "spellings", "totals")}


def overrides(args: argparse.Namespace) -> Overrides:
    given = Overrides(codes=args.codes)
    for setting in ("role", "skip_rows"):
        for option in getattr(args, setting):
            given = given.answered(setting, option)
    return given


def print_roles(roles: Roles) -> None:
    for line in describe(roles):
        print(printable(line), file=sys.stderr)


@contextmanager
def naming_flags() -> Iterator[None]:
    """Add to a reader's question the flag that answers it, after the roles that were found."""
    try:
        yield
    except ChoiceNeeded as question:
        if question.roles:
            print_roles(question.roles)
        raise InputError(with_flag(question)) from question


def with_flag(question: ChoiceNeeded) -> str:
    answers = [_as_flag(answer) for answer in question.answers if answer.option.isprintable()]
    return f"{question} Use {' or '.join(answers[:4])}{' ...' if len(answers) > 4 else '.'}"


def _as_flag(answer: Answer) -> str:
    flag = f"--{answer.setting.replace('_', '-')} {shlex.quote(answer.option)}"
    return flag if answer.label == answer.option else f"{flag} ({answer.label})"
