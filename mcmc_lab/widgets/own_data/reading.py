"""What was read from the table, and the choices that change it."""

from dataclasses import fields

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import MISSING, NONE, RESPONSE_FORMS, Choices, DoseTable, find_header, read_doses
from mcmc_lab.readers.numbers import DECIMALS
from mcmc_lab.readers.table import ChoiceNeeded, Table
from mcmc_lab.widgets import display
from mcmc_lab.widgets.own_data.work import Work

_COLUMNS = {
    "dose": "Dose column",
    "n": "Subjects column",
    "responses": "Responses column",
    "group": "Group column",
}
_WITHOUT = {"n": "none: one row a subject", "group": "none: one curve"}
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 12, 12


def draw_reading(work: Work) -> DoseTable | None:
    st.subheader("What was read", anchor=False)
    with st.spinner("Reading the table…", show_time=True):
        cells, table = _read(work)
    if isinstance(table, DoseTable):
        st.text(f"{work.name}\n" + "\n".join(table.account))
    elif isinstance(table, ChoiceNeeded) and table.options:
        _ask(work, table)
    else:
        st.error(display.plain(str(table)))
    if cells:
        _draw_choices(work, cells, table if isinstance(table, DoseTable) else None)
    elif work.settings.get("sheet"):
        st.button("Choose another sheet", on_click=lambda: work.choose("sheet", None))
    return table if isinstance(table, DoseTable) else None


def _read(work: Work) -> tuple[Table | None, DoseTable | InputError]:
    """The cells, if there are any, and the dose table or what stands in its way."""
    source, sheet, cells = work.source or "", work.settings.get("sheet"), None
    choices = Choices(**{field.name: work.settings.get(field.name) for field in fields(Choices)})
    try:
        cells = read = work.remember("cells", sheet, lambda: read_table(source, sheet=sheet, comments=False))
        return cells, work.remember("table", (read, choices), lambda: read_doses(read, choices))
    except InputError as error:
        return cells, error


def _ask(work: Work, question: ChoiceNeeded) -> None:
    st.warning(display.plain(str(question)))
    key = "own_data:answer"
    st.session_state[key] = None
    st.selectbox(
        "Your answer",
        question.options,
        index=None,
        key=key,
        on_change=lambda: work.choose(question.setting, st.session_state[key]),
        width=320,
    )


def _draw_choices(work: Work, cells: Table, table: DoseTable | None) -> None:
    names = work.remember("header", cells, lambda: find_header(cells)).names
    if len(cells.sheets) > 1:
        st.selectbox("Sheet", cells.sheets, **work.bind("sheet", cells.sheet), width=320)
    for column, (role, label) in zip(st.columns(len(_COLUMNS)), _COLUMNS.items(), strict=True):
        options = {name: name for name in names} | ({NONE: _WITHOUT[role]} if role in _WITHOUT else {})
        found = (table.columns[role] or [NONE])[0] if table else "Choose a column"
        bound = work.bind(role, found if found in options else None)
        column.selectbox(
            label, list(options), index=None, format_func=options.__getitem__, placeholder=found, **bound
        )
    with st.container(horizontal=True):
        with st.popover("The first rows"):
            headings = ["row", *(f"column {number}" for number in cells.column_numbers[:_PREVIEW_COLUMNS])]
            top = zip(cells.row_numbers, cells.rows[:_PREVIEW_ROWS], strict=False)
            rows = [[str(number), *(cell[:40] for cell in row[:_PREVIEW_COLUMNS])] for number, row in top]
            display.table(headings, rows, label="The first rows of your table")
        with st.popover("More reading choices"):
            automatic = "As the table shows"
            st.selectbox("Decimal mark", DECIMALS, None, placeholder=automatic, **work.bind("decimal"))
            st.selectbox(
                "Responses are", RESPONSE_FORMS, None, placeholder=automatic, **work.bind("responses_are")
            )
            st.text_input("The outcome that counts", placeholder="1, yes or dead", **work.bind("counted", ""))
            st.selectbox(
                "Rows with a missing value", MISSING, None, placeholder="Ask", **work.bind("missing")
            )
