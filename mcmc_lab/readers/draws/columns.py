"""Which columns are parameters, and which only say where a draw belongs."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from mcmc_core.base import InputError
from mcmc_lab.readers.draws.header import counts_rows, is_value
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import Table, quoted

MAX_PARAMETERS = 5000

Role = Literal["chain", "draw", "row", "warmup", "divergent", "other", "parameter"]

_SAMPLE = 20
_NUMBER = r"(id|no|nr|num|number|index)?"
_CHAIN = re.compile(rf"(chain|walker)s?{_NUMBER}")
_DRAW = re.compile(rf"(draw|iter|iteration|step|sample)s?{_NUMBER}")
_WARMUP = re.compile(r"(is)?(warmup|burnin|tune)")
_DIVERGENT = re.compile(r"(samplestats)?diverg(ent|ing|ed)|numericalerror")
_ONE_CHAIN = re.compile(r"chain\d+")
_WHOLE = re.compile(r"(-?\d+([.,]0+)?|[1-9]\d{0,2}([\s,.'’]\d{3})+|[\d.]+[eE]\+\d+)?")
_FLAGS = {"0": False, "1": True, "0.0": False, "1.0": True, "false": False, "true": True}


@dataclass(frozen=True)
class Columns:
    """Column indices by role. With `side_by_side`, the parameter columns are chains of one parameter."""

    roles: dict[Role, list[int]]
    names: list[str]
    side_by_side: bool

    def first(self, *roles: Role) -> int | None:
        return next((j for role in roles for j in self.roles[role]), None)


def sort_columns(table: Table, header: list[str] | None, rows: range) -> Columns:
    if len(table.rows[0]) > MAX_PARAMETERS + 20:
        raise InputError(
            f"There are over {MAX_PARAMETERS:,} parameters, which is the limit. Keep those that you need, "
            "and check that each row is one draw."
        )
    names = [_unguarded(name) for name in header] if header else _default_names(table, rows)
    roles: dict[Role, list[int]] = defaultdict(list)
    for j, name in enumerate(names):
        role = _role(table, rows, j, name)
        roles["parameter" if role == "chain" and roles["chain"] else role].append(j)
    if not roles["parameter"]:
        raise InputError("No column holds the draws of a parameter. Give a column of numbers for each one.")
    seen = set()
    for name in (names[j] for j in roles["parameter"]):
        if name in seen:
            raise InputError(f"Two columns are called {quoted(name)}. Give each parameter its own name.")
        seen.add(name)
    side_by_side = not roles["chain"] and all(_ONE_CHAIN.fullmatch(_plain(name)) for name in seen)
    return Columns(roles, names, side_by_side)


def read_flags(table: Table, rows: range, column: int | None) -> list[bool]:
    """A column of 0 and 1, or of true and false. All false if there is no such column."""
    return [column is not None and _FLAGS.get(table.rows[i][column].lower(), False) for i in rows]


def _role(table: Table, rows: range, column: int, name: str) -> Role:
    plain = _plain(name)
    cells = [table.rows[i][column] for i in rows[:: len(rows) // _SAMPLE + 1]]
    whole = all(map(_WHOLE.fullmatch, cells))
    flags = all(cell.lower() in _FLAGS for cell in cells)
    fractions = any(looks_numeric(cell) and not _WHOLE.fullmatch(cell) for cell in cells)
    if _CHAIN.fullmatch(plain) and not fractions:
        return "chain"
    if _DRAW.fullmatch(plain) and whole and len(table.rows[0]) > 1:
        return "draw"
    if flags and (_WARMUP.fullmatch(plain) or _DIVERGENT.fullmatch(plain)):
        return "warmup" if _WARMUP.fullmatch(plain) else "divergent"
    if column == 0 and (counts_rows(table, rows, 0) or (whole and plain in ("", "unnamed0"))):
        return "row"
    of_the_sampler = name.endswith("__") or plain.startswith("samplestats")  # as Stan and ArviZ mark them
    if of_the_sampler or not any(is_value(cell) for cell in cells if cell):
        if plain in ("parameter", "variable", "param"):
            raise InputError(
                f"The column {quoted(name)} lists parameters. Give each one a column of its own."
            )
        if not any(cells) and name and not of_the_sampler:
            return "parameter"  # all of its draws are missing, which the summary will say
        return "other"
    if not name:
        row = next(i for i in rows if table.rows[i][column])
        raise InputError(
            f"{table.place(row, column)} holds {quoted(table.rows[row][column])}, but its column has no "
            "name. Put one name above each column, in the row just above the draws."
        )
    return "parameter"


def _default_names(table: Table, rows: range) -> list[str]:
    counter = [""] * (len(table.rows[0]) > 1 and counts_rows(table, rows, 0))
    count = len(table.rows[0]) - len(counter)
    return counter + (["x"] if count == 1 else [f"x{k + 1}" for k in range(count)])


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _unguarded(name: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"^'(?=[-+=@])", "", name)
