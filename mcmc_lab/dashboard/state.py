"""What a visitor has set, kept across pages and mirrored in the address."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.lesson_kit import Lesson, Outcome, Settings, links
from mcmc_lab.lesson_kit.migration import migrate

# The browser may still send an address that was replaced this recently. It is an echo, not a link.
_ECHO_SECONDS = 3.0

Query = dict[str, str]


@dataclass
class Visitor:
    values: dict[str, dict[str, Any]] = field(default_factory=dict)  # by route
    shared: dict[str, Any] = field(default_factory=dict)
    edits: list[Callable[[Settings], Settings]] = field(default_factory=list)  # since the last rerun
    open_sections: dict[str, list[str]] = field(default_factory=dict)  # by route
    view: str = ""  # "story" or "explore", once a link or the visitor has chosen
    reads_stories: bool = False
    tour: str = ""
    presenting: bool = False
    solutions: bool = True
    checking: str = ""  # the task whose check was asked for
    room: str | None = None  # the address that the room opens, once it is known
    unsaved: dict[str, bool] = field(default_factory=dict)  # by page
    page: str = ""  # its title
    route: str = ""
    visit: int = 0  # counts the links and scenarios opened
    step: int | None = None
    beat: int | None = None
    goto: str = ""
    autoplay: bool = False
    address: Query = field(default_factory=dict)
    held: Query = field(default_factory=dict)  # what Streamlit's front end takes the address to be
    replaced: list[tuple[float, Query]] = field(default_factory=list)
    figures: int = 0  # drawn so far in this rerun
    last_run: tuple[Any, Outcome[Any]] | None = None

    @property
    def onward_query(self) -> Query:
        """What a link to another page carries along."""
        return {"present": "1"} if self.presenting else {}

    def arrive(self, step: int | None = None, goto: str = "", beat: int | None = None) -> None:
        """Send the player to `step`, or to the end, and scroll to `goto`: a section, or "player"."""
        self.visit, self.step, self.goto, self.beat = self.visit + 1, step, goto, beat
        self.autoplay = False


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    found: Visitor = st.session_state["visitor"]
    return found


def change(**values: Any) -> None:
    """Set controls of the current lesson. Call it from a widget's callback."""
    edit(lambda settings: values)


def edit(changes: Callable[[Settings], Settings]) -> None:
    """The same, for changes that depend on the settings as the edits before them have left them."""
    visitor().edits.append(changes)


def settle(lesson: Lesson[Any]) -> tuple[Settings, list[str]]:
    """The settings for this rerun, and notices about the link that brought them, if one did."""
    me, notices = visitor(), []
    shared = {key: me.shared[key] for key, c in lesson.by_key.items() if c.shared and key in me.shared}
    settings = lesson.settings(me.values.get(lesson.route)) | shared
    query = st.query_params.to_dict()
    arrived = me.route != lesson.route
    if arrived:
        me.edits, me.address, me.held, me.replaced, me.tour = [], {}, {}, [], ""
        me.arrive()
    if query and not _is_echo(me, query):
        current = migrate(lesson.route, query)
        if current.route != lesson.route:
            st.switch_page(page_file(current.route), query_params=current.query)
        link, view = links.read(lesson, current.query), links.chosen_view(lesson, current.query)
        notices, arrived = [*current.notices, *link.notices], True
        _follow(me, lesson, link.view, view)
        if view == "explore":
            private = {key: settings[key] for key in settings.keys() - links.linkable(lesson)}
            settings = lesson.settings(private | shared | link.values)
    for changes in me.edits:
        with suppress(InputError):  # an edit of input that is already faulty; the run reports that
            settings |= changes(settings)
    me.route, me.edits, me.values[lesson.route] = lesson.route, [], settings
    me.shared |= {key: settings[key] for key, control in lesson.by_key.items() if control.shared}
    _mirror(me, _address(me, lesson, settings), _without_place(query), arrived=arrived)
    return settings, notices


def _follow(me: Visitor, lesson: Lesson[Any], shown: Settings, view: str) -> None:
    me.view = view or me.view
    me.open_sections[lesson.route] = shown.get("open", "").split()
    me.tour, me.presenting = shown.get("tour", ""), shown.get("present", False)
    me.solutions = shown.get("solutions", me.solutions)
    me.arrive(shown.get("step"), shown.get("goto", ""), shown.get("beat"))


def _is_echo(me: Visitor, query: Query) -> bool:
    me.replaced = [(at, old) for at, old in me.replaced if time.monotonic() - at < _ECHO_SECONDS]
    return bool(me.address) and _without_place(query) in [
        me.address,
        me.held,
        *(old for _, old in me.replaced),
    ]


def _without_place(query: Query) -> Query:
    return {
        key: text for key, text in query.items() if key not in ("step", "beat", "drag")
    }  # the browser writes those


def _address(me: Visitor, lesson: Lesson[Any], settings: Settings) -> Query:
    shown = {"tour": me.tour, "present": me.presenting, "solutions": me.solutions}
    if me.view != "explore":
        return links.write_story(shown)
    return links.write(lesson, settings, {"open": " ".join(me.open_sections.get(lesson.route, [])), **shown})


def _mirror(me: Visitor, address: Query, query: Query, *, arrived: bool) -> None:
    """On arrival components/page.js writes the address, as Streamlit would add a step to the history."""
    if arrived:
        me.held = query
    elif address != me.address or query not in (me.held, address):
        me.replaced += [(time.monotonic(), old) for old in (me.address, me.held)]
        me.held = address
        st.query_params.from_dict(address)
    me.address = address
