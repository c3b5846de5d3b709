"""The drug lesson's editable table."""

import math

import streamlit as st

from mcmc_lab.lessons.drug_effect.trial import Rows
from mcmc_lab.widgets.state import change

_KEY = "dose-table"
_COLUMNS = {"dose": "Dose", "n": "Subjects", "responses": "Responses"}


def edit_dose_table(rows: Rows) -> None:
    # The editor keeps its changes apart from its data, so the data must stay as they were when it opened.
    if _KEY not in st.session_state:
        st.session_state["dose-table-opened-with"] = rows
    opened_with = st.session_state["dose-table-opened-with"]
    columns = st.data_editor(
        {
            name: [math.nan if row[i] is None else float(row[i]) for row in opened_with] or [math.nan]
            for i, name in enumerate(_COLUMNS)
        },
        column_config={name: st.column_config.NumberColumn(label) for name, label in _COLUMNS.items()},
        num_rows="dynamic",
        key=_KEY,
    )
    st.caption("Your table is never put in a link or the page's address, and no other visitor sees it.")
    cells = [
        [None if cell is None or math.isnan(cell) else cell for cell in column] for column in columns.values()
    ]
    edited = tuple(row for row in zip(*cells, strict=True) if row != (None, None, None))
    if edited != rows:
        change(table=edited)
        st.rerun()
