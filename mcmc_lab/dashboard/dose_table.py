"""The drug lesson's editable table. The editor owns its cells, and the lesson is told their values."""

import streamlit as st

from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.state import change
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.lesson_kit import Settings
from mcmc_lab.lessons.drug_effect.trial import FIRST_ROWS, Rows
from mcmc_lab.readers.numbers import DECIMALS, parse_number
from mcmc_lab.readers.table import quoted

_KEY = "dose-table"
_TYPED, _OPENED_WITH = "dose-table-typed", "dose-table-opened-with"  # they outlive the editor
_COLUMNS = ("Dose", "Subjects", "Responses")


def edit_dose_table(settings: Settings) -> None:
    # The editor keeps its changes apart from its data, so the data must stay as they were when it opened.
    if _KEY not in st.session_state:
        typed = st.session_state.get(_TYPED, [])
        st.session_state[_OPENED_WITH] = (
            typed if _rows(typed) == settings["table"] else _cells(settings["table"])
        )
    # Cells are text, because a column of numbers drops the comma of 6,5 as it is typed.
    columns = st.data_editor(
        {name: [row[i] for row in st.session_state[_OPENED_WITH]] or [""] for i, name in enumerate(_COLUMNS)},
        num_rows="dynamic",
        key=_KEY,
    )
    st.caption("Your table is never put in a link or the page's address, and no other visitor sees it.")
    typed = st.session_state[_TYPED] = [
        [cell.strip() if isinstance(cell, str) else "" for cell in row]
        for row in zip(*columns.values(), strict=True)
    ]
    if (rows := _rows(typed)) != settings["table"]:
        change(table=rows)
        st.rerun()
    warn_before_leaving(rows != FIRST_ROWS)
    if unread := [cell for row in typed for cell in row if cell and _number(cell) is None]:
        st.warning(display.plain(f"{quoted(unread[0])} is not a clear number. Write it like 2.5 or 1000."))


def _cells(rows: Rows) -> list[list[str]]:
    return [["" if value is None else f"{value:.15g}" for value in row] for row in rows]


def _rows(cells: list[list[str]]) -> Rows:
    return tuple(tuple(map(_number, row)) for row in cells if any(row))


def _number(cell: str) -> float | None:
    """With a decimal point or a decimal comma. "1,000" could have either, and so has no value."""
    point, comma = (parse_number(cell, mark) for mark in DECIMALS)
    if "," not in cell or comma is None:
        return point
    return comma if point is None else None
