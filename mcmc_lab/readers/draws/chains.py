"""The chains in one table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Flags, Indices, InputError
from mcmc_lab.readers.draws.columns import Columns, read_flags, sort_columns
from mcmc_lab.readers.draws.header import find_header
from mcmc_lab.readers.draws.layout import Layout
from mcmc_lab.readers.draws.stan import first_kept_row
from mcmc_lab.readers.numbers import decimal_mark, is_missing, read_numbers
from mcmc_lab.readers.table import ChoiceNeeded, Table, check_rows, listed, quoted


@dataclass(frozen=True, eq=False)
class Chain:
    label: str  # empty if the table is one chain
    values: Array  # (draw, parameter)
    divergent: Flags


@dataclass(frozen=True, eq=False)
class Chains:
    names: list[str]
    chains: list[Chain]
    columns: Columns  # with the notes and doubts
    has_header: bool


def read_chains(table: Table, decimal: str | None, layout: Layout, coda_names: list[str] | None) -> Chains:
    """`coda_names` is the parameter of each row, if a CODA index came with the table."""
    table, header, all_rows, notes = find_header(table, decimal)
    rows = range(first_kept_row(table, all_rows), all_rows.stop)
    if not rows:
        raise InputError("The file ends before warm-up does. Let the run finish.")
    columns = sort_columns(table, header, rows, layout)
    parameters = columns.every("parameter")
    decimal = decimal or decimal_mark(table, rows, parameters)
    if table.delimiter:
        _check_widths(table, rows, parameters[-1])
    draws = _Rows(table, rows, columns, decimal)
    _note_unused(columns)
    columns.notes.extend(notes)
    if len(rows) < len(all_rows) or draws.warmup.any():
        columns.notes.append("Saved warm-up was left out.")

    members = _members(table, rows, columns.first("chain"), layout)
    listing = columns.first("names")
    if row_names := coda_names or (listing is not None and table.cells(rows, listing)):
        if len(parameters) > 1 or len(row_names) != len(rows):
            raise InputError(
                "A table or a CODA index that lists parameters needs one value for each row that it lists. "
                "Keep one column of values, or give each parameter a column of its own."
            )
        names = list(dict.fromkeys(row_names))
        chains = [
            draws.long_chain(label, positions, row_names, names) for label, positions in members.items()
        ]
    else:
        names = [columns.names[j] for j in parameters]
        chains = [draws.chain(label, positions) for label, positions in members.items()]
    if len(table.column_numbers) == 1 and len(chains) == 1:
        chains = [_with_empty_cells(table, rows, chains[0], columns.notes)]
    elif columns.first("draw", "row") is None and _places(table, rows)[-1] >= len(rows):
        columns.notes.append(
            "Empty rows among the draws were skipped. If they are missing draws, write NA in them."
        )
    return Chains(names, chains, columns, header is not None)


class _Rows:
    """The numbers in a table's rows of draws. A position counts from the first of those rows."""

    def __init__(self, table: Table, rows: range, columns: Columns, decimal: str) -> None:
        self.table, self.rows, self.columns = table, rows, columns
        self.values = read_numbers(table, rows, columns.every("parameter"), decimal=decimal, finite=False)
        self.divergent = np.array(read_flags(table, rows, columns.first("divergent")))
        self.warmup = np.array(read_flags(table, rows, columns.first("warmup")))
        if self.warmup.all():
            raise InputError("Every row is marked as warm-up. Give the draws that follow it.")
        counter = columns.every("draw", "row")[:1]
        self.numbers = read_numbers(table, rows, counter, decimal=decimal)[:, 0] if counter else None

    def chain(self, label: str, positions: Indices) -> Chain:
        self._check_warmup(positions)
        kept = self._in_order(positions[~self.warmup[positions]])
        return Chain(label, self.values[kept], self.divergent[kept])

    def long_chain(self, label: str, positions: Indices, row_names: list[str], names: list[str]) -> Chain:
        """One chain of a table that has a row for each parameter of each draw."""
        groups = _groups([row_names[k] for k in positions.tolist()])
        parts = [self.chain(label, positions[groups.get(name, [])]) for name in names]
        for name, part in zip(names, parts, strict=True):
            if len(part.values) != len(parts[0].values):
                raise InputError(
                    f"{quoted(names[0])} has {len(parts[0].values):,} draws and {quoted(name)} has "
                    f"{len(part.values):,}{label and ' in '}{label}. Give every parameter the same draws."
                )
        return Chain(label, np.hstack([part.values for part in parts]), parts[0].divergent)

    def _in_order(self, positions: Indices) -> Indices:
        """One chain's rows in the order drawn, which a sort in a spreadsheet may have changed."""
        if self.numbers is None:
            return positions
        ordered = positions[np.argsort(self.numbers[positions], kind="stable")]
        steps = np.diff(self.numbers[ordered])
        if (steps == 0).any():
            raise self._repeated(self.numbers[positions], *ordered[np.argmin(steps) :][:2])
        if len(steps) and steps.min() != steps.max():
            self.columns.notes.append("The draws' numbers have gaps. The draws were taken as consecutive.")
        return ordered

    def _repeated(self, numbers: Array, first: int, second: int) -> InputError:
        row, other = (self.table.row_numbers[self.rows[k]] for k in (first, second))
        cell = self.table.rows[self.rows[first]][self.columns.every("draw", "row")[0]]
        fault = f"Rows {row} and {other} are both draw {quoted(cell)} of one chain"
        repeats = np.unique(numbers, return_counts=True)[1]
        if repeats.min() == repeats.max() and len(numbers) == len(self.rows):
            count = int(repeats[0])
            return ChoiceNeeded(
                f"{fault}, and every draw is numbered {count} times. If these are parameters in a CODA file "
                f"from JAGS or BUGS, give its index file too. If they are {count} chains, say so.",
                "interleaved" if numbers[0] == numbers[1] else "stacked",
                [str(count)],
            )
        if np.mean(repeats > 1) < 0.25:
            return InputError(f"{fault}. Delete one, or correct its number.")
        return InputError(
            f'{fault}, and many other numbers repeat. Put the chains\' names in a column called "chain", '
            'and any list of parameters in a column called "parameter".'
        )

    def _check_warmup(self, positions: Indices) -> None:
        """A chain's warm-up is one stretch, in the file or by the draws' numbers. A 0/1 parameter is not."""
        marks = self.warmup[positions]
        if np.count_nonzero(np.diff(marks)) > 1 and self.numbers is not None:
            marks = marks[self.numbers[positions].argsort(kind="stable")]
        if np.count_nonzero(np.diff(marks)) > 1:
            name = self.columns.names[self.columns.every("warmup")[0]]
            raise InputError(
                f"The column {quoted(name)} seems to mark warm-up, but its marks are scattered. If it is a "
                'parameter, rename it. If there are several chains, name them in a column called "chain".'
            )


