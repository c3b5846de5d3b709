"""The CODA files of JAGS and BUGS: an index gives the rows of each parameter in every chain's file."""

import re

from mcmc_lab.readers.cells import decode
from mcmc_lab.readers.table import MAX_ROWS

_INDEX = re.compile(rb"(?:[^\s\d.#+-]\S*+[ \t]++\d{1,9}[ \t]++\d{1,9}\s*+)++")


def parameter_of_each_row(data: bytes) -> list[str] | None:
    """None unless this is an index: lines of name, first row and last row, which leave no row out."""
    if not _INDEX.fullmatch(data):
        return None
    names: list[str] = []
    for name, first, last in re.findall(r"(\S+)\s+(\d+)\s+(\d+)", decode(data)):
        if not len(names) + 1 == int(first) <= int(last) <= MAX_ROWS:
            return None
        names += [name] * (int(last) - len(names))
    return names
