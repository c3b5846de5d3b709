"""What the server knows of a visitor. Explore's settings are not among it: the browser holds those."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from mcmc_lab.dashboard.menu import page_file
from mcmc_lab.lesson_kit import Lesson, Outcome, Settings, links
from mcmc_lab.lesson_kit.blocks import Block
from mcmc_lab.lesson_kit.migration import migrate


@dataclass
class Exploring:
    """One stay in a lesson's Explore."""

    request: dict[str, Any] | None = None  # the browser's newest; see explore/requests.js
    serial: int = 0  # of the last request that was answered
    settings: Settings | None = None  # of that request
    reply: tuple[dict[str, Any], bytes] = field(default_factory=lambda: ({}, b""))  # its header and scene
    last_run: tuple[Any, Outcome[Any]] | None = None
    around: list[Block] = field(default_factory=list)  # as last drawn above and below the player
    buttons: dict[str, Callable[[Settings], Settings]] = field(default_factory=dict)  # by label
    has_new_sections: bool = True  # whether a link has just said which are open
    checking: str = ""  # the task whose check was asked for


@dataclass
class Visitor:
    exploring: Exploring = field(default_factory=Exploring)
    open_sections: dict[str, list[str]] = field(default_factory=dict)  # by route
    view: str = ""  # "story" or "explore", once a link or the visitor has chosen
    reads_stories: bool = False
    tour: str = ""
    presenting: bool = False
    solutions: bool = True
    room: str | None = None  # the address that the room opens, once it is known
    unsaved: dict[str, bool] = field(default_factory=dict)  # by page
    page: str = ""  # its title
    route: str = ""
    visit: int = 0  # counts the links opened, and the changes of view
    query: dict[str, str] = field(default_factory=dict)  # as Streamlit last gave it
    has_chosen: bool = False  # whether a click, and so no link, has started this rerun
    figures: int = 0  # drawn so far in this rerun

    @property
    def onward_query(self) -> dict[str, str]:
        """What a link to another page carries along."""
        return {"present": "1"} if self.presenting else {}

    @property
    def manner(self) -> dict[str, str]:
        """The keys of the address that a story and Explore have in common."""
        return links.write_view({"tour": self.tour, "present": self.presenting, "solutions": self.solutions})


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        st.session_state["visitor"] = Visitor()
    found: Visitor = st.session_state["visitor"]
    return found


def choose(**manner: Any) -> None:
    """A callback that sets the visitor's `view` or `presenting`."""
    me = visitor()
    vars(me).update(manner, has_chosen=True, visit=me.visit + 1)
    st.rerun()  # Streamlit may have sent the click together with a request that reruns only a fragment


def follow_address(lesson: Lesson[Any]) -> list[str]:
    """Takes the view and the manner from a new address, and gives any notices about it."""
    me, query, notices = visitor(), st.query_params.to_dict(), []
    if me.route != lesson.route:
        me.exploring, me.tour, me.query, me.visit = Exploring(), "", {}, me.visit + 1
    if query and query != me.query and not me.has_chosen:
        current = migrate(lesson.route, query)
        if current.route != lesson.route:
            st.switch_page(page_file(current.route), query_params=current.query)
        link = links.read(lesson, current.query)
        me.view = links.chosen_view(lesson, current.query) or me.view
        me.tour, me.presenting = link.view.get("tour", ""), link.view.get("present", False)
        me.solutions, me.visit = link.view.get("solutions", me.solutions), me.visit + 1
        notices = link.notices
    me.route, me.query, me.has_chosen = lesson.route, query, False
    if me.view != "explore":
        me.exploring = Exploring()
    return notices
