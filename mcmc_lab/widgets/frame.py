"""What every page starts with: its set-up, its style and the menu."""

from pathlib import Path

import streamlit as st

from mcmc_lab.lessons.syllabus import SYLLABUS
from mcmc_lab.widgets.state import visitor


def _style(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


_PAGE_STYLE, _PRESENTER_STYLE = _style("page.css"), _style("presenter.css")


def page_file(route: str) -> str:
    return f"pages/{route}.py"


def set_up(title: str, *, presenting: bool = False) -> None:
    visitor().figures = 0
    st.set_page_config(
        page_title=title if title == "MCMC Lab" else f"{title} · MCMC Lab",
        page_icon=Path(__file__).with_name("icon.svg"),
        layout="wide",
        initial_sidebar_state="collapsed" if presenting else "auto",
    )
    st.html(f"<style>{_PAGE_STYLE}{_PRESENTER_STYLE * presenting}</style>")


def lesson_link(route: str) -> None:
    solved = len(visitor().solved.get(route, ()))
    label = f"{list(SYLLABUS).index(route) + 1}\\. {SYLLABUS[route].title}"
    st.page_link(page_file(route), label=f"{label} · {solved} solved" if solved else label)


def menu() -> None:
    st.page_link("app.py", label="Start page")
    for route in SYLLABUS:
        lesson_link(route)
    st.page_link(page_file("workshop"), label="Workshop and glossary")


def plain_page(title: str) -> None:
    """Start a page that is not a lesson."""
    visitor().route = ""
    set_up(title)
    with st.sidebar.container(gap="xsmall"):
        menu()
