"""Which columns are parameters, and which only say where a draw belongs."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mcmc_core.base import InputError
from mcmc_lab.readers.draws import patterns
from mcmc_lab.readers.draws.header import counts_rows, is_value
from mcmc_lab.readers.draws.layout import NONE, Layout
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import ChoiceNeeded, Table, listed, quoted

MAX_PARAMETERS = 5000

# "names" lists the parameters of a long table, and "sampler" is any other record that a sampler keeps.
Role = Literal["chain", "draw", "row", "names", "warmup", "divergent", "sampler", "text", "parameter"]

_SAMPLE = 20
_NUMBER = r"(id|no|nr|num|number|index)?"
_CHAIN = re.compile(rf"(chain|walker)s?{_NUMBER}")
_DRAW = re.compile(rf"(draw|iter|iteration|step|sample)s?{_NUMBER}")
_WARMUP = re.compile(r"(is)?(warmup|burnin|tune)")
_DIVERGENT = re.compile(r"(samplestats)?diverg(ent|ing|ed)|numericalerror")
_OTHER_GROUP = re.compile(r"\('(?!posterior')\w+', '")  # ArviZ heads a column ('group', 'name')
_WHOLE = re.compile(r"(-?\d+([.,]0+)?|[1-9]\d{0,2}([\s,.'’]\d{3})+|[\d.]+[eE]\+\d+)?")
_FLAGS = {"0": False, "1": True, "0.0": False, "1.0": True, "false": False, "true": True}


@dataclass(frozen=True)
class Columns:
    """A name and a role for each column, and what the user should know about how they were found."""

    names: list[str]
    roles: list[Role]
    notes: list[str] = field(default_factory=list)
    doubts: list[ChoiceNeeded] = field(default_factory=list)

    def every(self, *roles: Role) -> list[int]:
        return [j for role in roles for j, each in enumerate(self.roles) if each == role]

    def first(self, *roles: Role) -> int | None:
        return next(iter(self.every(*roles)), None)


def sort_columns(table: Table, header: list[str] | None, rows: range, layout: Layout) -> Columns:
    if not layout.parameter:
        check_parameters(len(table.rows[0]) // 4)  # refuse a hopeless table before looking at each column
    names = [_unguarded(name) for name in header] if header else _default_names(table, rows)
    columns = Columns(names, [_role(table, rows, j, name) for j, name in enumerate(names)])
    roles = columns.roles
    for j in columns.every("chain")[0 if layout.chain_column else 1 :]:
        roles[j] = "parameter" if is_value(table.rows[rows[0]][j]) else "text"
    if layout.chain_column not in (None, NONE):
        roles[_find(layout.chain_column, names)] = "chain"
    if layout.parameter:
        weights = [layout.weights] if layout.weights not in (None, NONE) else []
        chosen = {_find(name, names) for name in (*layout.parameter, *weights)}
        for j, role in enumerate(roles):
            roles[j] = "parameter" if j in chosen else "sampler" if role == "parameter" else role
    else:
        _leave_out_settings(table, rows, columns)
    if "chain" not in roles and not layout.divides_rows:
        _find_chains(table, rows, columns, layout)
    elif "chain" in roles and "names" not in roles:
        _find_names(table, rows, columns)
    _check_names(table, rows, columns)
    return columns


def check_parameters(count: int) -> None:
    if count > MAX_PARAMETERS:
        raise InputError(
            f"There are over {MAX_PARAMETERS:,} parameters, which is the limit. Keep those that you need, "
            "and check that each row is one draw."
        )


def read_flags(table: Table, rows: range, column: int | None) -> list[bool]:
    """A column of 0 and 1, or of true and false. All false if there is no such column."""
    if column is None:
        return [False] * len(rows)
    return [_FLAGS.get(cell.lower(), False) for cell in table.cells(rows, column)]


def _role(table: Table, rows: range, column: int, name: str) -> Role:
    plain, cells = _plain(name), _sample(table, rows, column)
    whole = all(map(_WHOLE.fullmatch, cells))
    flags = all(cell.lower() in _FLAGS for cell in cells)
    if _CHAIN.fullmatch(plain) and not any(looks_numeric(c) and not _WHOLE.fullmatch(c) for c in cells):
        return "chain"
    if _DRAW.fullmatch(plain) and whole and len(table.rows[0]) > 1 and _numbers_draws(table, rows, column):
        return "draw"
    if flags and (_WARMUP.fullmatch(plain) or _DIVERGENT.fullmatch(plain)):
        return "warmup" if _WARMUP.fullmatch(plain) else "divergent"
    if column == 0 and whole and plain in ("", "unnamed0"):
        return "row"
    if (column == 0 or len(rows) > _SAMPLE) and counts_rows(table, rows, column):
        return "row"
    if _is_marked(name):
        return "sampler"
    if any(cells) and not any(is_value(cell) for cell in cells if cell):
        return "names" if plain in ("parameter", "variable", "param") else "text"
    if not name:
        row = next((i for i in rows if table.rows[i][column]), None)
        if row is None:
            return "text"
        raise InputError(
            f"{table.place(row, column)} holds {quoted(table.rows[row][column])}, but its column has no "
            "name. Put one name above each column, in the row just above the draws."
        )
    return "parameter"


def _numbers_draws(table: Table, rows: range, column: int) -> bool:
    """Whether a column with a name such as `step` is a counter, and not a parameter of that name."""
    cells = table.cells(rows, column)
    try:
        numbers = np.array(cells, dtype=float)
    except ValueError:  # thousands marks, a decimal comma, or a fault that reading the column will report
        numbers = np.array([re.sub(r"\D", "", cell) or "nan" for cell in cells], dtype=float)
    return patterns.is_counter(numbers[np.isfinite(numbers)])


def _leave_out_settings(table: Table, rows: range, columns: Columns) -> None:
    """A sampler that records divergences moves all parameters at once, so what stays fixed is a setting."""
    divergent, chain = columns.first("divergent"), columns.first("chain")
    if divergent is None or _is_marked(columns.names[divergent]):  # Stan and ArviZ mark their settings too
        return
    labels = [""] * len(rows) if chain is None else table.cells(rows, chain)
    parameters, chains = columns.every("parameter"), len(set(labels))
    fixed = [j for j in parameters if len(set(zip(labels, table.cells(rows, j), strict=True))) == chains]
    if len(fixed) < len(parameters):
        for j in fixed:
            columns.roles[j] = "sampler"


def _find_chains(table: Table, rows: range, columns: Columns, layout: Layout) -> None:
    """Look for a column that tells chains apart under a name of its own, such as `run`."""
    parameters, candidates = columns.every("parameter"), columns.every("text")
    if len(parameters) > 1 and not layout.columns_are:
        candidates += [
            j
            for j in parameters  # a column called "chain" may hold each chain's starting value
            if _CHAIN.fullmatch(_plain(columns.names[j]))
            or all(map(_WHOLE.fullmatch, _sample(table, rows, j)))
        ]
    counter = columns.every("draw", "row")[:1]
    for j in candidates:
        name, cells = columns.names[j], table.cells(rows, j)
        if name in (*layout.parameter, layout.weights, ""):
            continue
        count = patterns.label_count(cells)
        if (count and patterns.equally_often(cells)) or (
            counter and _splits_repeats(table, rows, columns.every("names") + counter, cells)
        ):
            columns.roles[j] = "chain"
            columns.notes.append(f"The column {quoted(name)} was read as naming the chains.")
            return
        if count:
            message = (
                f"The column {quoted(name)} divides the rows into {count} groups of unequal size. They were "
                "read as one chain, but each may be a chain."
            )
            columns.doubts.append(ChoiceNeeded(message, "chain_column", [name, NONE]))


def _find_names(table: Table, rows: range, columns: Columns) -> None:
    """Look for a column that lists a long table's parameters under a name of its own, such as `name`."""
    counter = columns.every("draw")[:1]
    for j in columns.every("text") if counter and len(columns.every("parameter")) == 1 else ():
        if _splits_repeats(table, rows, columns.every("chain") + counter, table.cells(rows, j)):
            columns.roles[j] = "names"
            columns.notes.append(f"The column {quoted(columns.names[j])} was read as naming the parameters.")
            return


