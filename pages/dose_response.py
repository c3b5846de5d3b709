"""Tool: fit a dose-response curve to the visitor's own table."""

import streamlit as st

from mcmc_lab.widgets import frame
from mcmc_lab.widgets.own_data import own_data_section

frame.plain_page("Dose response")
st.title("Dose response", anchor=False)
own_data_section()
