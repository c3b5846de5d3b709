"""The page for a typed model: the editor, the fit and its downloads, and what was understood."""

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.own_model import editor, fitting, results
from mcmc_lab.dashboard.own_model.work import follow_link, work_of_visitor, write_link
from mcmc_lab.dashboard.unsaved import warn_before_leaving
from mcmc_lab.readers.table import ChoiceNeeded

_INTRODUCTION = (
    "Write a model as you would on a blackboard, give it a table, and press **Fit**. A column on the left of "
    "`~` is data. Any other name there is a parameter, and its line is its prior."
)


def show_own_model() -> None:
    work = work_of_visitor()
    notice = follow_link(work)
    st.markdown(_INTRODUCTION)
    editor.draw_editor(work)
    write_link(work)
    was_stopped, work.is_fitting = work.is_fitting, False

    # All that an edit can change lies below the buttons, so that they never move under a click.
    with st.container(horizontal=True):
        wants_fit = st.button("Fit", type="primary", width=120)
        editor.draw_notation()
    editor.draw_options(work)
    downloads = st.container(horizontal=True, vertical_alignment="center")
    status, messages = st.empty(), st.container()
    warn_before_leaving(work.entry.table is not None and not work.entry.example)
    problem = None
    with downloads:
        st.markdown("Download", width="content")
        for label, name, make in fitting.files(work, status):
            try:
                download(label, name, make)
            except InputError as error:
                problem = error
    model = None
    try:
        model = work.model()
        if wants_fit:
            fitting.fit_of(work, status)
    except InputError as error:
        problem = error

    has_fit = work.has("fit", work.fit_inputs)
    with messages:
        if isinstance(problem, ChoiceNeeded):
            work.questions[problem.setting] = problem.options
        if notice:
            st.warning(notice)
        if problem:
            (st.info if isinstance(problem, ChoiceNeeded) else st.error)(display.plain(str(problem)))
        elif was_stopped and not has_fit:
            st.info("The fit was stopped. Press Fit to start again.")
        elif "fit" in work.results and not has_fit:
            st.info("The model, table or options have changed. Press Fit for new results.")
        editor.draw_questions(work)
    with st.container():
        if has_fit:
            results.draw_fit(work, fitting.fit_of(work, status))
    if model:
        results.draw_understanding(work, model)
