"""A table as a model sees it: named columns, read as numbers or as group labels only when they are used."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, Indices, InputError
from mcmc_core.base.missing import is_missing, missing_codes, missing_labels
from mcmc_core.typed_models.language.syntax import shown

MAX_ROWS = 200_000
TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_IF_MEANT = "pass mcmc_core.Columns(data, as_written=True) as the data"


@dataclass(frozen=True, eq=False)
class Groups:
    """The different values of a column, and for each row the position of its value among them."""

    labels: tuple[str, ...]
    codes: Indices


class Columns:
    """Wraps a dict of columns or a pandas frame. A reader of files overrides how cells become numbers.

    Unless `as_written`, a code such as -999 is refused, and so are groups that differ only in letter case.
    """

    notes: tuple[str, ...] = ()  # what a reader of files did not take as it stood

    def __init__(self, data: Any = None, *, as_written: bool = False) -> None:
        if data is not None and not (hasattr(data, "keys") and hasattr(data, "__getitem__")):
            raise InputError('The data must map names to columns, such as {"y": [2.1, 3.4]}, or be None.')
        keys = [] if data is None else list(data.keys())
        self._data: Mapping[Any, Any] = data
        self._keys = {str(key): key for key in keys}
        self.names, self.as_written = tuple(self._keys), as_written

    def row_name(self, row: int) -> str:
        return f"row {row + 1}"

    def cells(self, name: str) -> Sequence[Any]:
        column = self._data[self._keys[name]]
        cells = column.astype(object) if isinstance(column, np.ndarray) else np.array(column, dtype=object)
        if cells.ndim > 1:
            raise InputError(f"The column {shown(name)} must be one list of values, with a name of its own.")
        if not 0 < cells.size <= MAX_ROWS:
            raise InputError(
                f"The column {shown(name)} has {cells.size:,} rows. A model takes from 1 to {MAX_ROWS:,}."
            )
        return list(np.atleast_1d(cells).tolist())

    def numbers(self, name: str) -> Array:
        """NaN in a gap."""
        cells = self.cells(name)
        if are_truths(cells):
            return np.array([TRUTHS.get(_label(cell).lower(), math.nan) for cell in cells])
        values = np.array([_number(cell) for cell in cells])
        unread = {row: _label(cells[row]) for row in np.flatnonzero(~np.isfinite(values)).tolist()}
        for row in (row for row, cell in unread.items() if not is_missing(cell)):
            raise self.not_a_number(name, row, unread[row])
        self._check_codes(name, values)
        return values

    def labels(self, name: str) -> list[str]:
        return [_label(cell) for cell in self.cells(name)]

    def groups(self, name: str) -> Groups:
        """Numbered groups come in numerical order, and named ones in the order of the table."""
        cells = self.labels(name)
        labels = list(dict.fromkeys(cells))
        if gaps := missing_labels(labels):
            row = min(map(cells.index, gaps))
            raise self.not_a_number(name, row, cells[row])
        for label, usual in usual_spellings(cells).items() if not self.as_written else ():
            raise InputError(
                f'In the column {shown(name)}, "{shown(usual)}" and "{shown(label)}" differ only in letter '
                f"case or a full stop. If they are one group, spell them alike. If not, {_IF_MEANT}."
            )
        if all(math.isfinite(_number(label)) for label in labels):
            labels.sort(key=float)
            self._check_codes(name, np.array([float(cell) for cell in cells]))
        code = {label: i for i, label in enumerate(labels)}
        return Groups(tuple(labels), np.array([code[cell] for cell in cells], dtype=np.intp))

    def _check_codes(self, name: str, values: Array) -> None:
        for row in np.flatnonzero(missing_codes(values))[:1] if not self.as_written else ():
            raise InputError(
                f"The column {shown(name)} holds {values[row]:g} in {self.row_name(int(row))}, far from "
                f"its other values. If that means missing, leave out such rows. If it is real, {_IF_MEANT}."
            )

    def not_a_number(self, name: str, row: int, cell: str) -> InputError:
        place, name = self.row_name(row), shown(name)
        if is_missing(cell):
            return InputError(f"The column {name} has no value in {place}. Fill it in, or delete the row.")
        return InputError(
            f'The column {name} holds "{shown(cell)}" in {place}, which is not a finite number. Correct it. '
            f'If the column names groups, write a[{name}] for a parameter in each, or ({name} == "'
            f'{shown(cell)}") for a column of 1 and 0.'
        )


def are_truths(cells: Sequence[Any]) -> bool:
    """Whether a column holds only yes and no, or true and false, besides its gaps."""
    return all(label.lower() in TRUTHS or is_missing(label) for label in map(_label, cells))


def usual_spellings(labels: Sequence[str]) -> dict[str, str]:
    """Each label that differs from a commoner one only in letter case or a full stop, with that one."""
    usual: dict[str, str] = {}
    spellings = {
        label: usual.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        for label, _ in Counter(labels).most_common()
    }
    return {label: spelling for label, spelling in spellings.items() if label != spelling}


def _number(cell: Any) -> float:
    try:
        return math.nan if isinstance(cell, str) and "_" in cell else float(cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _label(cell: Any) -> str:
    """The group 1.0 of a column of floats is the group 1."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, float | np.floating) and float(cell).is_integer():
        return str(int(float(cell)))
    return "" if cell is None else str(cell)
