"""A story on a page. All of it is sent at once, and the server hears no more until the reader leaves it."""

import streamlit as st

from mcmc_lab.lessons.syllabus import encoded_story, onward
from mcmc_lab.widgets.menu import page_file
from mcmc_lab.widgets.player import show_player
from mcmc_lab.widgets.state import visitor


def choose_view(view: str) -> None:
    visitor().view = view
    visitor().arrive()


def draw_story(route: str) -> None:
    me, (next_route, label) = visitor(), onward(route)
    if st.session_state.pop("onward", False):
        st.switch_page(page_file(next_route), query_params={"present": "1"} if me.presenting else {})
    undecided, me.view, me.reads_stories = not me.view, "story", True
    show_player(
        _built(route),
        key=route,
        on={
            "explore": lambda _: choose_view("explore"),
            "onward": lambda _: st.session_state.update(onward=True),
        },
        story=True,
        linked=True,
        undecided=undecided,  # the browser may remember a choice of Explore from an earlier visit
        visit=me.visit,
        beat=me.beat,
        presenting=me.presenting,
        onward={"label": label, "href": next_route},
    )


@st.cache_resource(max_entries=32, show_spinner=False)  # those who ask together wait for one build
def _built(route: str) -> bytes:
    return encoded_story(route)
