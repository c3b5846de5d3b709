"""The start page."""

import streamlit as st

from mcmc_lab.dashboard import frame
from mcmc_lab.dashboard.menu import lesson_link, page_file
from mcmc_lab.dashboard.player import show_player
from mcmc_lab.lesson_kit.opening import WAYS_IN, WHAT_THIS_IS, opening_scene
from mcmc_lab.lessons import PARTS, TOOLS

frame.plain_page("MCMC Lab")
st.title("MCMC Lab", anchor=False)
st.markdown(WHAT_THIS_IS)
with st.container(key="opening"):
    show_player(opening_scene(), key="start", autoplay=True)

with st.container(horizontal=True, key="doors"):
    for way in WAYS_IN:
        query = {"view": "story"} if way.route not in TOOLS else None
        st.page_link(
            page_file(way.route), label=f"**{way.verb} →** {way.what}", query_params=query, width="stretch"
        )

for column, (part, entries) in zip(
    st.columns(3, border=True), (PARTS | {"Tools": TOOLS}).items(), strict=True
):
    with column, st.container(gap="xsmall", key=f"menu-part-{next(iter(entries))}"):
        st.header(part, anchor=False)
        for route, entry in entries.items():
            if route in TOOLS:
                st.page_link(page_file(route), label=entry.title)
            else:
                lesson_link(route)
            st.caption(entry.question)
