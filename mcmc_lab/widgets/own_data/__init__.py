"""The drug lesson's section for a visitor's own table. All it holds lives in that visitor's session."""

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.widgets import display
from mcmc_lab.widgets.own_data.reading import draw_reading
from mcmc_lab.widgets.own_data.results import draw_model_settings, draw_results
from mcmc_lab.widgets.own_data.source import draw_source
from mcmc_lab.widgets.own_data.work import work_of_visitor


@st.fragment
def own_data_section() -> None:
    work = work_of_visitor()
    draw_source(work)
    try:
        if work.source is not None and (table := draw_reading(work)):
            draw_model_settings(work, table)
            draw_results(work, table)
    except InputError as error:
        st.error(display.plain(str(error)))
