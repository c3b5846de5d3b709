"""Which column of the draws is which variable of the target."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mcmc_core.base import InputError
from mcmc_core.base.wording import listed
from mcmc_core.formulas import plain_name

_UNNAMED = re.compile(r"x|[xXV]?\d+")  # what MCMC Lab, R and pandas call columns that have no names


def match_columns(
    columns: Sequence[str], parameters: Sequence[str], defined: Sequence[str]
) -> dict[str, str]:
    """Each variable's column: by name, then in any spelling, and in order if the columns have no names."""
    variables = [*parameters, *defined]
    spelled: dict[str, list[str]] = {}
    for column in set(columns) - set(variables):
        spelled.setdefault(plain_name(column), []).append(column)
    found = {}
    for variable in variables:
        alike = spelled.get(plain_name(variable), [])
        if variable in columns or len(alike) == 1:
            found[variable] = variable if variable in columns else alike[0]
    if not found and len(columns) == len(parameters) and all(map(_UNNAMED.fullmatch, columns)):
        return dict(zip(parameters, columns, strict=True))
    missing = [parameter for parameter in parameters if parameter not in found]
    if not found or (missing and len(parameters) <= 2 and found.keys().isdisjoint(defined)):
        raise InputError(
            f"The draws have no column for {listed(missing, 3)}: they have {listed(columns, 3)}. "
            "Give the columns and the target's variables the same names."
        )
    return found


def matching_notes(columns: Sequence[str], found: Mapping[str, str]) -> Iterator[str]:
    if renamed := [f"{column} as {name}" for name, column in found.items() if column != name]:
        yield f"Compared {listed(renamed, 3)}."
    if extra := [column for column in columns if column not in found.values()]:
        yield f"Not in the target, so not compared: {listed(extra, 3)}."
