"""The page for a typed model: the editor, the fit and its downloads, and what was understood."""

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display, table_input
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.model_table import columns_for, draw_model_reading
from mcmc_lab.dashboard.own_model import editor, fitting, results
from mcmc_lab.dashboard.own_model.files import files
from mcmc_lab.dashboard.own_model.work import TableNeeded, Work, follow_link, write_link
from mcmc_lab.dashboard.unsaved import warn_before_leaving

_INTRODUCTION = (
    "Write a model as you would on a blackboard, give it a table, and press **Fit**. A column on the left of "
    "`~` is data. Any other name there is a parameter, and its line is its prior."
)


def show_own_model() -> None:
    work = table_input.work_of_visitor(Work())
    notice = follow_link(work)
    st.markdown(_INTRODUCTION)
    editor.draw_editor(work)
    write_link(work)
    was_stopped, work.is_fitting = work.is_fitting, False

    # All that an edit can change lies below the buttons, so that they never move under a click.
    with st.container(horizontal=True):
        wants_fit = st.button("Fit", type="primary", width=120)
        editor.draw_notation()
        table_input.draw_buttons(work)
    editor.draw_options(work)
    downloads = st.container(horizontal=True, vertical_alignment="center")
    status, messages = st.empty(), st.container()
    warn_before_leaving(work.holds_own_table)
    problem = None
    with downloads:
        st.markdown("Download", width="content")
        for label, name, make in files(work, status):
            try:
                download(label, name, make)
            except InputError as error:
                problem = error
    model = None
    try:
        model = work.model()
        if wants_fit:
            fitting.outcome_of(work, status)
    except InputError as error:
        problem = error

    has_fit = work.has("fit", work.fit_inputs)
    with messages:
        if notice:
            st.warning(notice)
        if problem:
            _show_problem(work, problem)
        elif was_stopped and not has_fit:
            st.info("The fit was stopped. Press Fit to start again.")
        elif "fit" in work.results and not has_fit:
            st.info("The model, table or options have changed. Press Fit for new results.")
    with st.container():
        if has_fit:
            results.draw_outcome(work, fitting.outcome_of(work, status))
    with st.container():
        if work.entry.files:
            st.header("How your table was read", anchor=False)
            draw_model_reading(work, work.text, fault=str(problem or ""))
    if model:
        results.draw_understanding(work, model)


def _show_problem(work: Work, problem: InputError) -> None:
    if isinstance(problem, TableNeeded):
        st.warning(str(problem))
        st.button("Go on without a table", on_click=work.after_typing(work.do_without_table))
        return
    try:
        columns_for(work, work.text)
    except InputError:
        st.info("There is no fit until the table can be read. See the message beside it, below.")
    else:
        st.error(display.plain(str(problem)))
