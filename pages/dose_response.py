"""Tool: fit a dose-response curve to the visitor's own table."""

import streamlit as st

from mcmc_lab.dashboard import frame
from mcmc_lab.dashboard.own_data import own_data_section

frame.plain_page("Dose response")
st.title("Dose response", anchor=False)
st.markdown(
    "Bring doses with yes/no outcomes or measurements. You get the curve, its ED50 with a 95% interval, a "
    "figure for a paper and a report."
)
own_data_section()
