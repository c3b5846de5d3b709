"""Where the table comes from: an upload, pasted cells or an example."""

import streamlit as st

from mcmc_core.models.published import TABLES
from mcmc_lab.readers.table import MAX_BYTES, MAX_ROWS
from mcmc_lab.widgets.own_data.work import Work

_INTRODUCTION = (
    "Bring doses and yes/no outcomes, under a header row: one row a dose (`dose, n, responses`) or one row a "
    "subject (`dose, response`, with 0/1, yes/no or dead/alive). Add a `group` column for one curve a group."
)
_PRIVACY = (
    f"CSV, TSV or .xlsx, up to {MAX_BYTES // 2**20} MB and {MAX_ROWS:,} rows. Your table stays in the "
    "memory of the computer that serves this page, for your visit only. It is never saved, never put in a "
    "link, and no other visitor sees it."
)
_PASTED = "Pasted cells"
_MIGRAINE = f"Patients free of migraine after two hours. {TABLES['migraine'].source}"
_BUDWORMS = f"Moths killed by an insecticide. {TABLES['budworm-male'].source}"


def draw_source(work: Work) -> None:
    st.markdown(_INTRODUCTION)
    upload_key, paste_key = f"own_data:upload:{work.uploads}", "own_data:pasted"

    def use_upload() -> None:
        file = st.session_state[upload_key]
        if file:
            work.start(file.getvalue(), file.name)
        elif isinstance(work.source, bytes):
            work.start(None)

    def use_text(text: str, name: str = _PASTED, **settings: str) -> None:
        work.pasted = text
        if (text.strip() or not isinstance(work.source, bytes)) and text != work.source:
            edited = name == _PASTED and _first_line(text) == _first_line(work.source)
            settings = work.settings if edited else settings  # correcting a cell keeps the choices made
            work.uploads += 1
            work.start(text if text.strip() else None, name)
            work.settings |= settings

    def use_pasted() -> None:
        use_text(st.session_state[paste_key])

    def forget() -> None:
        work.start(None)
        work.pasted, work.uploads = "", work.uploads + 1

    left, right = st.columns(2)
    left.file_uploader("Upload a file", key=upload_key, on_change=use_upload)
    left.caption(_PRIVACY)
    st.session_state[paste_key] = work.pasted
    example = "dose, n, responses\n0, 20, 1\n5, 20, 8\n10, 20, 17"
    right.text_area("Or paste cells", key=paste_key, on_change=use_pasted, placeholder=example, height=150)
    with st.container(horizontal=True):
        st.button("Read the pasted cells", on_click=use_pasted)
        st.button("Example: a migraine trial", on_click=lambda: use_text(_migraine(), _MIGRAINE))
        st.button("Example: two groups", on_click=lambda: use_text(_budworms(), _BUDWORMS, scale="log"))
        st.button("Forget my table", on_click=forget, disabled=work.source is None)


def _first_line(source: bytes | str | None) -> str | None:
    return source.partition("\n")[0] if isinstance(source, str) else None


def _migraine() -> str:
    trial = TABLES["migraine"]
    rows = (f"{dose:g}, {n}, {k}" for dose, n, k in zip(trial.x, trial.n, trial.responses, strict=True))
    return "\n".join(["dose, patients, pain-free", *rows])


def _budworms() -> str:
    lines = ["sex, dose (µg), total, dead"]
    for sex in ("male", "female"):
        moths = TABLES[f"budworm-{sex}"]
        lines += [
            f"{sex}, {2**x:g}, {n}, {k}" for x, n, k in zip(moths.x, moths.n, moths.responses, strict=True)
        ]
    return "\n".join(lines)
