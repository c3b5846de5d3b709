"""Your own model: type it, bring a table, and get its posterior."""

import streamlit as st

from mcmc_lab.widgets import frame
from mcmc_lab.widgets.own_model import show_own_model

frame.plain_page("Your own model")
st.title("Your own model", anchor=False)
show_own_model()
