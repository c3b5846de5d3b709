"""Check the visitor's own draws. They stay in the visitor's session, and enter no link or shared cache."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.base import InputError
from mcmc_core.draw_checking import Reference
from mcmc_lab.dashboard import display, table_input
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.own_draws.inputs import Inputs, draw_inputs, draw_table_of_model, reference_of
from mcmc_lab.dashboard.own_draws.results import show_result
from mcmc_lab.dashboard.table_input import Work, work_of_visitor
from mcmc_lab.dashboard.table_input.entry import Choices, File
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.lessons.diagnostics.pictures import trace_plot
from mcmc_lab.readers.draws import Draws, Layout, archive, read_draws
from mcmc_lab.readers.draws.files import MAX_TOTAL_BYTES
from mcmc_lab.readers.draws.layout import COLUMN_READINGS, ROLES, ROW_READINGS
from mcmc_lab.readers.table import MAX_ROWS
from mcmc_lab.scene import Panel
from mcmc_lab.tools.draws import submissions

MOST_SUBMISSIONS = 300
_READINGS = {"columns_are": ("The columns are", COLUMN_READINGS), "rows_are": ("The rows are", ROW_READINGS)}
_UNMARKED_CHAINS = {"stacked": "Chains one below another", "interleaved": "Chains that take turns by row"}


def own_draws_section(_settings: object = None) -> None:
    """It fills a lesson's slot, and uses none of the lesson's settings."""
    work, table = work_of_visitor(Work("own-draws")), work_of_visitor(Work("own-draws-table"))
    inputs = draw_inputs(work, table)
    # The buttons come before the results, so that they do not move between typing and a click.
    with st.container(horizontal=True):
        st.button("Check the draws", type="primary")  # any click sends what is typed
        downloads = st.container(horizontal=True, width="content")
        table_input.draw_buttons(work, "my draws")
    notices, reference = st.container(), None
    warn_before_leaving(work.holds_own_table or table.holds_own_table or bool(inputs.formula or inputs.model))
    with notices:
        if not (draw_table_of_model(inputs, table) and work.entry.files):
            return
        _check_size(work.entry.files)
        try:
            reference = reference_of(inputs, table)
        except InputError as error:
            st.error(display.plain(f"The draws were not compared with an exact answer. {error}"))
    if inputs.each:
        _draw_submissions(work, inputs.warmup, reference, downloads)
    if _choose_file(work, inputs.each) and (draws := _draw_reading(work, inputs, reference)):
        with st.container(), st.spinner("Checking the draws…", show_time=True):
            summary = work.attempt(
                "summary", (draws, reference), lambda: submissions.check_draws(draws, reference)
            )
        show_result(draws, summary, st.container() if inputs.each else downloads)


def _check_size(files: Sequence[File]) -> None:
    for file in files:
        if archive.is_zip(file.name) and isinstance(file.content, bytes) and "/" not in file.name:
            archive.members(file.name, file.content, MAX_TOTAL_BYTES)  # it was refused, and this says why
    if len(files) > MOST_SUBMISSIONS or sum(len(file.content) for file in files) > MAX_TOTAL_BYTES:
        raise InputError(
            f"This page takes up to {MOST_SUBMISSIONS} files and {MAX_TOTAL_BYTES // 2**20} MB at once. "
            "For more, use the command: mcmc-lab diagnose --each."
        )


def _read(
    work: Work, files: Sequence[File], choices: Choices, warmup: int, reference: Reference | None
) -> Draws:
    sources = [(file.name, work.source_of(file, choices.sheet)) for file in files]
    layout = Layout(sheet=choices.sheet, **choices.reading)
    return read_draws(
        sources, warmup=warmup, layout=layout, variables=reference.parameters if reference else ()
    )


def _draw_submissions(
    work: Work, warmup: int, reference: Reference | None, downloads: DeltaGenerator
) -> None:
    # Each file's last inputs and verdict, so that an answer about one file checks no other again.
    known: dict[str, tuple[object, submissions.Submission]] = work.remember(
        "submissions", (work.uploads_taken, warmup, reference), dict
    )

    def check(file: File) -> submissions.Submission:
        choices = work.entry.choices if file == work.entry.file else file.choices
        if file.name not in known or known[file.name][0] != (file, choices):
            read = partial(_read, work, [file], choices, warmup, reference)
            known[file.name] = (file, choices), submissions.check_submission(file.name, read, reference)
        return known[file.name][1]

    with st.container(), st.spinner("Checking each file…", show_time=True):
        checked = list(map(check, work.entry.files))
    with downloads:
        download(
            "Download the verdicts (CSV)", "submissions.csv", lambda: submissions.submissions_csv(checked)
        )
    st.markdown(display.plain(submissions.tally(checked)))
    display.table(submissions.HEADINGS, map(submissions.submission_row, checked), label="Submissions")
    st.caption("“Moved” is the share of steps at which the chain moved: for Metropolis, its acceptance rate.")


def _choose_file(work: Work, each: bool) -> bool:
    """Whether a file is to be shown. A choice about one submission is about no other."""
    names, shown = [file.name for file in work.entry.files], work.entry.shown
    if len(names) == 1:
        return True
    chosen = shown if shown in names else None if each else names[0]
    tied = work.tie(f"shown:{hash(tuple(names))}", chosen, partial(work.show_file, has_own_choices=each))
    label = "File to explain" if each else "File to show (all are read alike)"
    return st.selectbox(label, names, None if each else 0, width=340, **tied) is not None


def _draw_reading(work: Work, inputs: Inputs, reference: Reference | None) -> Draws | None:
    entry = work.entry
    # The file on the screen goes first, since the reader tells the roles in the first.
    files = sorted(entry.files, key=lambda file: file != entry.file)[: 1 if inputs.each else None]
    read = partial(_read, work, files, entry.choices, inputs.warmup, reference)
    said = files, entry.choices, inputs.warmup, reference and reference.parameters
    draws = table_input.draw_reading(work, lambda: work.attempt("draws", said, read), _traces, ROLES)
    with st.expander("Chains that no column marks"), st.container(horizontal=True):
        for setting, (label, options) in _READINGS.items():
            bound = work.bind_answer(setting, label)
            st.selectbox(options=options, index=None, placeholder="As the file shows", **bound)
        for setting, label in _UNMARKED_CHAINS.items():
            bound = work.bind_answer(setting, label, int)
            st.number_input(min_value=1, max_value=MAX_ROWS, value=None, placeholder="How many?", **bound)
    return draws


def _traces(draws: Draws) -> Panel:
    panel = trace_plot(draws.trace.draws[:, :, 0], draws.trace.names[0])
    return replace(panel, title=panel.title.replace("Trace plot", "Your chains, as read"))
