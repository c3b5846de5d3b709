"""Where the table comes from: an upload, pasted cells or an example. One editor shows it, to be mended."""

import csv
import io
from collections.abc import Callable
from functools import partial

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard.own_data.work import Source, Work
from mcmc_lab.readers.cells import decode
from mcmc_lab.readers.table import MAX_BYTES, MAX_ROWS, Table
from mcmc_lab.tools.dose_response.examples import EXAMPLES

_LAYOUTS = """\
Put a header above the rows. Other names and orders are fine: you can choose the columns in the next step.

| You have | Columns |
|---|---|
| Counts of subjects | `dose, n, responses`, or `dose, dead, alive` |
| One row a subject | `dose, response`, with 0/1, yes/no or dead/alive |
| Measurements | `dose, response`, with a row for each replicate |
| Replicates side by side, as in Prism | `dose, A 1, A 2, B 1, B 2` |

Add a column such as `group` for one curve a group. Controls have dose 0.
"""
_PRIVACY = (
    f"CSV, TSV or .xlsx, up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. Your table stays in the "
    "memory of the computer that serves this page, for your visit only. It is never saved, never put in a "
    "link, and no other visitor sees it."
)
_PASTED = "Pasted cells"
_PLACEHOLDER = "dose, n, responses\n0, 20, 1\n5, 20, 8\n10, 20, 17"
_MOST_EDITED = 200_000  # characters


def draw_source(work: Work) -> None:
    edition, text = work.edition, _editable_text(work)
    upload_key, editor_key = f"dose:upload:{edition}", f"dose:editor:{edition}"
    taken = [text]

    def take_text() -> None:
        typed = st.session_state.get(editor_key, taken[0])
        if work.edition == edition and typed != taken[0]:
            taken[0], old = typed, work.source
            work.use(Source(typed, _PASTED) if typed.strip() else None)
            if old and old.name != _PASTED and work.source and work.was_mended:
                work.source = Source(typed, old.name.removesuffix(", edited") + ", edited")

    def after_typing(action: Callable[[], None]) -> Callable[[], None]:
        """Text typed just before a click arrives with it, and the callbacks run in no set order."""

        def callback() -> None:
            take_text()
            action()
            work.edition += 1

        return callback

    def use_upload() -> None:
        if file := st.session_state[upload_key]:
            work.use(Source(file.getvalue(), file.name))

    def use_example(label: str) -> None:
        work.use(Source(EXAMPLES[label].text, EXAMPLES[label].credit, is_example=True))
        work.settings |= EXAMPLES[label].settings

    def forget() -> None:
        st.session_state["own_data"] = Work(edition=work.edition + 1)

    left, right = st.columns(2)
    left.file_uploader("Upload a file", key=upload_key, on_change=after_typing(use_upload))
    left.caption(_PRIVACY)
    left.popover("How to lay out a table").markdown(_LAYOUTS)
    too_long = work.source is not None and not text
    right.text_area(
        "Paste cells, or mend the table here",
        text,
        key=editor_key,
        on_change=take_text,
        placeholder="This file is not shown here. Mend it, and upload it again."
        if too_long
        else _PLACEHOLDER,
        height=210,
    )
    with st.container(horizontal=True):
        st.button("Read the table", on_click=take_text, type="primary")
        for label in EXAMPLES:
            st.button(f"Example: {label}", on_click=after_typing(partial(use_example, label)))
        st.button("Forget my table", on_click=forget, disabled=not (work.source or work.replaced))
        if work.replaced:
            st.button("Undo: back to my last table", on_click=after_typing(work.undo))


def _editable_text(work: Work) -> str:
    """The table as text whose lines are the file's rows, or nothing if it is too long or unreadable."""
    content = work.source.content if work.source else ""
    if isinstance(content, str):
        return content
    if len(content) > _MOST_EDITED:
        return ""
    try:
        text = _as_text(work.cells()) if content.startswith(b"PK") else decode(content)
    except InputError:
        return ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if len(text) <= _MOST_EDITED else ""


def _as_text(sheet: Table) -> str:
    rows, text = dict(zip(sheet.row_numbers, sheet.rows, strict=True)), io.StringIO()
    lines = (rows.get(number, []) for number in range(1, min(sheet.row_numbers[-1], _MOST_EDITED + 1) + 1))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(lines)
    return text.getvalue()
