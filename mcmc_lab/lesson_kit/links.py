"""A lesson's state as a query string, and back. docs/links.md describes the format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit.controls import Choice, Control, Number, Settings, Text, Toggle
from mcmc_lab.lesson_kit.lesson import Lesson

VERSION = "1"

# How a lesson is looked at, as against what it runs.
VIEW: dict[str, Control] = {
    control.key: control
    for control in (
        Text("open", "Open sections", "", 300),
        Text("goto", "Section to scroll to", "", 40),
        Text("tour", "Workshop step", "", 40),
        Toggle("present", "Presenter mode", False),
        Number("step", "Paused step", 0, 0, 10**9),
        Choice("view", "View", "", {"story": "Story", "explore": "Explore"}),
        Number("beat", "Beat of the story", 1, 1, 100),
        Text("drag", "Dragged value", "", 60),
        Toggle("solutions", "Worked solutions", True),
    )
}
MARKERS = ("v", "full", "end")


@dataclass
class Link:
    values: dict[str, Any] = field(default_factory=dict)
    view: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def write_view(view: Settings) -> dict[str, str]:
    return {key: VIEW[key].format(value) for key, value in view.items() if value != VIEW[key].default}


def chosen_view(lesson: Lesson[Any], query: Mapping[str, str]) -> str:
    """The view that a link asks for, or "" if it leaves that to the visitor."""
    if query.get("view") in ("story", "explore"):
        return query["view"]
    if query.keys() & {"v", "open", "goto", "step", *lesson.by_key}:
        return "explore"
    return "story" if "beat" in query else ""


def write_changes(lesson: Lesson[Any], values: Settings) -> dict[str, str]:
    """A short link from one page to another: `values` over the defaults."""
    return {"v": VERSION} | {key: linkable(lesson)[key].format(value) for key, value in values.items()}


def read(lesson: Lesson[Any], query: Mapping[str, str]) -> Link:
    """What can be read of `query`. Anything else keeps its default, and gets a notice."""
    link, texts, controls = Link(), dict(query), linkable(lesson)
    if texts.get("v", VERSION) != VERSION:
        link.notices.append(f"This link is not in format {VERSION}, so parts of it may be misread.")
    if "full" in texts and "end" not in texts:
        last, _ = texts.popitem()  # the cut may have gone through this value
        # "formula_start" cut to "formula" blanks that earlier key.
        stems = {key[:length] for key in controls for length in range(len(key))}
        texts = {key: text for key, text in texts.items() if text or key not in stems}
        lost = [control.label for key, control in controls.items() if key not in texts]
        lost += [VIEW[last].label] if last in VIEW else []
        reset = f" Back at the default: {', '.join(lost)}." if lost else ""
        link.notices.append(f"This link was cut short.{reset}")
    for key, text in texts.items():
        if key == "view" and text in ("story", "explore"):  # a lesson's control may have this key too
            link.view[key] = text
        elif control := controls.get(key) or VIEW.get(key):
            kept = link.values if key in controls else link.view
            try:
                kept[key] = control.parse(text)
            except InputError as error:
                if key in controls:  # or a value shared with another lesson would stand in
                    kept[key] = control.default
                notice = f"The link's “{control.label}” ({key}) could not be used, so it has its default"
                link.notices.append(f"{notice}: {str(error).rstrip('.')}.")
    # Mail and chat programs add tracking keys of their own.
    strays = [k for k in texts if k not in {*controls, *VIEW, *MARKERS} and not re.match(r"utm_|embed", k)]
    if strays:
        names = ", ".join(key[:30] for key in strays[:5])
        link.notices.append(f"This lesson has no setting called {names}, so the link's value was left out.")
    return link


def linkable(lesson: Lesson[Any]) -> dict[str, Control]:
    return {key: control for key, control in lesson.by_key.items() if not control.private}
