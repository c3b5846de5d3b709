"""The menu: the core path, the further lessons and the tools. The browser adds the marks of progress."""

import streamlit as st

from mcmc_lab.lessons import PARTS, SYLLABUS, TOOLS


def page_file(route: str) -> str:
    return f"pages/{route}.py"


def lesson_link(route: str) -> None:
    st.page_link(page_file(route), label=f"{list(SYLLABUS).index(route) + 1}\\. {SYLLABUS[route].title}")


def menu() -> None:
    with st.container(gap=None, key="menu"):
        st.page_link("app.py", label="Start page")
        for part, routes in PARTS.items():
            st.caption(part)
            for route in routes:
                lesson_link(route)
        st.caption("Tools")
        for route, tool in TOOLS.items():
            st.page_link(page_file(route), label=tool.title)
