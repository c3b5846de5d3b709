"""The start page."""

from itertools import groupby

import streamlit as st

from mcmc_lab.lessons.opening import opening_scene
from mcmc_lab.lessons.syllabus import SYLLABUS
from mcmc_lab.widgets import frame
from mcmc_lab.widgets.player import show_player

frame.plain_page("MCMC Lab")
st.title("MCMC Lab", anchor=False)
st.markdown(
    "Markov chain Monte Carlo (MCMC) explores a probability distribution by a random walk whose footsteps "
    "pile up where it is high. Here every run can be **watched step by step**, stands **beside the exact "
    "answer**, and comes from code short enough to read on the page."
)

with st.container(horizontal=True, key="ways-in"):
    st.page_link(frame.page_file("why_sample"), label="**Learn:** begin with lesson 1")
    st.page_link(frame.page_file("workshop"), label="**Teach:** a ready-made workshop")
    st.page_link(
        frame.page_file("drug_effect"),
        label="**Analyse:** fit your dose-response table",
        query_params={"open": "own-data", "goto": "own-data"},
    )

show_player(opening_scene(), key="start")

st.header("The lessons", anchor=False)
parts = [(part, list(routes)) for part, routes in groupby(SYLLABUS, lambda route: SYLLABUS[route].part)]
for column, (part, routes) in zip(st.columns(len(parts), border=True), parts, strict=True):
    with column, st.container(gap="xsmall", key=f"part-{routes[0]}"):
        st.subheader(part, anchor=False)
        for route in routes:
            frame.lesson_link(route)
            st.caption(SYLLABUS[route].question)
