"""What was read from the table, and the choices that change it."""

from dataclasses import fields
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.own_data.work import Work
from mcmc_lab.readers import doses
from mcmc_lab.readers.doses import ALL, NONE, Choices, DoseTable, find_header, read_doses
from mcmc_lab.readers.numbers import DECIMALS
from mcmc_lab.readers.table import ChoiceNeeded, Table

_PICKERS = {  # role: its label, and the choices beside the columns
    "dose": ("Dose column", {}),
    "responses": ("Response columns", {ALL: "all, side by side"}),
    "n": ("Subjects column", {NONE: "none"}),
    "group": ("Group columns", {NONE: "none: one curve"}),
}
_SEVERAL = ("responses", "group")
_MORE_CHOICES = {
    "responses_are": ("The responses are", doses.RESPONSE_FORMS),
    "side_by_side": ("Columns side by side are", doses.SIDE_BY_SIDE),
    "n_counts": ("The subjects column counts", doses.N_COUNTS),
    "third_outcome": ("A third outcome counts as", doses.THIRD_OUTCOME),
    "decimal": ("Decimal mark", DECIMALS),
    "missing": ("Rows with a missing value", doses.MISSING),
}
_MOST_BUTTONS = 8
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 200, 12


def draw_reading(work: Work) -> DoseTable | None:
    assert work.source is not None
    with st.container(), st.spinner("Reading the table…", show_time=True):
        cells, table = _read(work)
        if isinstance(table, DoseTable):
            st.text(f"{work.source.name}\n" + "\n".join(table.account))
            for warning in table.warnings:
                st.warning(display.plain(warning.message))
        elif isinstance(table, ChoiceNeeded):
            _ask(work, table)
        else:
            st.error(display.plain(str(table)))
    if cells:
        _draw_choices(work, cells, table if isinstance(table, DoseTable) else None)
    elif work.settings.get("sheet"):
        st.button("Choose another sheet", on_click=work.choose, args=("sheet", None))
    return table if isinstance(table, DoseTable) else None


def _read(work: Work) -> tuple[Table | None, DoseTable | InputError]:
    """The cells, if there are any, and the dose table or what stands in its way."""
    chosen = {field.name: work.settings.get(field.name) for field in fields(Choices)}
    several: dict[str, Any] = {role: tuple(chosen[role] or ()) or None for role in _SEVERAL}
    choices, cells = Choices(**chosen | several), None
    try:
        read = work.cells()
        work.remember("header", read, lambda: find_header(read))
        cells = read
        if chosen["responses"] == []:  # the picker was just emptied, to choose another
            return cells, ChoiceNeeded("Choose the response columns below.", "responses", [])
        return cells, work.remember("table", (read, choices), lambda: read_doses(read, choices))
    except InputError as error:
        return cells, error


def _ask(work: Work, question: ChoiceNeeded) -> None:
    def answer(option: str) -> None:
        work.choose(question.setting, [option] if question.setting in _SEVERAL else option)

    st.warning(display.plain(str(question)))
    if len(question.options) <= _MOST_BUTTONS:
        with st.container(horizontal=True):
            for k, option in enumerate(question.options):
                st.button(
                    display.plain(option),
                    f"dose:answer:{question.setting}:{k}",
                    on_click=answer,
                    args=(option,),
                )
    else:
        key = f"dose:answer:{question.setting}"
        st.selectbox(
            "Your answer",
            question.options,
            None,
            key=key,
            on_change=lambda: answer(st.session_state[key]),
            width=320,
        )


def _draw_choices(work: Work, cells: Table, table: DoseTable | None) -> None:
    names = work.remember("header", cells, lambda: find_header(cells)).names
    with st.container(horizontal=True):
        if len(cells.sheets) > 1:
            st.selectbox("Sheet", cells.sheets, **work.bind("sheet", cells.sheet), width=230)
        for role, (label, extra) in _PICKERS.items():
            if role == "n" and table and table.measured:
                continue
            options = {name: name for name in names} | extra
            found = list(table.columns[role]) if table else []
            look: dict[str, Any] = {"format_func": options.get, "width": 230, "options": list(options)}
            look["placeholder"] = "none" if table else "Choose a column"
            if role in _SEVERAL:
                st.multiselect(label, select_all=False, **look, **work.bind(role, found))
            else:
                st.selectbox(label, index=None, **look, **work.bind(role, found[0] if found else None))
    with st.container(horizontal=True):
        with st.popover("The rows, numbered"):
            headings = ["row", *(f"column {number}" for number in cells.column_numbers[:_PREVIEW_COLUMNS])]
            top = zip(cells.row_numbers, cells.rows[:_PREVIEW_ROWS], strict=False)
            rows = [[str(number), *(cell[:40] for cell in row[:_PREVIEW_COLUMNS])] for number, row in top]
            display.table(headings, rows, label="The first rows of your table")
        if work.settings.keys() - {"sheet", "view"}:
            st.button("Reset my choices", on_click=work.reset)
    with st.expander("More reading choices"), st.container(horizontal=True):
        for setting, (label, forms) in _MORE_CHOICES.items():
            st.selectbox(
                label, forms, None, placeholder="As the table shows", width=230, **work.bind(setting)
            )
        st.text_input(
            "The outcome that counts", placeholder="1, yes or dead", width=230, **work.bind("counted", "")
        )
