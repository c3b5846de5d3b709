"""The anatomy that every lesson's page shares."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.lessons.kit import Estimate, Lesson, Outcome, Settings, links, number
from mcmc_lab.lessons.kit.estimates import rhat_text, to_its_error
from mcmc_lab.lessons.syllabus import SYLLABUS, load
from mcmc_lab.report.draws import draws_csv
from mcmc_lab.widgets import display, frame
from mcmc_lab.widgets.controls import current_scenario, draw_control, draw_sidebar
from mcmc_lab.widgets.exercises import draw_exercises
from mcmc_lab.widgets.menu import menu
from mcmc_lab.widgets.player import show_player
from mcmc_lab.widgets.state import settle, visitor
from mcmc_lab.widgets.tour import draw_tour
from mcmc_lab.widgets.turns import Turns

Detail = TypeVar("Detail")

_TURNS = Turns(patience=0.5)


class LessonPage(Generic[Detail]):
    """Make one, `play` it, add sections, then `finish`."""

    def __init__(self, lesson: Lesson[Detail], introduction: str) -> None:
        self.lesson = lesson
        self.outcome: Outcome[Detail] | None = None
        self._sections: set[str] = set()
        visits = visitor().visit
        visitor().view = "explore"
        self.settings, notices = settle(lesson)
        self._just_arrived = visitor().visit != visits
        title, presenting = SYLLABUS[lesson.route].title, visitor().presenting
        frame.set_up(title, presenting=presenting)
        with st.sidebar:
            with st.popover("All lessons", width="stretch"), st.container(gap="xsmall"):
                menu()
            self.sidebar = draw_sidebar(lesson, self.settings)
            st.session_state["presenting"] = presenting
            st.toggle("Presenter mode", key="presenting", on_change=_toggle_presenting)
        with st.container(gap="xsmall"):
            st.title(title, anchor=False)
            draw_tour()
            if not presenting:
                st.markdown(introduction)
            for notice in notices:
                st.warning(display.plain(notice))
        # Whatever a page draws here leaves the player in its place, so the browser need not rebuild it.
        self.above = st.container()

    def notice(self, text: str) -> None:
        """Says, on arrival only, what became of a value that the link or an earlier page left."""
        if self._just_arrived:
            self.above.warning(display.plain(text))

    def is_presenting(self, section: str) -> bool:
        return visitor().presenting and section in visitor().open_sections.get(self.lesson.route, [])

    def control(self, *keys: str) -> None:
        """Draw controls whose place is "page", side by side."""
        for column, key in zip(st.columns(len(keys)), keys, strict=True):
            with column:
                draw_control(self.lesson.by_key[key], self.settings)

    def play(self) -> Outcome[Detail] | None:
        """The player, the estimates and the verdict; or what is wrong with the input."""
        me = visitor()
        with self.above:
            if (scenario := current_scenario(self.lesson, self.settings)) and not (me.presenting or me.tour):
                st.markdown(f"**{scenario.label}.** {scenario.note}")
            try:
                self.outcome = outcome = _outcome(self.lesson, self.settings)
            except InputError as error:
                st.error(display.plain(str(error)))
                return None
        if (me.step or 0) > outcome.scene.last:
            self.notice("The link's “Paused step” (step) is past the end of the run, so the run rests there.")
        view: dict[str, Any] = {"visit": me.visit, "step": me.step, "presenting": me.presenting}
        reveal = me.goto and self._section_key(me.goto)
        show_player(outcome.encoded_scene, key=self.lesson.route, linked=True, reveal=reveal, **view)
        with st.container(key="estimates"):
            _draw_estimates(outcome.estimates)
            trusted, verdict = outcome.verdict
            (st.success if trusted else st.warning)(display.plain(verdict))
            if outcome.remarks:
                st.markdown(display.plain(" ".join(outcome.remarks)))
        return outcome

    def section(self, name: str, title: str) -> Callable[[Callable[[Outcome[Detail]], None]], None]:
        """Decorates a function of the outcome, which runs only while its section is open."""

        def needs_run(draw: Callable[[Outcome[Detail]], None]) -> None:
            @self.standalone_section(name, title)
            def _() -> None:
                if self.outcome:
                    draw(self.outcome)
                else:
                    st.markdown("This section needs a run. See the message above.")

        return needs_run

    def standalone_section(self, name: str, title: str) -> Callable[[Callable[[], None]], None]:
        """A section that needs no run. Links carry `name`, so it never changes once released."""
        opened = visitor().open_sections.setdefault(self.lesson.route, [])
        key = self._section_key(name)
        self._sections.add(name)

        def toggle() -> None:
            opened[:] = [other for other in opened if other != name] + [name] * st.session_state[key]

        def show(draw: Callable[[], None]) -> None:
            if visitor().presenting and name not in opened:
                return
            st.session_state[key] = name in opened
            with st.expander(title, key=key, on_change=toggle):
                if name in opened:
                    try:
                        draw()
                    except InputError as error:
                        st.error(display.plain(str(error)))

        return show

    def link_to(self, route: str, label: str, values: Settings) -> None:
        """A link that opens another lesson with `values` over its defaults."""
        query = links.write_changes(load(route), values) | ({"present": "1"} if visitor().presenting else {})
        st.page_link(frame.page_file(route), label=f"**{label} →**", query_params=query)

    def finish(self, *, maths: str, source: Sequence[Any], reading: Sequence[str]) -> None:
        """The closing sections. `source` are the functions or classes that the lesson runs."""
        self.standalone_section("maths", "The maths")(lambda: _markdown(maths))
        self.standalone_section("code", "The code that runs")(lambda: display.source(*source))
        self.standalone_section("exercises", "Exercises")(
            lambda: draw_exercises(self.lesson, self.settings, self.outcome)
        )
        self.section("downloads", "Downloads")(self._draw_downloads)
        self.standalone_section("reading", "Further reading")(
            lambda: _markdown("\n".join(f"- {work}" for work in reading))
        )
        self._drop_unknown_sections()
        if not visitor().presenting:
            self._draw_neighbours()

    def _drop_unknown_sections(self) -> None:
        me = visitor()
        opened = me.open_sections[self.lesson.route]
        if unknown := {*opened, me.goto} - {*self._sections, ""}:
            self.notice(f"This lesson has no section called {', '.join(sorted(unknown))}.")
            opened[:] = [name for name in opened if name not in unknown]

    def _section_key(self, name: str) -> str:
        return f"section-{self.lesson.route}-{name}"

    def _draw_neighbours(self) -> None:
        routes = list(SYLLABUS)
        place = routes.index(self.lesson.route)
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            for other, label in ((place - 1, "← {}"), (place + 1, "Next: {} →")):
                if 0 <= other < len(routes):
                    route = routes[other]
                    st.page_link(frame.page_file(route), label=label.format(SYLLABUS[route].title))

    def _draw_downloads(self, outcome: Outcome[Detail]) -> None:
        st.download_button(
            "Download the draws (CSV)",
            lambda: draws_csv(outcome.draws, outcome.names),
            file_name=f"{self.lesson.route}-draws.csv",
            mime="text/csv",
            on_click="ignore",
        )
        st.markdown("To save a picture as it stands, use the button in its top right corner.")


def _markdown(text: str) -> None:
    st.markdown(text)


def _toggle_presenting() -> None:
    visitor().presenting = not visitor().presenting


def _outcome(lesson: Lesson[Detail], settings: Settings) -> Outcome[Detail]:
    me, key = visitor(), (lesson.route, tuple(settings.items()))
    if not me.last_run or me.last_run[0] != key:
        with st.spinner("Sampling…", show_time=True):  # it appears after half a second
            private = lesson.holds_private_data(settings)
            me.last_run = key, _run(lesson, settings) if private else _shared_run(*key)
    return me.last_run[1]


def _run(lesson: Lesson[Detail], settings: Settings) -> Outcome[Detail]:
    with _TURNS.take():
        outcome = lesson.run(settings)
        _ = outcome.encoded_scene  # part of the same turn
        return outcome


@st.cache_resource(max_entries=24, show_spinner=False)
def _shared_run(route: str, settings: tuple[tuple[str, Any], ...]) -> Outcome[Any]:
    return _run(load(route), dict(settings))


def _draw_estimates(estimates: Sequence[Estimate]) -> None:
    if not estimates:
        return
    header = ["From the whole run", "Estimate", "Monte Carlo error", "Exact"]
    rows = [
        [e.name, to_its_error(e.value, e.mcse), f"± {number(e.mcse, 2)}", to_its_error(e.exact, e.mcse)]
        for e in estimates
    ]
    terms = "The Monte Carlo error is how far such an estimate typically moves from run to run."
    if any(e.ess is not None for e in estimates):
        header.append("ESS")
        for row, e in zip(rows, estimates, strict=True):
            row.append(number(e.ess, 2))
        terms += " ESS, the effective sample size, is how many independent draws the run is worth."
    if any(e.rhat is not None for e in estimates):
        header.append("R-hat")
        for row, e in zip(rows, estimates, strict=True):
            row.append(rhat_text(e.rhat))
        terms += " R-hat compares parts of the run, and is near 1 when they agree."
    display.table(header, rows, label="Estimates")
    if not visitor().presenting:
        st.caption(terms)
