"""Flags that settle how an ambiguous table is read."""

import argparse
import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from mcmc_core.base import InputError
from mcmc_lab.readers.numbers import DECIMALS
from mcmc_lab.readers.table import ChoiceNeeded


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of an .xlsx workbook")
    parser.add_argument(
        "--decimal", choices=DECIMALS, help="the decimal mark, if 1,000 could mean two things"
    )


@contextmanager
def naming_flags() -> Iterator[None]:
    """Add to a reader's question the flag that answers it."""
    try:
        yield
    except ChoiceNeeded as question:
        raise InputError(with_flag(question)) from question


def with_flag(question: ChoiceNeeded) -> str:
    flag = "--" + question.setting.replace("_", "-")
    options = [shlex.quote(option) for option in question.options if option.isprintable()]
    answers = " or ".join(f"{flag} {option}".strip() for option in options[:4] or [""])
    return f"{question} Use {answers}{' ...' if len(options) > 4 else '.'}"
