"""How a table was read: its cells tinted by their roles, beside a plot of its numbers or a question."""

import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Protocol, TypeVar

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import components, display
from mcmc_lab.dashboard.table_input.work import Work
from mcmc_lab.readers.cells import decode
from mcmc_lab.readers.roles import Answer, Roles
from mcmc_lab.readers.table import ChoiceNeeded, Table
from mcmc_lab.scene import Panel

_ROWS_SHOWN, _COLUMNS_SHOWN = 100, 20
_FEW_ROWS = 6
_LONGEST_CELL = 200
_LONGEST_TEXT = 200_000
_MOST_BUTTONS = 6
_ROW = re.compile(r"\b[Rr]ow (\d{1,3}(?:,\d{3})+|\d+)")


class _Read(Protocol):
    @property
    def roles(self) -> Roles: ...


Read = TypeVar("Read", bound=_Read)


def draw_reading(
    work: Work,
    read: Callable[[], Read],
    plot: Callable[[Read], Panel | None],
    allowed: Mapping[str, str],
    *,
    fault: str = "",
) -> Read | None:
    """What `read` gives, or None while a question or a fault stands in its way.

    The `allowed` roles are offered even if no reading is found, as one of them may be the way out.
    `fault` is a message that the page shows elsewhere. The row that it names is marked too.
    """
    cells, result, problem = None, None, None
    with st.container(), st.spinner("Reading the table…", show_time=True):
        try:
            cells = work.cells()
            result = read()
        except InputError as error:
            problem = error
    found = result.roles if result else problem.roles if isinstance(problem, ChoiceNeeded) else None
    work.view.roles = found or work.view.roles
    is_wide = cells and len(cells.column_numbers) > 4
    left, right = st.container(key=f"reading-{work.name}").columns([2 if is_wide else 1.5, 1], gap="medium")
    with left:
        if cells:
            _go_to_fault(work, cells, str(problem or fault))
            data = _window(work, cells, work.view.roles or Roles(header_rows=(), columns=(), allowed=allowed))
            components.show("table", key=f"table-{work.name}", data=data, actions=partial(_act, work))
        _draw_choices(work, cells)
    with right:
        if isinstance(problem, ChoiceNeeded):
            _ask(work, problem)
        elif problem:
            st.error(display.plain(str(problem)))
        elif result and (panel := work.remember("raw plot", result, lambda: plot(result))):
            display.figures(panel, height=380 if cells and len(cells.rows) > _FEW_ROWS else 280)
    return result


def _ask(work: Work, question: ChoiceNeeded) -> None:
    answers, table = question.answers, work.tables_taken

    def take(position: int) -> None:
        if table == work.tables_taken:  # or else another table was typed just before the click
            work.answer(_by_number(answers[position], question.roles))

    with st.container(key=f"question-{work.name}", gap="xsmall"):
        st.warning(display.plain(str(question)))
        key = f"answer:{table}:{hash(answers)}"
        if len(answers) > _MOST_BUTTONS:
            tied = work.tie(key, None, take)
            st.selectbox("Your answer", range(len(answers)), None, lambda k: _worded(answers[k]), **tied)
            return
        for k, answer in enumerate(answers):
            on_click = work.after_typing(partial(take, k))
            st.button(
                display.plain(_worded(answer)), f"{work.name}:{key}:{k}", on_click=on_click, width="stretch"
            )


def _by_number(answer: Answer, roles: Roles | None) -> Answer:
    """A column that is chosen for a role stays chosen when its heading is corrected."""
    numbers = {column.name: str(column.number) for column in roles.columns} if roles else {}
    number = numbers.get(answer.option)
    if roles and answer.setting in roles.allowed and number and number not in numbers:  # a name comes first
        return replace(answer, option=number)
    return answer


def _worded(answer: Answer) -> str:
    """A label that is only the option, such as a sheet's name, stays as the visitor wrote it."""
    return answer.label if answer.label == answer.option else answer.label[:1].upper() + answer.label[1:]


