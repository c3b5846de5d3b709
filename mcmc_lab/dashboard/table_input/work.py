"""A visitor's work with a table on one page, and each way in which it can change."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from mcmc_core.base import InputError
from mcmc_lab.dashboard.table_input import edits
from mcmc_lab.dashboard.table_input.entry import Choices, Entry, File
from mcmc_lab.dashboard.table_input.history import History
from mcmc_lab.dashboard.table_input.session import PageState
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.roles import Answer, Roles, answered
from mcmc_lab.readers.table import Table


@dataclass
class View:
    """The part of the table that is on the screen, by positions among its rows and columns."""

    row: int = 0
    column: int = 0
    roles: Roles | None = None  # the last that were found, for while the table cannot be read
    faulty_row: int | None = None


@dataclass
class Work(PageState):
    read_cells: Callable[..., Table] = read_table  # from a file's content, and `sheet`
    entry: Entry = field(default_factory=Entry)
    history: History = field(default_factory=History)
    view: View = field(default_factory=View)
    uploads_taken: int = 0
    tables_taken: int = 0
    last_action: float = 0  # of those that the browser's table has sent
    _chosen_for: tuple[str, Table] | None = None  # the last table that could be read, and its file's name

    # What the page reads

    @property
    def holds_own_table(self) -> bool:
        return any(entry.is_own for entry in (self.entry, *self.history.entries))

    @property
    def source_name(self) -> str:
        file = self.entry.file
        return f"{file.name}{', edited' * bool(file.edited)}" if file else ""

    @property
    def table_inputs(self) -> object:
        """All that the reading depends on."""
        return self.entry.files, self.entry.choices

    @property
    def settings(self) -> dict[str, Any]:
        return self.entry.choices.settings

    @property
    def reading(self) -> Mapping[str, Any]:
        """The reader's keyword arguments."""
        return self.entry.choices.reading

    def cells(self) -> Table:
        """Those of the file on the screen, as edited."""
        file, sheet = self.entry.file, self.entry.choices.sheet
        if file is None:
            raise InputError("There is no table.")
        read = self.attempt(
            "cells", (file.content, sheet), lambda: self.read_cells(file.content, sheet=sheet)
        )
        cells = file.edited.get(read.sheet, read)
        self._chosen_for = file.name, cells
        return cells

    def source_of(self, file: File, sheet: str | None) -> Table | bytes | str:
        """For a reader of several files. Only the cells of the one on the screen are held in memory."""
        if file == self.entry.file:
            return self.cells()
        edited = (table for name, table in file.edited.items() if sheet in (None, name))
        return next(edited, file.content)

    # Another table

    def upload(self, files: Iterable[File], *, adds: bool) -> None:
        """A file takes the place of one of the same name."""
        by_name = {file.name: file for file in (*(self.entry.uploads if adds else ()), *files)}
        self._take("the upload", uploads=tuple(by_name.values()), pasted="")

    def keep_uploads(self, names: Iterable[str]) -> None:
        kept = set(names)
        self._take("the removal", uploads=tuple(f for f in self.entry.uploads if f.name in kept), pasted="")

    def paste(self, text: str) -> None:
        if self.entry.uploads and not _may_be_table(text):
            self.entry = replace(self.entry, pasted=text)
        else:
            self._take("the paste", uploads=(), pasted=text)

    def show_file(self, name: str | None, *, has_own_choices: bool) -> None:
        entry = replace(self.entry, shown=name or "")
        if has_own_choices and (new := entry.file) and (old := self.entry.file) != new:
            uploads = (
                replace(file, choices=entry.choices) if file is old else file for file in entry.uploads
            )
            entry = replace(entry, uploads=tuple(uploads), choices=new.choices)
        self._show(entry)

    def start_from(self, entry: Entry, what: str = "the example") -> None:
        self.history.record(what, self.entry)
        self._show(entry)

    def forget(self) -> None:
        self._show(Entry(lasting=self.entry.lasting))
        self.history, self.results, self._chosen_for = History(), {}, None

    def undo(self) -> None:
        self._show(self.history.undo(self.entry))

    def redo(self) -> None:
        self._show(self.history.redo(self.entry))

    def _show(self, entry: Entry) -> None:
        self.entry, self.view = entry, View()
        self.tables_taken += 1

    def _take(self, what: str, *, uploads: tuple[File, ...], pasted: str) -> None:
        """The choices stay if this is the last table corrected, and wait while it cannot be read."""
        (name, before), choices = self._chosen_for or ("", None), self.entry.choices
        self.start_from(replace(self.entry, uploads=uploads, pasted=pasted, credit=""), what)
        try:
            cells = self.cells()
        except InputError:
            cells = None
        # Two experiments may differ in one row alone, as 0, 0, 3, 10, 10 and 0, 0, 7, 10, 10 do.
        is_same_file = self.entry.file is not None and _stem(self.entry.file.name) == _stem(name)
        if before and cells and is_same_file and edits.is_correction(before, cells):
            choices = choices.leaving_out(edits.rows_in_place(before, cells, choices.overrides.skip_rows))
        elif cells or choices.sheet:
            choices = Choices()
        self.entry = replace(self.entry, choices=choices)

    # The same table, read otherwise

    def answer(self, answer: Answer) -> None:
        if answer.setting == "sheet":
            self.choose_sheet(answer.option)
            return
        choices = self.entry.choices
        said = {} if answer.setting in ("role", "skip_rows") else {answer.setting: answer.label}
        reading = answered(choices.reading, answer)
        self._change("the choice", replace(choices, reading=reading, said={**choices.said, **said}))

    def withdraw(self, *settings: str) -> None:
        """Leave these settings to the reader again."""
        choices = self.entry.choices
        reading = {name: value for name, value in choices.reading.items() if name not in settings}
        said = {name: label for name, label in choices.said.items() if name not in settings}
        self._change("the reset", replace(choices, reading=reading, said=said))

    def choose_sheet(self, sheet: str | None) -> None:
        self.start_from(replace(self.entry, choices=Choices(sheet=sheet)), "the choice of sheet")

    def use_rows(self, rows: Iterable[int], used: bool) -> None:
        skipped = self.entry.choices.overrides.skip_rows
        skipped = skipped.difference(rows) if used else skipped.union(rows)
        self._change("the choice of rows", self.entry.choices.leaving_out(skipped))

    def _change(self, what: str, choices: Choices) -> None:
        self.history.record(what, self.entry)
        self.entry = replace(self.entry, choices=choices)

    def edit_cell(self, row: int, column: int, text: str) -> None:
        entry, file = self.entry, self.entry.file
        table = edits.with_cell(self.cells(), row, column, text)
        self.history.record("the edit", entry)
        if file and entry.uploads:
            edited = replace(file, edited={**file.edited, table.sheet: table})
            self.entry = replace(entry, uploads=tuple(edited if f is file else f for f in entry.uploads))
        else:
            self.entry = replace(entry, pasted=edits.as_text(table), credit="")

    # Widgets

    def bind(self, setting: str, shown: Any = None) -> dict[str, Any]:
        """Arguments that tie a widget to one of `settings`. It displays `shown` until the visitor chooses."""
        return self.tie(setting, self.settings.get(setting, shown), partial(self.choose, setting))

    def choose(self, setting: str, value: Any) -> None:
        """None, or an empty text, goes back to the default."""
        self.settings.pop(setting, None)
        if value not in (None, ""):
            self.settings[setting] = value

    def bind_answer(self, setting: str, label: str, kind: Callable[[str], Any] = str) -> dict[str, Any]:
        """The same for one of the reader's settings. An empty widget leaves it to the reader."""

        def take(option: object) -> None:
            if option in (None, ""):
                self.withdraw(setting)
            else:
                self.answer(Answer(setting, str(option), f"{label}: {option}"))

        value = kind(self.reading[setting]) if setting in self.reading else None
        return {"label": label, **self.tie(f"reading:{setting}", value, take)}


def _stem(name: str) -> str:
    """A browser saves a second data.csv as data (1).csv."""
    return re.sub(r"( ?\(\d+\))?\.\w+$", "", name)


def _may_be_table(text: str) -> bool:
    """Two lines with a number among them, or a small matrix on one line. A stray key is neither."""
    numbers = len(re.findall(r"\d+", text[:10_000]))
    return numbers >= 4 or (numbers > 0 and "\n" in text.strip())
