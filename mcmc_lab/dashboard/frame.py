"""What every page starts with: its set-up, its style and the menu."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from mcmc_lab.dashboard import components
from mcmc_lab.dashboard.menu import menu
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.dashboard.tour import draw_tour
from mcmc_lab.lessons import PAGES


def _style(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


_PAGE_STYLE, _PRESENTER_STYLE = _style("page.css"), _style("presenter.css")


def set_up(title: str, *, presenting: bool = False, on_room: Callable[[str], None] | None = None) -> None:
    me = visitor()
    me.figures, me.page = 0, title
    st.set_page_config(
        page_title=title if title == "MCMC Lab" else f"{title} · MCMC Lab",
        page_icon=Path(__file__).with_name("icon.svg"),
        layout="wide",
        initial_sidebar_state="collapsed" if presenting else "auto",
    )
    st.html(f"<style>{_PAGE_STYLE}{_PRESENTER_STYLE * presenting}</style>")
    story = me.route if me.view != "explore" else ""  # Explore writes its own address
    place = {"story": story, "visit": me.visit, "manner": me.manner}
    data = {**place, "routes": list(PAGES), "room": me.room, "wantsRoom": on_room is not None}
    components.show("page", key="unseen-page", data=data, room=on_room)


def plain_page(title: str, *, on_room: Callable[[str], None] | None = None) -> None:
    """Start a page that is not a lesson. `on_room` is told the room's address, if the browser kept one."""
    me = visitor()
    me.route, me.tour = "", st.query_params.get("tour", "")
    presenting = st.query_params.get("present") == "1"
    me.solutions = {"0": False, "1": True}.get(st.query_params.get("solutions", ""), me.solutions)
    if me.tour:
        me.presenting = presenting
    set_up(title, presenting=presenting, on_room=on_room)
    with st.sidebar:
        menu()
    draw_tour()
