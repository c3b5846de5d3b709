"""The start page."""

import streamlit as st

from mcmc_lab.dashboard import components, frame
from mcmc_lab.dashboard.player import show_player
from mcmc_lab.standalone.start import OPENING_OPTIONS, WHAT_THIS_IS, opening_scene, ways_in

frame.plain_page("MCMC Lab")
st.title("MCMC Lab", anchor=False)
st.markdown(WHAT_THIS_IS)
show_player(opening_scene(), key="start", **OPENING_OPTIONS)
components.show("start", key="ways", data=ways_in())
