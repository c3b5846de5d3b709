"""Check uploaded draws. They stay in the visitor's own session, and enter no link or shared cache."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcmc_core.base import InputError
from mcmc_core.draw_checking import Reference
from mcmc_lab.dashboard import display, draws_options
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.own_draws.inputs import KEY, Entry, draw_inputs, reference_of, remembered
from mcmc_lab.dashboard.own_draws.results import show_result
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.readers.draws import read_draws
from mcmc_lab.readers.draws.files import MAX_TOTAL_BYTES
from mcmc_lab.tools.draws import submissions

MOST_SUBMISSIONS = 300


def own_draws_section(_settings: object = None) -> None:
    """It fills a lesson's slot, and uses none of the lesson's settings."""
    entry = draw_inputs()
    # The buttons come before the results, so that they do not move between typing and a click.
    buttons, notices = st.container(horizontal=True), st.container()
    with notices:
        warn_before_leaving(bool(entry.files or entry.formula or entry.model or entry.table))
    if not entry.files:
        return
    buttons.button("Check the draws", type="primary")  # any click sends what is typed
    reference = None
    try:
        reference = reference_of(entry)
    except InputError as error:
        notices.error(display.plain(f"The draws were not compared with an exact answer. {error}"))
    files = entry.files
    if entry.each:
        checked = remembered(
            "each",
            (files, entry.warmup, reference),
            "Checking each file…",
            partial(_check_each, entry, reference),
        )
        with buttons:
            download(
                "Download the verdicts (CSV)", "submissions.csv", lambda: submissions.submissions_csv(checked)
            )
        files = _choose_one(files, checked)
    draws = files and draws_options.read_uploads(files, entry.warmup, variables=_variables(reference))
    if draws:
        summary = remembered(
            "summary",
            (draws, reference),
            "Checking the draws…",
            lambda: draws_options.warned(draws, submissions.check_draws(draws, reference)),
        )
        show_result(draws, summary, st.container() if entry.each else buttons)


def _variables(reference: Reference | None) -> Sequence[str]:
    return reference.names if reference else ()


def _check_each(entry: Entry, reference: Reference | None) -> list[submissions.Submission]:
    if len(entry.files) > MOST_SUBMISSIONS or sum(file.size for file in entry.files) > MAX_TOTAL_BYTES:
        raise InputError(
            f"This page takes up to {MOST_SUBMISSIONS} files and {MAX_TOTAL_BYTES // 2**20} MB at once. "
            "For more, use the command: mcmc-lab diagnose --each."
        )
    read = partial(read_draws, warmup=entry.warmup, variables=_variables(reference))
    return [
        submissions.check_submission(file.name, partial(read, [(file.name, file.getvalue())]), reference)
        for file in entry.files
    ]


def _choose_one(
    files: Sequence[UploadedFile], checked: Sequence[submissions.Submission]
) -> Sequence[UploadedFile]:
    st.markdown(display.plain(submissions.tally(checked)))
    display.table(submissions.HEADINGS, map(submissions.submission_row, checked), label="Submissions")
    st.caption("“Moved” is the share of steps at which the chain moved: for Metropolis, its acceptance rate.")
    by_id = {file.file_id: file for file in files}
    chosen = st.selectbox(
        "File to explain",
        by_id,
        format_func=lambda file_id: by_id[file_id].name,
        index=None,
        width=340,
        key=f"{KEY}-explained",
        persist_state="session",
    )
    return [by_id[chosen]] if chosen in by_id else []