def _draw_choices(work: Work, cells: Table | None) -> None:
    """The choices that the table itself cannot show."""
    choices = work.entry.choices
    has_sheets = cells and len(cells.sheets) > 1
    with st.container(horizontal=True, vertical_alignment="bottom" if has_sheets else "center"):
        if cells and has_sheets:
            st.selectbox(
                "Sheet", cells.sheets, width=230, **work.tie("sheet", cells.sheet, work.choose_sheet)
            )
        elif choices.sheet and not cells:
            st.button("Choose another sheet", f"{work.name}:sheets", on_click=work.choose_sheet, args=[None])
        elif not cells and (text := _as_typed(work)):
            st.button("Correct it in the paste box", f"{work.name}:text", on_click=work.paste, args=[text])
        if choices.reading:
            reset = work.after_typing(partial(work.withdraw, *choices.reading, *choices.said))
            st.button("Reset my choices", f"{work.name}:reset", on_click=reset)
        if choices.said:
            st.caption(display.plain(f"You chose: {'; '.join(choices.said.values())}"))


def _as_typed(work: Work) -> str:
    """The text of a small upload, which may have a stray quotation mark in it."""
    uploads = work.entry.uploads
    if len(uploads) == 1 and isinstance(data := uploads[0].content, bytes) and len(data) <= _LONGEST_TEXT:
        with suppress(InputError):
            return decode(data)
    return ""


def _go_to_fault(work: Work, cells: Table, message: str) -> None:
    """Bring the row that a new message names onto the screen."""
    named = _ROW.search(message)
    row = int(named[1].replace(",", "")) if named else None
    if row and row != work.view.faulty_row:
        _go_to_row(work, cells, row)
    work.view.faulty_row = row


def _go_to_row(work: Work, cells: Table, number: int) -> None:
    position = min(bisect_left(cells.row_numbers, number), len(cells.rows) - 1)
    work.view.row = position - position % _ROWS_SHOWN


def _window(work: Work, cells: Table, roles: Roles) -> dict[str, Any]:
    """What table.js draws."""
    view, overrides = work.view, work.entry.choices.overrides
    rows, columns = slice(view.row, view.row + _ROWS_SHOWN), slice(view.column, view.column + _COLUMNS_SHOWN)
    found = {column.number: column for column in roles.columns}
    states = dict.fromkeys(roles.left_out, "unread") | dict.fromkeys(roles.header_rows, "header")
    states |= dict.fromkeys(overrides.skip_rows, "skipped")

    def column(number: int) -> dict[str, Any]:
        known = found.get(number)
        given = overrides.role.get(number, "")
        role = given if given in roles.allowed else known.role if known else ""
        name, detail = (known.name, known.detail * (role == known.role)) if known else ("", "")
        return {
            "number": number,
            "name": name[:_LONGEST_CELL],
            "role": role,
            "detail": detail[:_LONGEST_CELL],
        }

    def row(number: int, texts: list[str]) -> dict[str, Any]:
        shown = [text[:_LONGEST_CELL] for text in texts[columns]]
        return {"number": number, "state": states.get(number, "data"), "cells": shown}

    shown = list(map(row, cells.row_numbers[rows], cells.rows[rows]))
    if rows.stop >= len(cells.rows):
        shown.append(row(cells.row_numbers[-1] + 1, [""] * len(cells.column_numbers)) | {"state": "new"})
    return {
        "table": work.tables_taken,
        "seen": work.last_action,
        "title": work.source_name + (f" · {cells.sheet}" if len(cells.sheets) > 1 else ""),
        "roles": list(roles.allowed.items()),
        "columns": list(map(column, cells.column_numbers[columns])),
        "rows": shown,
        "faultyRow": view.faulty_row,
        "longestCell": _LONGEST_CELL,
        "down": {"first": view.row, "size": _ROWS_SHOWN, "count": len(cells.rows)},
        "across": {"first": view.column, "size": _COLUMNS_SHOWN, "count": len(cells.column_numbers)},
    }


def _act(work: Work, actions: list[Mapping[str, Any]] | None) -> None:
    """The browser sends each action again until it is seen, since one rerun may stand for several."""
    work.take_typing()
    for action in actions or ():
        if action["id"] > work.last_action:
            work.last_action = action["id"]
            if action["table"] == work.tables_taken:
                with suppress(InputError):  # such as emptying the table's only cell
                    _apply(work, action)


def _apply(work: Work, action: Mapping[str, Any]) -> None:
    match action:
        case {"role": str(role), "column": int(column)}:
            work.answer(Answer("role", f"{column}={role}", role))
        case {"rows": list(rows), "used": bool(used)}:
            work.use_rows(rows, used)
        case {"text": str(text), "row": int(row), "column": int(column)}:
            work.edit_cell(row, column, text)
        case {"down": int(first)}:
            work.view.row = first
        case {"across": int(first)}:
            work.view.column = first
        case {"goTo": int(row)}:
            _go_to_row(work, work.cells(), row)
