"""A lesson's page: its story, or Explore."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from mcmc_lab.dashboard import components, display, frame
from mcmc_lab.dashboard.explore import Explore
from mcmc_lab.dashboard.explore.blocks import SlotFiller
from mcmc_lab.dashboard.menu import menu
from mcmc_lab.dashboard.state import choose, follow_address, visitor
from mcmc_lab.dashboard.story import draw_story
from mcmc_lab.dashboard.tour import draw_tour
from mcmc_lab.lesson_kit import Lesson
from mcmc_lab.lessons import SYLLABUS


def show_lesson(lesson: Lesson[Any], *, slots: Mapping[str, SlotFiller] | None = None) -> None:
    """`slots` draw the editors that the lesson's `Slot` blocks name."""
    notices, me = follow_address(lesson), visitor()
    title, exploring = SYLLABUS[lesson.route].title, me.view == "explore"
    frame.set_up(title, presenting=me.presenting)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="title"):
            st.title(title, anchor=False, width="content")
            if exploring:
                st.button(
                    "Story", on_click=lambda: choose(view="story"), help="The lesson, one idea at a time"
                )
        draw_tour()
        if exploring and not me.presenting:
            st.markdown(lesson.introduction)
        for notice in [] if exploring else notices:  # Explore gives its own
            st.warning(display.plain(notice))
    if not exploring:
        draw_story(lesson.route)
    with st.sidebar:
        if exploring:
            _draw_folded_menu(lesson.route)
            components.port(f"sidebar-{lesson.route}", {"role": "sidebar", "route": lesson.route})
        else:
            menu()
        st.session_state["presenting"] = me.presenting
        st.toggle("Presenter mode", key="presenting", on_change=lambda: choose(presenting=not me.presenting))
    if exploring:
        Explore(lesson, slots or {}).draw()


def _draw_folded_menu(route: str) -> None:
    """Its twenty links are drawn only while it is open, as each would slow every change of a control."""
    with (lessons := st.popover("All lessons", width="stretch", key=f"lessons-{route}", on_change=st.rerun)):
        if lessons.open:
            menu()
