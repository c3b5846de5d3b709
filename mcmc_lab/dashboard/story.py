"""A story on a page. All of it is sent at once, and the server hears no more until the reader leaves it."""

import zlib
from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from mcmc_lab.dashboard import components, frame
from mcmc_lab.dashboard.state import choose, visitor
from mcmc_lab.lessons import PAGES, encoded_story, onward
from mcmc_lab.workshop.paths import STOPS


def draw_story(route: str) -> None:
    me, (next_route, label) = visitor(), onward(route)
    undecided, me.view, me.reads_stories = not me.view, "story", True
    _show(
        route,
        lambda: choose(view="explore"),
        presenting=me.presenting,
        undecided=undecided,  # the browser may remember a choice of Explore from an earlier visit
        onward={"label": label, "href": f"{next_route}?{urlencode({'view': 'story', **me.onward_query})}"},
    )


def tool_page_with_story(route: str, draw_tool: Callable[[], None]) -> None:
    """A tool is what its bare route opens. Its story is one click away, and Explore leads back."""
    query, title = st.query_params, PAGES[route].title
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
    if telling:
        _show(route, query.clear, presenting=query.get("present") == "1", tool=True)
    else:
        draw_tool()


def _show(route: str, on_explore: Callable[[], None], *, presenting: bool, **options: Any) -> None:
    """`options` go to components/story.js. The browser reads the reader's place from the address."""
    me, encoded = visitor(), _built(route)
    options |= {"route": route, "run": zlib.crc32(encoded), "visit": me.visit, "presenting": presenting}
    if stop := STOPS.get(me.tour):
        options["stretch"] = stop.stretch(presenting=presenting)
    data = components.with_first_line(options, encoded)
    components.show("story", key=f"story-{route}", data=data, explore=lambda _: on_explore())


@st.cache_resource(max_entries=32, show_spinner=False)  # those who ask together wait for one build
def _built(route: str) -> bytes:
    return encoded_story(route)
