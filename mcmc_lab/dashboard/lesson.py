"""A lesson's page: its story, or Explore."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from mcmc_lab.dashboard import display, frame
from mcmc_lab.dashboard.blocks import SlotFiller
from mcmc_lab.dashboard.explore import Explore
from mcmc_lab.dashboard.menu import menu
from mcmc_lab.dashboard.state import settle, visitor
from mcmc_lab.dashboard.story import choose_view, draw_story
from mcmc_lab.dashboard.tour import draw_tour
from mcmc_lab.lesson_kit import Lesson
from mcmc_lab.lessons import SYLLABUS


def show_lesson(lesson: Lesson[Any], *, slots: Mapping[str, SlotFiller] | None = None) -> None:
    """`slots` draw the editors that the lesson's `Slot` blocks name."""
    me, visits = visitor(), visitor().visit
    settings, notices = settle(lesson)
    explore = (
        Explore(lesson, settings, slots or {}, just_arrived=me.visit != visits)
        if me.view == "explore"
        else None
    )
    title = SYLLABUS[lesson.route].title
    frame.set_up(title, presenting=me.presenting)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="title"):
            st.title(title, anchor=False, width="content")
            if explore:
                st.button(
                    "Story", on_click=choose_view, args=["story"], help="The lesson, one idea at a time"
                )
        draw_tour()
        if explore and not me.presenting:
            st.markdown(lesson.introduction)
        for notice in [*notices, *(explore.notices if explore else ())]:
            st.warning(display.plain(notice))
    if not explore:
        draw_story(lesson.route)
    with st.sidebar:
        if explore:
            # Drawn only while it is open, which spares every rerun twenty links.
            with (
                lessons := st.popover(
                    "All lessons", width="stretch", key=f"lessons-{lesson.route}", on_change="rerun"
                )
            ):
                if lessons.open:
                    menu()
            explore.draw_sidebar()
        else:
            menu()
        st.session_state["presenting"] = me.presenting
        st.toggle("Presenter mode", key="presenting", on_change=_toggle_presenting)
    if explore:
        explore.draw()


def _toggle_presenting() -> None:
    visitor().presenting = not visitor().presenting
