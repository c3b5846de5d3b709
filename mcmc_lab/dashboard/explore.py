"""Explore: the whole laboratory, with every control, the estimates and the folded sections."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.blocks import BlockDrawer, SlotFiller
from mcmc_lab.dashboard.controls import current_scenario, draw_run_controls, draw_scenarios_and_controls
from mcmc_lab.dashboard.downloads import download
from mcmc_lab.dashboard.exercises import draw_exercises
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.dashboard.own_target import draw_own_target
from mcmc_lab.dashboard.player import show_player
from mcmc_lab.dashboard.runs import outcome_of
from mcmc_lab.dashboard.state import edit, visitor
from mcmc_lab.lesson_kit import Lesson, Outcome, Section, Settings
from mcmc_lab.lesson_kit.closing import CLOSING_NAMES, code_blocks, result_blocks
from mcmc_lab.lessons import SYLLABUS
from mcmc_lab.standalone.files import run_page
from mcmc_lab.tools.draws.export import draws_csv


class Explore:
    def __init__(
        self, lesson: Lesson[Any], settings: Settings, slots: Mapping[str, SlotFiller], *, just_arrived: bool
    ) -> None:
        self._lesson, self._settings = lesson, settings
        self._blocks = BlockDrawer(lesson, settings, slots, just_arrived)
        self._opened = visitor().open_sections.setdefault(lesson.route, [])
        self.notices = self._find_sections()

    def _find_sections(self) -> list[str]:
        """Drops and names the sections of a link that the lesson does not have."""
        me, wanted = visitor(), list(self._opened)
        known = {*(section.name for section in self._lesson.sections), *CLOSING_NAMES, "player", ""}
        unknown = sorted({*wanted, me.goto} - known)
        self._opened[:] = dict.fromkeys(name for name in wanted if name in known)
        me.goto = me.goto if me.goto in known else ""
        return [f"This lesson has no section called {', '.join(unknown)}."] if unknown else []

    def draw_sidebar(self) -> None:
        draw_scenarios_and_controls(self._lesson, self._settings)
        with st.container():
            self._blocks.draw(lambda: self._lesson.sidebar(self._settings))
        draw_run_controls(self._lesson, self._settings)

    def draw(self) -> None:
        lesson, settings, me = self._lesson, self._settings, visitor()
        # Whatever is drawn here leaves the player in its place, so the browser need not rebuild it.
        with st.container():
            draw_own_target(settings)
            self._blocks.draw(lambda: lesson.above(settings))
            if (scenario := current_scenario(lesson, settings)) and not (me.presenting or me.tour):
                st.markdown(f"**{scenario.label}.** {scenario.note}")
            outcome = self._run()
        if outcome:
            self._play(outcome)
        for section in lesson.sections:
            self._section(section.name, section.title, partial(self._draw_section, section, outcome))
        self._section("maths", "The maths", lambda: self._blocks.draw(lambda: [lesson.maths]))
        self._section(
            "code", "The code that runs", lambda: self._blocks.draw(lambda: code_blocks(lesson, settings))
        )
        self._section("exercises", "Exercises", lambda: draw_exercises(lesson, settings, outcome))
        self._section("downloads", "Downloads", lambda: self._draw_downloads(outcome))
        works = "\n".join(f"- {work}" for work in lesson.reading)
        self._section("reading", "Further reading", lambda: self._blocks.draw(lambda: [works]))
        if not me.presenting:
            self._draw_neighbours()

    def _run(self) -> Outcome[Any] | None:
        try:
            outcome = outcome_of(self._lesson, self._settings)
        except InputError as error:
            st.error(display.plain(str(error)))
            return None
        if self._blocks.just_arrived and (visitor().step or 0) > outcome.scene.last:
            st.warning("The link's “Paused step” (step) is past the end of the run, so the run rests there.")
        return outcome

    def _play(self, outcome: Outcome[Any]) -> None:
        me, lesson = visitor(), self._lesson
        reveal = me.goto and (f"player-{lesson.route}" if me.goto == "player" else self._key(me.goto))
        show_player(
            outcome.encoded_scene,
            key=lesson.route,
            on={
                "drag": lambda drag: edit(
                    lambda settings: lesson.dragged(settings, drag["name"], drag["value"])
                )
            },
            linked=True,
            reveal=reveal,
            visit=me.visit,
            step=me.step,
            autoplay=me.autoplay,
            presenting=me.presenting,
        )
        with st.container(key="estimates"):
            self._blocks.draw(lambda: result_blocks(outcome, explained=not me.presenting))
        with st.container():
            self._blocks.draw(lambda: lesson.below(outcome, self._settings))

    def _section(self, name: str, title: str, draw: Callable[[], None]) -> None:
        opened, key = self._opened, self._key(name)
        if visitor().presenting and name not in opened:
            return

        def toggle() -> None:
            opened[:] = [other for other in opened if other != name] + [name] * st.session_state[key]

        st.session_state[key] = name in opened
        with st.expander(title, key=key, on_change=toggle):
            if name in opened:
                draw()

    def _draw_section(self, section: Section, outcome: Outcome[Any] | None) -> None:
        if outcome or not section.needs_run:
            self._blocks.draw(lambda: section.blocks(outcome, self._settings))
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
                lambda: run_page(SYLLABUS[route].title, outcome),
                kind="page",
            )
            download("Download an animation (GIF)", route, kind="animation")
            download("Download a picture (PNG)", route, kind="picture")
        st.caption(
            "The page is one file that needs no server, for a course page or an iframe. The page and "
            "the picture keep the step at which you paused. The animation loops, for slides. It takes a few "
            "seconds to draw, and this page waits meanwhile."
        )

    def _key(self, name: str) -> str:
        return f"section-{self._lesson.route}-{name}"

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


_NO_RUN = "This section needs a run. See the message above."