def _splits_repeats(table: Table, rows: range, keys: list[int], labels: list[str]) -> bool:
    """Whether rows repeat the same keys, as many times as there are labels and once for each."""
    known = list(zip(*(table.cells(rows, j) for j in keys), strict=True))
    repeats = max(Counter(known).values())
    return 1 < repeats == len(set(labels)) and len(set(zip(known, labels, strict=True))) == len(rows)


def _check_names(table: Table, rows: range, columns: Columns) -> None:
    names = [columns.names[j] for j in columns.every("parameter")]
    if not names:
        first = table.rows[rows[0]]
        text = [
            f" {table.place(rows[0], j)} holds {quoted(first[j])}." for j in columns.every("text") if first[j]
        ]
        raise InputError(
            f"No column holds the draws of a parameter.{''.join(text[-1:])} "
            "Give a column of plain numbers for each one."
        )
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"Two columns are called {quoted(name)}. Give each parameter its own name.")


def _find(name: str, names: list[str]) -> int:
    if name not in names:
        raise InputError(f"There is no column {quoted(name)}. The columns are {listed(names)}.")
    return names.index(name)


def _is_marked(name: str) -> bool:
    """Whether Stan or ArviZ marks the column as something other than a parameter."""
    return name.endswith("__") or _plain(name).startswith("samplestats") or bool(_OTHER_GROUP.match(name))


def _sample(table: Table, rows: range, column: int) -> list[str]:
    return table.cells(rows[:: len(rows) // _SAMPLE + 1], column)


def _default_names(table: Table, rows: range) -> list[str]:
    counter = [""] * (len(table.rows[0]) > 1 and counts_rows(table, rows, 0))
    count = len(table.rows[0]) - len(counter)
    return counter + (["x"] if count == 1 else [f"x{k + 1}" for k in range(count)])


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _unguarded(name: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return re.sub(r"^'(?=[-+=@])", "", name)
