"""A story on a page. All of it is sent at once, and the server hears no more until the reader leaves it."""

from collections.abc import Callable

import streamlit as st

from mcmc_lab.dashboard import frame
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.player import show_player
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.lessons import PAGES, encoded_story, onward


def choose_view(view: str) -> None:
    visitor().view = view
    visitor().arrive()


def draw_story(route: str) -> None:
    me, (next_route, label) = visitor(), onward(route)
    if st.session_state.pop("onward", False):
        st.switch_page(page_file(next_route), query_params={"view": "story", **me.onward_query})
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


def tool_page_with_story(route: str, draw_tool: Callable[[], None]) -> None:
    """A tool is what its bare route opens. Its story is one click away, and Explore leads back."""
    me, query, title = visitor(), st.query_params, PAGES[route].title
    frame.plain_page(title)
    telling = query.get("view") == "story"
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        st.title(title, anchor=False, width="content")
        if not telling:
            st.button(
                "Story",
                on_click=query.from_dict,
                args=[{"view": "story"}],
                help="An example, one idea at a time",
            )
    if not telling:
        draw_tool()
        return
    beat = query.get("beat", "")
    options = {"beat": int(beat[:3]) if beat.isdecimal() else 1, "presenting": query.get("present") == "1"}
    show_player(
        _built(route),
        key=route,
        on={"explore": lambda _: query.clear()},
        story=True,
        linked=True,
        visit=me.visit,
        tool=True,
        **options,
    )


@st.cache_resource(max_entries=32, show_spinner=False)  # those who ask together wait for one build
def _built(route: str) -> bytes:
    return encoded_story(route)
