"""A visitor's table and settings. Streamlit forgets a widget that is off screen, so they are kept here."""

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import ALL, NONE, find_header
from mcmc_lab.readers.numbers import parse_number
from mcmc_lab.readers.table import Table

Result = TypeVar("Result")

_ROLES = ("dose", "n", "responses", "group")
_COMPARED_ROWS = 2000


@dataclass(frozen=True)
class Source:
    content: bytes | str
    name: str
    is_example: bool = False


@dataclass
class Work:
    source: Source | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    # The visitor's earlier tables with their settings, for Undo.
    replaced: deque[tuple[Source, dict[str, Any]]] = field(default_factory=lambda: deque(maxlen=3))
    last_cells: Table | None = None  # the table that the settings were chosen for
    was_mended: bool = False  # whether the table is the one before, mended, and kept its settings
    edition: int = 0  # in the keys of the upload box and the editor: only a new key refills them safely
    results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    @property
    def holds_own_table(self) -> bool:
        return bool(self.replaced) or not (self.source is None or self.source.is_example)

    def cells(self) -> Table:
        assert self.source is not None
        content, sheet = self.source.content, self.settings.get("sheet")
        sheet = sheet if isinstance(content, bytes) and content.startswith(b"PK") else None
        return self.remember(
            "cells", (content, sheet), lambda: read_table(content, sheet=sheet, comments=False)
        )

    def use(self, source: Source | None) -> None:
        """Take this table. The settings stay if it is the last one mended, and are reset for any other."""
        old, settings, self.source = self.source, dict(self.settings), source
        if source is None or (cells := self._readable_cells()) is None:
            is_mended = source is not None and old is not None and source.name == old.name
        elif is_mended := not source.is_example and _is_mended(self.last_cells, cells):
            assert self.last_cells is not None
            self.settings = _renamed(self.settings, self.last_cells, cells)
            self.last_cells = cells
        else:
            self.reset()
            self.last_cells = cells
        self.was_mended = is_mended
        if old and old is not source and not old.is_example and not is_mended:
            self.replaced.append((old, settings))

    def _readable_cells(self) -> Table | None:
        """A sheet that was chosen in another workbook may not be in this one."""
        for _ in range(2):
            try:
                return self.cells()
            except InputError:
                if not self.settings.pop("sheet", None):
                    break
        return None

    def reset(self) -> None:
        self.settings = {key: value for key, value in self.settings.items() if key == "sheet"}

    def undo(self) -> None:
        """The visitor's own table that gives way goes to the back of the queue, and so is not lost either."""
        if self.replaced:
            shown, settings = self.source, self.settings
            self.source, self.settings = self.replaced.pop()
            if shown and not shown.is_example:
                self.replaced.appendleft((shown, settings))
            self.last_cells = self._readable_cells()

    def bind(self, setting: str, shown: Any = None) -> dict[str, Any]:
        """Arguments that tie a widget to a setting. It displays `shown` until the visitor chooses.

        Keep such a widget out of popovers: a closed one misses new values, and sends its old one back.
        """
        key, value = f"dose:{setting}", self.settings.get(setting, shown)
        # Writing a widget's value sends it to the browser, over whatever is being typed there.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        return {"key": key, "on_change": lambda: self.choose(setting, st.session_state[key])}

    def choose(self, setting: str, value: Any) -> None:
        """None, or an empty text, goes back to the default."""
        if isinstance(value, list) and {NONE, ALL}.intersection(value):  # these stand alone
            value = value[-1:]
        if setting == "group" and value == []:
            value = [NONE]
        self.settings.pop(setting, None)
        if value not in (None, ""):
            self.settings[setting] = value
        if setting == "sheet" and self.source:  # another sheet is another table
            self.edition += 1
            self.use(self.source)

    def remember(self, step: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The step's last result, if its inputs have not changed."""
        if step not in self.results or self.results[step][0] != inputs:
            self.results[step] = inputs, compute()
        result: Result = self.results[step][1]
        return result


def work_of_visitor() -> Work:
    work: Work = st.session_state.setdefault("own_data", Work())
    return work


def _is_mended(old: Table | None, new: Table) -> bool:
    """Whether half of the rows are the same. Names prove nothing: every file is a data.csv of dose,n,dead."""
    if old is None:
        return False
    try:
        headers = find_header(old), find_header(new)
    except InputError:
        return False
    fewer, more = sorted((header.names for header in headers), key=len)
    by_name = set(fewer) <= set(more)  # columns were added, deleted or moved, and none was renamed
    if not by_name and len(fewer) < len(more):
        return False
    rows = []
    for table, header in zip((old, new), headers, strict=True):
        columns = [header.names.index(name) for name in fewer] if by_name else range(len(fewer))
        body = table.rows[header.row + 1 :][:_COMPARED_ROWS]
        rows.append(Counter(tuple(_value(row[j]) for j in columns) for row in body))
    same = (rows[0] & rows[1]).total()
    return same > 0 and 2 * same >= min(rows[0].total(), rows[1].total())


def _value(cell: str) -> float | str:
    number = parse_number(cell.replace(",", "."))
    return cell.casefold() if number is None else number


def _renamed(settings: dict[str, Any], old: Table, new: Table) -> dict[str, Any]:
    """A chosen column whose header was corrected is the one that stands in its place."""
    before, after = find_header(old).names, find_header(new).names
    renamed = dict(zip(before, after, strict=True)) if len(before) == len(after) else {}
    renamed |= {name: name for name in (*after, NONE, ALL)}
    settings = dict(settings)
    for role in _ROLES:
        chosen = settings.pop(role, None)
        if isinstance(chosen, str) and chosen in renamed:
            settings[role] = renamed[chosen]
        elif isinstance(chosen, list) and (left := [renamed[name] for name in chosen if name in renamed]):
            settings[role] = list(dict.fromkeys(left))
    return settings