def _check_widths(table: Table, rows: range, last: int) -> None:
    needed = table.column_numbers[last]
    short = next((i for i in rows if table.widths[i] < needed), None)
    if short is not None:
        raise InputError(
            f"Row {table.row_numbers[short]} stops after {table.widths[short]} of its {needed} cells. "
            "If the run was cut short, delete that row."
        )


def _members(table: Table, rows: range, column: int | None, layout: Layout) -> dict[str, Indices]:
    """Each chain's positions in `rows`, in the order of the chains' labels."""
    if column is not None and (layout.stacked or layout.interleaved):
        raise InputError("A column already names the chains. Do not give their number as well.")
    if column is not None:
        groups = _groups(table.cells(rows, column))
        for label, members in groups.items():
            if is_missing(label):
                raise InputError(f"{table.place(rows[members[0]], column)} names no chain. Fill it in.")
        labels = sorted(groups, key=lambda label: (len(label), label))
        return {f"chain {quoted(label)}": np.array(groups[label]) for label in labels}
    positions, count = np.arange(len(rows)), layout.interleaved or layout.stacked or 1
    if len(rows) % count:
        raise InputError(
            f"{len(rows):,} rows do not make {count:,} chains of equal length. Check the number."
        )
    parts = positions.reshape(-1, count).T if layout.interleaved else positions.reshape(count, -1)
    return {f"chain {k}" if count > 1 else "": part for k, part in enumerate(parts, 1)}


def _groups(labels: Sequence[str]) -> dict[str, list[int]]:
    groups = defaultdict(list)
    for position, label in enumerate(labels):
        groups[label].append(position)
    return groups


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
    return Chain(chain.label, values, np.zeros(len(values), dtype=bool))


def _note_unused(columns: Columns) -> None:
    unused = columns.every("sampler", "text", "row")
    unused += [j for role in ("draw", "names", "warmup", "divergent") for j in columns.every(role)[1:]]
    if names := [columns.names[j] for j in sorted(unused) if columns.names[j]]:
        columns.notes.append(f"Not parameters, and left out: {listed(names)}.")
