"""The menu: the core path, further lessons folded by group, and tools. The browser adds marks of progress."""

from collections.abc import Iterable

import streamlit as st

from mcmc_lab.lessons import CORE_PATH, FURTHER_LESSONS, TOOLS, menu_title


def page_file(route: str) -> str:
    return f"pages/{route}.py"


def menu() -> None:
    here = (st.context.url or "").rpartition("/")[2]
    with st.container(gap=None, key="menu"):
        st.page_link("app.py", label="Start page")
        st.caption("The core path")
        _links(CORE_PATH)
        st.caption("Further lessons")
        for group, routes in FURTHER_LESSONS.items():
            with st.expander(group, expanded=here in routes, type="compact"), st.container(gap=None):
                _links(routes)
        st.caption("Tools")
        _links(TOOLS)


def _links(routes: Iterable[str]) -> None:
    for route in routes:
        st.page_link(page_file(route), label=menu_title(route).replace(".", "\\."))
