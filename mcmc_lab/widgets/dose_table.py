"""The drug lesson's editable table. The editor owns its cells, and the lesson is told their values."""

import streamlit as st

from mcmc_lab.lessons.drug_effect.trial import Rows
from mcmc_lab.readers.numbers import DECIMALS, parse_number
from mcmc_lab.readers.table import quoted
from mcmc_lab.widgets import display
from mcmc_lab.widgets.state import change

_KEY = "dose-table"
_COLUMNS = ("Dose", "Subjects", "Responses")


def edit_dose_table(rows: Rows) -> None:
    # The editor keeps its changes apart from its data, so the data must stay as they were when it opened.
    if _KEY not in st.session_state:
        st.session_state["dose-table-opened-with"] = rows
    opened_with = st.session_state["dose-table-opened-with"]
    # Cells are text, because a column of numbers drops the comma of 6,5 as it is typed.
    columns = st.data_editor(
        {
            name: ["" if row[i] is None else f"{row[i]:.15g}" for row in opened_with] or [""]
            for i, name in enumerate(_COLUMNS)
        },
        num_rows="dynamic",
        key=_KEY,
    )
    st.caption("Your table is never put in a link or the page's address, and no other visitor sees it.")
    cells = [
        [cell.strip() if isinstance(cell, str) else "" for cell in column] for column in columns.values()
    ]
    edited = tuple(tuple(map(_number, row)) for row in zip(*cells, strict=True) if any(row))
    if edited != rows:
        change(table=edited)
        st.rerun()
    if unread := [cell for column in cells for cell in column if cell and _number(cell) is None]:
        st.warning(display.plain(f"{quoted(unread[0])} is not a clear number. Write it like 2.5 or 1000."))


def _number(cell: str) -> float | None:
    """With a decimal point or a decimal comma. "1,000" could have either, and so has no value."""
    point, comma = (parse_number(cell, mark) for mark in DECIMALS)
    if "," not in cell or comma is None:
        return point
    return comma if point is None else None
