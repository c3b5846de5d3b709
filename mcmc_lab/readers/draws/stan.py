"""What the comment lines of a CmdStan file say about its rows."""

import math
import re
from bisect import bisect

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_lab.readers.table import Table, quoted

_SETTING = re.compile(r"(\w{1,40}) ?= ?(\w{1,15})")
_DEFAULT_MAX_DEPTH = 10


def first_kept_row(table: Table, rows: range) -> int:
    """The first of `rows` that follows any saved warm-up."""
    settings = _settings(table)
    if "stan_version_major" in settings and not settings.get("method", "sample").startswith("sampl"):
        raise InputError(
            f"Stan wrote this file with the method {quoted(settings['method'])}, which runs no chain. "
            "Give the output of method=sample."
        )
    for mark in ("stan_version_major", "Adaptation terminated"):
        if again := [number for number, text in table.comments if text.startswith(mark)][1:]:
            raise InputError(
                f"Row {again[0]} belongs to a second run of Stan. Give each chain's output as its own file."
            )
    for number, text in table.comments:
        if text.startswith("Adaptation terminated"):
            return max(bisect(table.row_numbers, number), rows.start)
    # With adaptation off, or a run cut short, nothing marks the end of warm-up.
    if settings.get("save_warmup") in ("1", "true") and settings.get("algorithm") != "fixed_param":
        warmup, thin = settings.get("num_warmup", ""), settings.get("thin", "1")
        if warmup.isdecimal() and thin.isdecimal():
            return rows.start + math.ceil(int(warmup) / max(int(thin), 1))
    return rows.start


def at_max_depth(table: Table, depths: Array) -> Flags:
    """For each row of `depths`, which has one column or none, whether NUTS went as deep as it may."""
    given = _settings(table).get("max_depth", "")
    # A file that has lost its comments had a higher limit if any tree went past the default.
    unstated = math.inf if (depths > _DEFAULT_MAX_DEPTH).any() else _DEFAULT_MAX_DEPTH
    return np.asarray((depths >= (int(given) if given.isdecimal() else unstated)).any(axis=1))


def _settings(table: Table) -> dict[str, str]:
    return {match[1]: match[2] for _, text in table.comments if (match := _SETTING.match(text))}
