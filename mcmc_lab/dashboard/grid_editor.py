"""Editors for a small matrix. grid_editor.js owns the cells, which take fractions and keep a faulty entry."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from mcmc_lab.dashboard.state import change, edit, visitor
from mcmc_lab.lesson_kit import Control, Settings
from mcmc_lab.lesson_kit.states.grid import LONGEST_CELL, LONGEST_NAME, MAX_ROWS, Grid
from mcmc_lab.lessons import load

_JS, _CSS = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".js", ".css"))


def edit_states(
    settings: Settings,
    key: str,
    columns: Sequence[str],
    add: Callable[[Settings], Settings],
    remove: Callable[[Settings, int], Settings],
) -> None:
    """For the control `key`, a row for each named state: the cells headed `columns`, then its moves."""
    _show_grid(settings, key, columns, square=True)
    names = Grid.read(settings[key]).names

    def after_typing(changes: Callable[[Settings], Settings]) -> None:
        _take_typing(key)  # one rerun may bring both, and Streamlit calls back in no fixed order
        edit(changes)

    with st.container(horizontal=True, gap="xsmall"):
        st.button("Add a state", on_click=after_typing, args=[add], disabled=len(names) == MAX_ROWS)
        _pick(
            "Remove a state",
            names,
            None,
            lambda state: after_typing(lambda latest: remove(latest, state)),
            placeholder="Remove",
            label_visibility="collapsed",
            disabled=len(names) == 2,
        )


def edit_table(settings: Settings, key: str, columns: Sequence[str]) -> None:
    """A table of fixed shape and names."""
    _show_grid(settings, key, columns, square=False)


def pick_state(settings: Settings, key: str) -> None:
    """A choice among the states of the control "matrix", for a control that holds a row number."""
    names = Grid.read(settings["matrix"]).names
    _pick(
        _control(key).label,
        names,
        min(settings[key], len(names)) - 1,
        lambda state: change(**{key: state + 1}),
    )


def _pick(
    label: str, names: Sequence[str], chosen: int | None, on_pick: Callable[[int], None], **look: Any
) -> None:
    # Options must differ, even while two states share a name.
    options = [
        name if name and names.count(name) == 1 else f"{name} (row {i + 1})" for i, name in enumerate(names)
    ]
    # The browser answers with an option's text, so other names need another widget.
    key = f"{visitor().route}:{label}:{zlib.crc32(repr(options).encode())}"

    def picked() -> None:
        if st.session_state[key] is not None:
            on_pick(st.session_state[key])

    st.session_state[key] = chosen
    index = None if chosen is None else 0
    st.selectbox(label, range(len(names)), index, options.__getitem__, key=key, on_change=picked, **look)


def _show_grid(settings: Settings, key: str, columns: Sequence[str], *, square: bool) -> None:
    grid = Grid.read(settings[key])
    data = {
        "label": _control(key).label,
        "rows": [[name, *cells] for name, cells in zip(grid.names, grid.cells, strict=True)],
        "columns": list(columns),
        "square": square,
        "longest": [LONGEST_NAME, LONGEST_CELL],
        "seen": st.session_state.get(f"seen-{_widget(key)}", ""),
    }
    # The registry belongs to the runtime, of which a process can see several.
    component = st.components.v2.component("grid", html="<div><table></table></div>", css=_CSS, js=_JS)
    component(key=_widget(key), data=data, on_edit_change=lambda: _take_typing(key))


def _take_typing(key: str) -> None:
    """Applies the browser's last edit, once."""
    typed, seen = st.session_state.get(_widget(key), {}).get("edit"), f"seen-{_widget(key)}"
    if not typed or typed["id"] == st.session_state.get(seen):
        return
    st.session_state[seen] = typed["id"]
    rows = [[" ".join(cell.split()) for cell in row] for row in typed["rows"]]
    text, control = Grid([row[0] for row in rows], [row[1:] for row in rows]).text, _control(key)
    edit(lambda settings: {key: control.parse(text)})


def _widget(key: str) -> str:
    return f"grid-{visitor().route}-{key}"


def _control(key: str) -> Control:
    return load(visitor().route).by_key[key]
