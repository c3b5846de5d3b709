"""Explore: the whole laboratory, with every control, the estimates and the folded sections.

The browser holds the settings (settings.js). The inner of two fragments answers each change with
the picture and its estimates. The outer one draws all else, and follows when the hand rests.
"""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.base import InputError
from mcmc_lab.dashboard import components
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.explore.around import blocks_around
from mcmc_lab.dashboard.explore.blocks import BlockDrawer, SlotFiller
from mcmc_lab.dashboard.explore.exercises import draw_exercises
from mcmc_lab.dashboard.explore.form import form_of
from mcmc_lab.dashboard.explore.replies import answer_request
from mcmc_lab.dashboard.explore.runs import outcome_of
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.lesson_kit import Lesson, Outcome, Section, Settings
from mcmc_lab.lesson_kit.closing import code_blocks
from mcmc_lab.lessons import SYLLABUS
from mcmc_lab.standalone.files import run_page
from mcmc_lab.tools.draws.export import draws_csv


class Explore:
    def __init__(self, lesson: Lesson[Any], slots: Mapping[str, SlotFiller]) -> None:
        self._lesson, self._slots, self._form = lesson, slots, form_of(lesson)

    def draw(self) -> None:
        st.html(f"<style>{components.ports_style()}</style>")
        with st.container(key="explore"):
            self._draw_page()
        if not visitor().presenting:
            self._draw_neighbours()

    @st.fragment
    def _draw_page(self) -> None:
        route, me = self._lesson.route, visitor()
        # Whatever is drawn above leaves the player in its place, so the browser need not rebuild it.
        above = st.container(key="above")
        components.show("explore", key=f"player-{route}", data={"form": self._form, "manner": me.manner})
        self._draw_reply()
        below, stay = st.container(key="below"), me.exploring
        try:
            if stay.settings:
                self._draw_blocks(stay.settings, above, below)
        finally:  # clicks wait for this, even if a section has failed
            opened = me.open_sections.get(route, [])
            done = {"serial": stay.serial, "open": opened, "rerun": secrets.token_hex(4)}
            components.port(f"unseen-followed-{route}", {"role": "page", "route": route, **done})

    @st.fragment
    def _draw_reply(self) -> None:
        try:
            answer_request(self._lesson)
        finally:
            route, (header, scene) = self._lesson.route, visitor().exploring.reply
            data = components.with_first_line({"role": "results", "route": route, **header}, scene)
            components.port(f"results-{route}", data, _take_request)

    def _draw_blocks(self, settings: Settings, above: DeltaGenerator, below: DeltaGenerator) -> None:
        lesson, me, outcome = self._lesson, visitor(), None
        self._blocks = BlockDrawer(lesson, settings, self._slots)
        with suppress(InputError):  # the reply reports it
            outcome = outcome_of(lesson, settings)
        over, under = blocks_around(lesson, settings, outcome)
        me.figures, me.exploring.around = 0, [*over, *under]
        with above:
            self._blocks.draw(lambda: over)
        with below:
            with st.container():
                self._blocks.draw(lambda: under)
            self._draw_sections(outcome)

    def _draw_sections(self, outcome: Outcome[Any] | None) -> None:
        lesson, settings, draw = self._lesson, self._blocks.settings, self._blocks.draw
        for section in lesson.sections:
            self._section(section.name, section.title, partial(self._draw_section, section, outcome))
        self._section("maths", "The maths", lambda: draw(lambda: [lesson.maths]))
        self._section("code", "The code that runs", lambda: draw(lambda: code_blocks(lesson, settings)))
        self._section("exercises", "Exercises", lambda: draw_exercises(lesson, settings, outcome))
        self._section("downloads", "Downloads", lambda: self._draw_downloads(outcome))
        works = "\n".join(f"- {work}" for work in lesson.reading)
        self._section("reading", "Further reading", lambda: draw(lambda: [works]))
        visitor().exploring.has_new_sections = False

    def _section(self, name: str, title: str, draw: Callable[[], None]) -> None:
        me, key = visitor(), f"section-{self._lesson.route}-{name}"
        opened = me.open_sections.setdefault(self._lesson.route, [])
        if me.presenting and name not in opened:
            return

        def toggle() -> None:
            opened[:] = [other for other in opened if other != name] + [name] * st.session_state[key]

        if me.exploring.has_new_sections:
            st.session_state[key] = name in opened
        with st.expander(title, key=key, on_change=toggle):
            if name in opened:
                draw()

    def _draw_section(self, section: Section, outcome: Outcome[Any] | None) -> None:
        if outcome or not section.needs_run:
            self._blocks.draw(lambda: section.blocks(outcome, self._blocks.settings))
        else:
            st.markdown(_NO_RUN)

    def _draw_downloads(self, outcome: Outcome[Any] | None) -> None:
        if not outcome:
            st.markdown(_NO_RUN)
            return
        route = self._lesson.route
        with st.container(horizontal=True):
            download(
                "Download the draws (CSV)",
                f"{route}-draws.csv",
                lambda: draws_csv(outcome.draws, outcome.names),
            )
            download(
                "Download a page that plays (HTML)",
                route,
                lambda: run_page(self._lesson, self._blocks.settings, outcome),
                kind="page",
            )
            download("Download an animation (GIF)", route, kind="animation")
            download("Download a picture (PNG)", route, kind="picture")
        st.caption(
            "The page is one file that needs no server, for a course page or an iframe. The page and "
            "the picture keep the step at which you paused. The animation loops, for slides."
        )

    def _draw_neighbours(self) -> None:
        routes = list(SYLLABUS)
        place = routes.index(self._lesson.route)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            for other, label in ((place - 1, "← {}"), (place + 1, "Next: {} →")):
                if 0 <= other < len(routes):
                    # A reader who stepped out of a story goes on to the next story.
                    query = {"view": "story"} if visitor().reads_stories and other > place else None
                    title = SYLLABUS[routes[other]].title
                    st.page_link(page_file(routes[other]), label=label.format(title), query_params=query)


def _take_request(request: dict[str, Any]) -> None:
    visitor().exploring.request = request


_NO_RUN = "This section needs a run. See the message above."
