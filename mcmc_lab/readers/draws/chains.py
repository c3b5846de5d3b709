"""The chains in one table."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_lab.readers.draws.columns import Columns, read_flags, sort_columns
from mcmc_lab.readers.draws.header import find_header
from mcmc_lab.readers.draws.stan import first_kept_row
from mcmc_lab.readers.numbers import decimal_mark, is_missing, read_numbers
from mcmc_lab.readers.table import Table, quoted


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

    notes = _notes(table, rows, columns, named=header is not None)
    if all_rows.start > 1:
        notes.append(
            f"The header is row {table.row_numbers[all_rows.start - 1]}. Rows above it were left out."
        )
    if len(rows) < len(all_rows) or warmup.any():
        notes.append("Saved warm-up was left out.")
    chains = []
    for label, members in _members(table, rows, columns.first("chain")).items():
        kept = np.array(members)[~warmup[members]]
        order = _draw_order(table, [rows[k] for k in kept.tolist()], columns, decimal, notes)
        chains.append(Chain(label, values[kept[order]], divergent[kept[order]]))
    if columns.side_by_side:
        return Chains(["x"], _side_by_side(table, rows, columns, chains[0]), notes)
    return Chains([columns.names[j] for j in parameters], chains, notes)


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


def _side_by_side(table: Table, rows: range, columns: Columns, wide: Chain) -> list[Chain]:
    chains = []
    for k, j in enumerate(columns.roles["parameter"]):
        length = len(wide.values) - next((n for n, i in enumerate(rows[::-1]) if table.rows[i][j]), len(rows))
        chains.append(Chain(quoted(columns.names[j]), wide.values[:length, [k]], np.zeros(length)))
    return chains


def _notes(table: Table, rows: range, columns: Columns, *, named: bool) -> list[str]:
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
    first, last = table.row_numbers[rows[0]], table.row_numbers[rows[-1]]
    comments = sum(first < number < last for number, _ in table.comments)
    if columns.first("draw", "row") is None and last - first + 1 > len(rows) + comments:
        notes.append("Empty rows among the draws were skipped. If they are missing draws, write NA in them.")
    return notes
