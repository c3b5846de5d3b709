"""Where a table comes from: an upload or pasted cells. A page lays out these three parts as it likes."""

from collections.abc import Callable

import streamlit as st

from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.table_input.entry import File
from mcmc_lab.dashboard.table_input.work import Work
from mcmc_lab.readers.table import MAX_BYTES

_PRIVACY = (
    f"CSV, TSV or .xlsx, up to {MAX_BYTES // 2**20} MB. Your table stays in the memory of the computer that "
    "serves this page, for your visit only. It is never saved, never put in a link, and no other visitor "
    "sees it."
)


def draw_uploader(
    work: Work,
    label: str = "Upload a file",
    *,
    many: bool = False,
    unpack: Callable[[str, bytes], list[File]] = lambda name, content: [File(name, content)],
) -> None:
    """It hands its files over and is empty again, so what is in use never depends on what it displays."""
    key = f"{work.name}:upload:{work.uploads_taken}"

    def take() -> None:
        if uploaded := st.session_state[key]:
            work.uploads_taken += 1
            files = uploaded if many else [uploaded]
            work.upload((each for file in files for each in unpack(file.name, file.getvalue())), adds=many)

    st.file_uploader(
        label, accept_multiple_files=many, key=key, on_change=work.after_typing(take), help=_PRIVACY
    )
    if many and (names := [file.name for file in work.entry.uploads]):
        tied = work.tie(f"files:{work.tables_taken}", names, work.keep_uploads)
        st.multiselect("Files in use", names, select_all=False, **tied)


def draw_paste_box(work: Work, example: str, label: str = "Paste cells", *, height: int = 140) -> None:
    entry = work.entry
    in_use = f"Using {work.source_name}{' and others' * (len(entry.uploads) > 1)}." if entry.uploads else ""
    with st.container(key=f"paste-box-{work.name}", gap="xxsmall"):
        st.text_area(
            label,
            placeholder=f"{in_use}\nPaste a table to replace it." if in_use else example,
            height=height,
            **work.text_box("pasted", entry.pasted, work.paste),
        )
        if in_use and entry.pasted.strip():
            st.caption(display.plain(f"This is not a table. {in_use}"))


def draw_buttons(work: Work, what: str = "my table") -> None:
    """For the end of a row of buttons, where a change of label moves no other."""
    history, key = work.history, f"{work.name}:button"
    forget, undo, redo = map(work.after_typing, (work.forget, work.undo, work.redo))
    st.button(
        f"Forget {what}", f"{key}:forget", on_click=forget, disabled=not (work.entry.files or history.done)
    )
    if history.done:
        st.button(f"Undo {history.done[-1][0]}", f"{key}:undo", on_click=undo)
    if history.undone:
        st.button(f"Redo {history.undone[-1][0]}", f"{key}:redo", on_click=redo)
