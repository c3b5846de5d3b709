"""The chains in one table."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags, Indices, InputError
from mcmc_lab.readers.draws.columns import Columns, read_flags, sort_columns
from mcmc_lab.readers.draws.header import find_header
from mcmc_lab.readers.draws.stan import first_kept_row
from mcmc_lab.readers.numbers import decimal_mark, is_missing, read_numbers
from mcmc_lab.readers.table import Table, check_rows, quoted


@dataclass(frozen=True, eq=False)
class Chain:
    label: str  # empty if the table is one chain
    values: Array  # (draw, parameter)
    divergent: Array


@dataclass(frozen=True, eq=False)
class Chains:
    names: list[str]
    chains: list[Chain]
    notes: list[str]  # what was assumed or left out


def read_chains(table: Table, decimal: str | None) -> Chains:
    table, header, all_rows = find_header(table, decimal)
    rows = range(first_kept_row(table, all_rows), all_rows.stop)
    if not rows:
        raise InputError("The file ends before warm-up does. Let the run finish.")
    columns = sort_columns(table, header, rows)
    parameters = columns.roles["parameter"]
    if table.delimiter and not columns.side_by_side:
        _check_widths(table, rows, parameters[-1])
    decimal = decimal or decimal_mark(table, rows, parameters)
    values = read_numbers(table, rows, parameters, decimal=decimal, finite=False)
    divergent = np.array(read_flags(table, rows, columns.first("divergent")), dtype=float)
    warmup = np.array(read_flags(table, rows, columns.first("warmup")))
    if warmup.all():
        raise InputError("Every row is marked as warm-up. Give the draws that follow it.")

    notes = _notes(columns, named=header is not None)
    if all_rows.start > 1:
        notes.append(
            f"The header is row {table.row_numbers[all_rows.start - 1]}. Rows above it were left out."
        )
    if len(rows) < len(all_rows) or warmup.any():
        notes.append("Saved warm-up was left out.")
    chains = []
    for label, members in _members(table, rows, columns.first("chain")).items():
        _check_warmup(table, [rows[k] for k in members], columns, decimal, warmup[members])
        kept = np.array(members)[~warmup[members]]
        order = _draw_order(table, [rows[k] for k in kept.tolist()], columns, decimal, notes)
        chains.append(Chain(label, values[kept[order]], divergent[kept[order]]))
    if len(table.column_numbers) == 1:
        chains = [_with_empty_cells(table, rows, chains[0], notes)]
    elif columns.first("draw", "row") is None and _places(table, rows)[-1] >= len(rows):
        notes.append("Empty rows among the draws were skipped. If they are missing draws, write NA in them.")
    if columns.side_by_side and len(parameters) > 1:
        return Chains(["x"], _side_by_side(table, rows, columns, chains[0]), notes)
    return Chains(["x"] if columns.side_by_side else [columns.names[j] for j in parameters], chains, notes)


def _check_widths(table: Table, rows: range, last: int) -> None:
    needed = table.column_numbers[last]
    short = next((i for i in rows if table.widths[i] < needed), None)
    if short is not None:
        raise InputError(
            f"Row {table.row_numbers[short]} stops after {table.widths[short]} of its {needed} cells. "
            "If the run was cut short, delete that row."
        )


def _members(table: Table, rows: range, column: int | None) -> dict[str, list[int]]:
    """Each chain's positions in `rows`, in the order of the chains' labels."""
    members: dict[str, list[int]] = defaultdict(list)
    if column is None:
        return {"": list(range(len(rows)))}
    for k, i in enumerate(rows):
        members[table.rows[i][column]].append(k)
    for label, positions in members.items():
        if is_missing(label):
            raise InputError(f"{table.place(rows[positions[0]], column)} names no chain. Fill it in.")
    return {f"chain {quoted(label)}": members[label] for label in sorted(members, key=lambda s: (len(s), s))}


def _draw_order(table: Table, rows: list[int], columns: Columns, decimal: str, notes: list[str]) -> list[int]:
    """One chain's rows in the order drawn, which a sort in a spreadsheet may have changed."""
    column = columns.first("draw", "row")
    if column is None:
        return list(range(len(rows)))
    numbers = read_numbers(table, rows, [column], decimal=decimal)[:, 0]
    order = np.argsort(numbers, kind="stable")
    steps = np.diff(numbers[order])
    if (steps == 0).any():
        first, second = (rows[k] for k in order[np.argmin(steps) :][:2])
        raise InputError(
            f"Rows {table.row_numbers[first]} and {table.row_numbers[second]} are both draw "
            f"{quoted(table.rows[first][column])} of one chain. Delete one, or tell the chains apart in a "
            'column called "chain".'
        )
    if len(steps) and steps.min() != steps.max():
        notes.append("The draws' numbers have gaps. The draws were taken as consecutive.")
    positions: list[int] = order.tolist()
    return positions


def _check_warmup(table: Table, rows: list[int], columns: Columns, decimal: str, marks: Flags) -> None:
    """A chain's warm-up is one stretch, in the file or by the draws' numbers. A 0/1 parameter is not."""
    column, draw = columns.first("warmup"), columns.first("draw", "row")
    if column is None or np.count_nonzero(np.diff(marks)) <= 1:
        return
    if draw is not None:
        order = read_numbers(table, rows, [draw], decimal=decimal)[:, 0].argsort(kind="stable")
        if np.count_nonzero(np.diff(marks[order])) <= 1:
            return
    raise InputError(
        f"The column {quoted(columns.names[column])} seems to mark warm-up, but its marks are scattered. "
        'If it is a parameter, rename it. If there are several chains, name them in a column called "chain".'
    )


def _places(table: Table, rows: range) -> Indices:
    """How far each row lies below the first, counting empty rows but not comments."""
    numbers = np.array(table.row_numbers[rows.start : rows.stop])
    places = numbers - np.searchsorted([number for number, _ in table.comments], numbers)
    return np.asarray(places - places[0])


def _with_empty_cells(table: Table, rows: range, chain: Chain, notes: list[str]) -> Chain:
    """In a lone column, an empty row between two draws is a missing draw."""
    places = _places(table, rows)
    places //= max(np.gcd.reduce(places), 1)  # a double-spaced file misses nothing
    if places[-1] < len(rows):
        return chain
    check_rows(places[-1] + 1)
    values = np.full((places[-1] + 1, 1), np.nan)
    values[places] = chain.values
    notes.append("Empty rows among the draws were read as missing draws. If they are not, delete them.")
    return Chain(chain.label, values, np.zeros(len(values)))


def _side_by_side(table: Table, rows: range, columns: Columns, wide: Chain) -> list[Chain]:
    chains = []
    for k, j in enumerate(columns.roles["parameter"]):
        length = len(wide.values) - next((n for n, i in enumerate(rows[::-1]) if table.rows[i][j]), len(rows))
        chains.append(Chain(quoted(columns.names[j]), wide.values[:length, [k]], np.zeros(length)))
    return chains


def _notes(columns: Columns, *, named: bool) -> list[str]:
    notes = []
    if not named:
        notes.append(
            "There is no header, so each column was read as a parameter. "
            "If the columns are chains, head them chain1, chain2, ..."
        )
    unused = columns.roles["other"] + columns.roles["draw"][1:] + columns.roles["row"]
    if others := [columns.names[j] for j in unused if columns.names[j]]:
        shown = ", ".join(map(quoted, others[:8])) + (", ..." if len(others) > 8 else "")
        notes.append(f"Not parameters, and left out: {shown}.")
    return notes
