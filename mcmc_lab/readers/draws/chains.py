"""From the rows of one table to its chains."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from mcmc_core.base import Array, Flags, Indices, InputError
from mcmc_core.base.missing import is_missing
from mcmc_lab.readers.draws.columns import PAIR, TRUE, Columns, check_count
from mcmc_lab.readers.draws.stan import at_max_depth
from mcmc_lab.readers.numbers import check_codes, decimal_mark, read_numbers
from mcmc_lab.readers.table import ChoiceNeeded, check_rows, quoted

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Chain:
    label: str  # empty if the table is one chain
    values: Array  # (draw, parameter)
    troubles: Flags  # (draw, 2): whether the step diverged, and whether it reached the maximum tree depth


@dataclass(frozen=True, eq=False)
class Chains:
    names: list[str]
    chains: list[Chain]
    notes: tuple[str, ...] = ()  # on what was done to the draws
    weights: Array | None = None  # by which they were resampled

    def noting(self, note: str) -> "Chains":
        return replace(self, notes=(*self.notes, note))


class Rows:
    """The numbers in a table's rows of draws. A position counts from the first of those rows."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.table, self.rows = columns, columns.table, columns.rows
        table, rows, layout = self.table, self.rows, columns.layout
        self.used = columns.every("parameter", "weight", "log-weight")
        decimal = layout.decimal or decimal_mark(table, rows, self.used)
        self._check_lengths(table.column_numbers[max(self.used)])
        self.values = read_numbers(table, rows, self.used, decimal=decimal, finite=False)
        self.warmup = self._flags("warmup")
        self.values[self.warmup] = np.nan
        for j, values in zip(self.used, self.values.T, strict=True):
            values[check_codes(table, rows, j, columns.names[j], values, layout.overrides.codes)] = np.nan
        depths = read_numbers(table, rows, columns.every("treedepth")[:1], decimal=decimal, finite=False)
        self.troubles = np.column_stack([self._flags("divergent"), at_max_depth(table, depths)])
        if self.warmup.all():
            raise InputError("Every row is marked as warm-up. Give the draws that follow it.")
        counter, chain = columns.every("draw"), columns.first("chain")
        self.numbers = read_numbers(table, rows, counter, decimal=decimal)[:, 0] if counter else None
        self.labels = None if chain is None else columns.cells(chain)
        if self.labels and all(map(PAIR.fullmatch, self.labels)):
            self.numbers = np.array([PAIR.sub(r"\2", label) for label in self.labels], dtype=float)
            self.labels = [PAIR.sub(r"\1", label) for label in self.labels]
        self.notes = ["Saved warm-up was left out."] * bool(self.warmup.any())

    def chains(self, coda_names: list[str] | None) -> Chains:
        """`coda_names` is the parameter of each row, if a CODA index came with the table."""
        names, listing = [self.columns.names[j] for j in self.used], self.columns.first("names")
        listed = coda_names or (None if listing is None else self.columns.cells(listing))
        if listed and (len(names) > 1 or len(listed) != len(self.rows)):
            raise InputError(
                "A table or a CODA index that lists parameters needs one value for each row that it lists. "
                "Keep one column of values, or give each parameter a column of its own."
            )
        indices = [self.columns.cells(j) for j in self.columns.every("index")]
        members = self._members()
        if listed or indices:
            keys = list(zip(listed or [""] * len(self.rows), *indices, strict=True))
            parts = list(dict.fromkeys(keys))
            check_count(len(parts))
            chains = [self._long_chain(label, positions, keys, parts) for label, positions in members.items()]
            names, chains = _with_indices(names, parts, chains)
        else:
            chains = [self._chain(label, positions) for label, positions in members.items()]
        if len(chains) == 1 and self.numbers is None:
            chains = self._with_empty_rows(chains[0])
        return Chains(names, chains, tuple(self.notes))

    def _flags(self, role: str) -> Flags:
        if (j := self.columns.first(role)) is None:
            return np.zeros(len(self.rows), dtype=bool)
        return np.array([cell.lower() in TRUE for cell in self.columns.cells(j)])

    def _check_lengths(self, needed: int) -> None:
        table = self.table
        for i in (i for i in self.rows if table.widths[i] < needed) if table.delimiter else ():
            raise InputError(
                f"Row {table.row_numbers[i]} stops after {table.widths[i]} of its {needed} cells. "
                "If the run was cut short, delete that row."
            )

    def _members(self) -> dict[str, Indices]:
        """Each chain's positions, in the order of the chains' labels."""
        layout, rows = self.columns.layout, self.rows
        if self.labels and layout.chain_count:
            raise InputError("A column already names the chains. Do not give their number as well.")
        if self.labels:
            groups = _groups(self.labels)
            for label in filter(is_missing, groups):
                place = self.table.place(rows[groups[label][0]], self.columns.every("chain")[0])
                raise InputError(f"{place} names no chain. Fill it in.")
            labels = sorted(groups, key=lambda label: (len(label), label))
            return {f"chain {quoted(label)}": np.array(groups[label]) for label in labels}
        positions, count = np.arange(len(rows)), layout.chain_count or 1
        if len(rows) % count:
            raise InputError(
                f"{len(rows):,} rows do not make {count:,} chains of equal length. Check the number."
            )
        parts = positions.reshape(-1, count).T if layout.interleaved else positions.reshape(count, -1)
        return {f"chain {k}" if count > 1 else "": part for k, part in enumerate(parts, 1)}

    def _chain(self, label: str, positions: Indices) -> Chain:
        self._check_warmup(positions)
        kept = self._in_order(positions[~self.warmup[positions]])
        return Chain(label, self.values[kept], self.troubles[kept])

    def _long_chain(
        self, label: str, positions: Indices, keys: list[tuple[str, ...]], parts: list[tuple[str, ...]]
    ) -> Chain:
        """One chain of a table that has a row for each part of each draw."""
        groups = _groups(keys[k] for k in positions.tolist())
        chains = [self._chain(label, positions[groups.get(part, [])]) for part in parts]
        for part, chain in zip(parts, chains, strict=True):
            if len(chain.values) != len(chains[0].values):
                first, other = (quoted(" ".join(each).strip()) for each in (parts[0], part))
                raise InputError(
                    f"{first} has {len(chains[0].values):,} draws and {other} has "
                    f"{len(chain.values):,}{label and ' in '}{label}. Give every parameter the same draws."
                )
        return Chain(label, np.hstack([chain.values for chain in chains]), chains[0].troubles)

    def _in_order(self, positions: Indices) -> Indices:
        """One chain's rows in the order drawn, which a sort in a spreadsheet may have changed."""
        if self.numbers is None:
            return positions
        ordered = positions[np.argsort(self.numbers[positions], kind="stable")]
        steps = np.diff(self.numbers[ordered])
        if (steps == 0).any():
            raise self._repeated(self.numbers[positions], *ordered[np.argmin(steps) :][:2])
        if len(steps) and steps.min() != steps.max():
            self.notes.append("The draws' numbers have gaps. The draws were taken as consecutive.")
        return ordered

    def _repeated(self, numbers: Array, first: int, second: int) -> InputError:
        row, other = (self.table.row_numbers[self.rows[k]] for k in (first, second))
        cell = self.table.rows[self.rows[first]][self.columns.every("draw", "chain")[0]]
        fault = f"Rows {row} and {other} are both draw {quoted(cell)} of one chain"
        repeats = np.unique(numbers, return_counts=True)[1]
        if repeats.min() == repeats.max() and len(numbers) == len(self.rows):
            count = int(repeats[0])
            return ChoiceNeeded(
                f"{fault}, and every draw is numbered {count} times. If these are parameters in a CODA file "
                f"from JAGS or BUGS, give its index file too. If they are {count} chains, say so.",
                "interleaved" if numbers[0] == numbers[1] else "stacked",
                {str(count): f"they are {count} chains"},
            )
        if np.mean(repeats > 1) < 0.25:
            return InputError(f"{fault}. Delete one, or correct its number.")
        return InputError(
            f"{fault}, and many other numbers repeat. Give the column that tells such rows apart the role "
            '"chain", "names" or "index".'
        )

    def _check_warmup(self, positions: Indices) -> None:
        """A chain's warm-up is one stretch, in the file or by the draws' numbers. A 0/1 parameter is not."""
        marks = self.warmup[positions]
        if np.count_nonzero(np.diff(marks)) > 1 and self.numbers is not None:
            marks = marks[self.numbers[positions].argsort(kind="stable")]
        j = self.columns.first("warmup")
        if j is not None and j not in self.columns.given and np.count_nonzero(np.diff(marks)) > 1:
            raise ChoiceNeeded(
                f"The column {quoted(self.columns.names[j])} seems to mark warm-up, but its marks are "
                "scattered, so it may be a parameter.",
                "role",
                [
                    self.columns.answer(j, "parameter", "it is a parameter"),
                    self.columns.answer(j, "warmup", "it marks warm-up"),
                ],
            )

    def _with_empty_rows(self, chain: Chain) -> list[Chain]:
        """Empty rows part equal blocks into chains. Otherwise, in a lone column, they are missing draws."""
        numbers = np.array(self.table.row_numbers[self.rows.start : self.rows.stop])
        others = sorted([*self.table.skipped, *(number for number, _ in self.table.comments)])
        places = numbers - np.searchsorted(others, numbers)
        places = (places - places[0]) // max(
            np.gcd.reduce(places - places[0]), 1
        )  # double spacing is harmless
        sizes = np.diff([0, *(np.flatnonzero(np.diff(places) > 1) + 1), len(places)])
        if len(sizes) > 1 and sizes.min() == sizes.max() >= 10 and not self.columns.layout.chain_count:
            self.notes.append("Empty rows were read as parting the chains.")
            blocks = np.arange(len(places)).reshape(len(sizes), -1)
            return [self._chain(f"chain {k}", block) for k, block in enumerate(blocks, 1)]
        if len(sizes) == 1 or len(self.table.column_numbers) > 1:
            return [chain]
        check_rows(places[-1] + 1)
        values = np.full((places[-1] + 1, 1), np.nan)
        values[places] = chain.values
        self.notes.append("Empty rows among the draws were read as missing draws.")
        return [Chain(chain.label, values, np.zeros((len(values), 2), dtype=bool))]


