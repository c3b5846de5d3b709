"""What a visitor has set, kept across pages and mirrored in the address."""

import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mcmc_lab.lessons.kit import Lesson, Outcome, Settings, links

# The browser may still send an address that was replaced this recently. It is an echo, not a link.
_ECHO_SECONDS = 3.0


@dataclass
class Visitor:
    values: dict[str, dict[str, Any]] = field(default_factory=dict)  # by route
    shared: dict[str, Any] = field(default_factory=dict)
    changes: dict[str, Any] = field(default_factory=dict)  # from widgets, since the last rerun
    open_sections: dict[str, list[str]] = field(default_factory=dict)  # by route
    solved: dict[str, set[str]] = field(default_factory=dict)  # by route
    tour: str = ""
    presenting: bool = False
    route: str = ""
    visit: int = 0  # counts the links and scenarios opened
    step: int | None = None
    goto: str = ""
    address: dict[str, str] = field(default_factory=dict)
    replaced: list[tuple[float, dict[str, str]]] = field(default_factory=list)
    # Streamlit can write the new page's query into the history under the old page's path. By that path
    # and that query, this is the address that Back should restore.
    left: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    figures: int = 0  # drawn so far in this rerun
    last_run: tuple[Any, Outcome[Any]] | None = None

    def arrive(self, step: int | None = None, goto: str = "") -> None:
        """Send the player to `step`, or to the end, and scroll to the section `goto`."""
        self.visit, self.step, self.goto = self.visit + 1, step, goto


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    found: Visitor = st.session_state["visitor"]
    return found


def change(**values: Any) -> None:
    """Set controls of the current lesson. Call it from a widget's callback."""
    visitor().changes.update(values)


def settle(lesson: Lesson[Any]) -> tuple[Settings, list[str]]:
    """The settings for this rerun, and notices about the link that brought them, if one did."""
    me, notices = visitor(), []
    shared = {key: me.shared[key] for key, c in lesson.by_key.items() if c.shared and key in me.shared}
    settings = lesson.settings(me.values.get(lesson.route)) | shared
    shown = st.query_params.to_dict()
    query = me.left.get((lesson.route, repr(shown)), shown)
    old_route, old_address = me.route, me.address
    if old_route != lesson.route:
        me.changes, me.address, me.replaced, me.tour = {}, {}, [], ""
        me.arrive()
    if query and not _is_echo(me, query):
        link = links.read(lesson, query)
        private = {key: settings[key] for key in settings.keys() - links.linkable(lesson)}
        settings, notices = lesson.settings(private | shared | link.values), link.notices
        me.open_sections[lesson.route] = link.view.get("open", "").split()
        me.tour = link.view.get("tour", "")
        me.presenting = link.view.get("present", False)
        me.arrive(link.view.get("step"), link.view.get("goto", ""))
    settings |= me.changes
    me.route, me.changes, me.values[lesson.route] = lesson.route, {}, settings
    me.shared |= {key: settings[key] for key, control in lesson.by_key.items() if control.shared}
    _mirror(me, lesson, settings, shown)
    if old_route != lesson.route:
        me.left[old_route, repr(me.address)] = old_address
    return settings, notices


def _is_echo(me: Visitor, query: dict[str, str]) -> bool:
    me.replaced = [(at, old) for at, old in me.replaced if time.monotonic() - at < _ECHO_SECONDS]
    return _without_step(query) in [me.address, *(old for _, old in me.replaced)] and bool(me.address)


def _without_step(query: dict[str, str]) -> dict[str, str]:
    return {key: text for key, text in query.items() if key != "step"}  # the player writes the step


def _mirror(me: Visitor, lesson: Lesson[Any], settings: Settings, query: dict[str, str]) -> None:
    view = {
        "open": " ".join(me.open_sections.get(lesson.route, [])),
        "tour": me.tour,
        "present": me.presenting,
    }
    address = links.write(lesson, settings, view)
    if address != me.address:
        me.replaced.append((time.monotonic(), me.address))
        me.address = address
    if address != _without_step(query):
        st.query_params.from_dict(address)
