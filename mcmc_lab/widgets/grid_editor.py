"""An editor for a small matrix: plain text fields, which take fractions and keep a faulty entry."""

import html
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from mcmc_lab.lessons.kit import Control, Settings
from mcmc_lab.lessons.states.grid import LONGEST_CELL, LONGEST_NAME, MAX_ROWS, Grid
from mcmc_lab.widgets.state import change, visitor

_STYLE = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")


def edit_states(control: Control, settings: Settings, *, before: Sequence[str] = ()) -> None:
    """A row for each named state: the columns headed `before`, then its moves."""
    grid = Grid.read(settings[control.key])
    _edit(control, grid, [*before, *grid.names], renamable=True)

    def replace_by(edit: Callable[[Grid], Grid]) -> None:
        change(**{control.key: edit(_as_typed(control, grid)).text})

    size = len(grid.names)
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Add a state", on_click=replace_by, args=[Grid.with_new_state], disabled=size == MAX_ROWS)
        key = f"{visitor().route}:remove"

        def remove() -> None:
            replace_by(lambda typed: typed.without_state(st.session_state[key]))

        st.session_state[key] = None
        st.selectbox(
            "Remove a state",
            range(size),
            index=None,
            format_func=_namer(grid.names),
            placeholder="Remove",
            label_visibility="collapsed",
            disabled=size == 2,
            key=key,
            on_change=remove,
        )


def edit_table(control: Control, settings: Settings, headings: Sequence[str]) -> None:
    """A table of fixed shape and names."""
    _edit(control, Grid.read(settings[control.key]), headings, renamable=False)


def pick_state(control: Control, names: Sequence[str], chosen: int) -> None:
    """A choice of state by its name, for a control that holds its row number."""
    key = f"{visitor().route}:{control.key}"
    st.session_state[key] = chosen
    st.selectbox(
        control.label,
        range(len(names)),
        format_func=_namer(names),
        key=key,
        on_change=lambda: change(**{control.key: st.session_state[key] + 1}),
    )


def _namer(names: Sequence[str]) -> Callable[[int], str]:
    """Options must differ, even while two states share a name."""
    return lambda i: names[i] if names[i] and names.count(names[i]) == 1 else f"{names[i]} (row {i + 1})"


def _edit(control: Control, grid: Grid, headings: Sequence[str], *, renamable: bool) -> None:
    st.html(f"<style>{_STYLE}</style>")

    def heading(text: str) -> None:
        st.html(f'<div class="heading">{html.escape(text)}</div>')

    def field(i: int, j: int, value: str, label: str, **options: Any) -> None:
        st.session_state[_key(control, i, j)] = value
        st.text_input(
            label,
            key=_key(control, i, j),
            label_visibility="collapsed",
            max_chars=LONGEST_CELL if j else LONGEST_NAME,
            on_change=lambda: change(**{control.key: _as_typed(control, grid).text}),
            **options,
        )

    st.html(f'<div style="font-size: 0.875rem">{control.label}</div>')
    with st.container(key="grid"):
        with st.container(horizontal=True):
            for text in ["from \\ to" * renamable, *headings]:
                heading(text)
        for i, (name, cells) in enumerate(zip(grid.names, grid.cells, strict=True)):
            with st.container(horizontal=True):
                field(i, 0, name, f"Name of row {i + 1}", disabled=not renamable)
                for j, cell in enumerate(cells, 1):
                    field(i, j, cell, f"Row {i + 1}, column {j}")


def _as_typed(control: Control, grid: Grid) -> Grid:
    """What the fields of `grid` hold now: one rerun may bring several edits."""
    rows = [
        [" ".join(st.session_state[_key(control, i, j)].split()) for j in range(len(cells) + 1)]
        for i, cells in enumerate(grid.cells)
    ]
    return Grid([row[0] for row in rows], [row[1:] for row in rows])


def _key(control: Control, i: int, j: int) -> str:
    return f"{visitor().route}:{control.key}:{i}:{j}"