def _groups(labels: Iterable[Key]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for position, label in enumerate(labels):
        groups[label].append(position)
    return groups


def _with_indices(
    names: list[str], parts: list[tuple[str, ...]], chains: list[Chain]
) -> tuple[list[str], list[Chain]]:
    """Name each part's column, as in theta[2]. An index along which it only repeats is left out."""
    columns: dict[str, int] = {}
    for j, name in enumerate(names):
        draws = np.concatenate([chain.values[:, j :: len(names)] for chain in chains])
        needed = [k for k in range(1, len(parts[0])) if parts[0][0] or _varies(draws, parts, k)]
        for p, part in enumerate(parts):
            index = ",".join(part[k] for k in needed if part[k] not in ("", "NA"))
            columns.setdefault((part[0] or name) + (index and f"[{index}]"), p * len(names) + j)
    return list(columns), [replace(chain, values=chain.values[:, list(columns.values())]) for chain in chains]


def _varies(draws: Array, parts: list[tuple[str, ...]], k: int) -> bool:
    """Whether any two parts that differ only in their index `k` have different draws."""
    alike = _groups(part[:k] + part[k + 1 :] for part in parts).values()
    if all(len(same) == 1 for same in alike):
        return True
    return not all(
        np.array_equal(draws[:, p], draws[:, same[0]], equal_nan=True) for same in alike for p in same
    )
