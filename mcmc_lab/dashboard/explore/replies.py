"""The answer to one request of requests.js: all the settings, a serial number, and any edit."""

import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl

from mcmc_core.base import InputError
from mcmc_lab.dashboard.explore.around import blocks_around
from mcmc_lab.dashboard.explore.runs import outcome_of
from mcmc_lab.dashboard.state import visitor
from mcmc_lab.lesson_kit import Lesson, Outcome, Scale, Settings, links
from mcmc_lab.lesson_kit.blocks import Controls, LinkTo, Message, Note
from mcmc_lab.lesson_kit.closing import CLOSING_NAMES, result_blocks
from mcmc_lab.lesson_kit.migration import migrate
from mcmc_lab.lesson_kit.states.grid import Cells
from mcmc_lab.standalone.markup import plain_blocks

Json = dict[str, Any]

_PAST_THE_END = "The link's “Paused step” (step) is past the end of the run, so the run rests there."
_COMPARABLE = str | Note | Message | Controls | LinkTo


def answer_request(lesson: Lesson[Any]) -> None:
    """Leaves the reply in the visitor's state, once for each request."""
    stay = visitor().exploring
    if not (request := stay.request) or request["serial"] == stay.serial:
        return
    header = {"serial": request["serial"]}
    try:
        stay.reply = header, _answer(lesson, request, header)
    except Exception:  # even a bug must be answered, or the browser would never ask again
        stay.reply = header | {"fault": "These settings could not be run."}, b""
        raise
    stay.serial = request["serial"]


def _answer(lesson: Lesson[Any], request: Json, header: Json) -> bytes:
    """Fills in the header, which `Reply` in requests.js describes, and gives the scene."""
    me, edit = visitor(), request.get("edit") or {}
    settings, faults = _read(lesson, request["values"])
    me.open_sections.setdefault(lesson.route, request.get("open", "").split())  # if the session was lost
    if "link" in edit:
        changes, header["arrival"] = _open_link(lesson, settings, edit["link"])
        faults = []
    else:
        changes = _edit(lesson, settings, edit)
    me.exploring.settings = settings = {**settings, **changes}
    header |= {"changes": lesson.as_texts(changes), **_state_of_controls(lesson, settings), "follow": True}
    try:
        if faults:
            raise InputError(faults[0])
        if request.get("short") and (start := _short_run(lesson, settings)):
            header |= {"short": True, "run": zlib.crc32(start.encoded_scene)}
            return start.encoded_scene
        outcome = outcome_of(lesson, settings)
    except InputError as error:
        header["fault"] = str(error)
        return b""
    if (arrival := header.get("arrival")) and (arrival["step"] or 0) > outcome.scene.last:
        arrival["notices"].append(_PAST_THE_END)
    header |= {
        "run": zlib.crc32(outcome.encoded_scene),
        "results": plain_blocks(result_blocks(outcome, explained=not me.presenting)),
        "follow": me.exploring.has_new_sections or _page_is_behind(lesson, settings, outcome),
    }
    return outcome.encoded_scene


def _read(lesson: Lesson[Any], texts: Mapping[str, str]) -> tuple[Settings, list[str]]:
    settings, faults = lesson.settings(), []
    for key, control in lesson.by_key.items():
        try:
            settings[key] = control.read_typed(texts[key])
        except InputError as error:
            faults.append(f"“{control.label}” cannot be used: {error}.")
    return settings, faults


def _edit(lesson: Lesson[Any], settings: Settings, edit: Json) -> Settings:
    """The changes that only Python can work out."""
    with suppress(InputError):  # an edit of input that is already faulty; the run reports that
        match edit:
            case {"handle": name, "value": value}:
                return lesson.dragged(settings, name, value)
            case {"button": label} if label in visitor().exploring.buttons:
                return visitor().exploring.buttons[label](settings)
            case {"cells": key, "remove": row} if isinstance(cells := lesson.by_key[key], Cells):
                return cells.add(settings) if row is None else cells.remove(settings, row)
    return {}


def _open_link(lesson: Lesson[Any], kept: Settings, search: str) -> tuple[Settings, Json]:
    """The settings that an address asks for, and how to arrive. `kept` are those the browser remembers."""
    address = migrate(lesson.route, dict(parse_qsl(search.removeprefix("?"), keep_blank_values=True)))
    link, settings, opened = links.read(lesson, address.query), kept, visitor().open_sections
    if links.chosen_view(lesson, address.query) == "explore":
        start = lesson.settings() if link.values or "v" in address.query else lesson.opening
        settings = {**kept, **lesson.afresh(lesson.changes(start)), **link.values}
        opened[lesson.route] = link.view.get("open", "").split()
    else:
        link.view.clear()  # a story's step is no step of this run
    wanted, goto = opened.setdefault(lesson.route, []), link.view.get("goto", "")
    known = {*(section.name for section in lesson.sections), *CLOSING_NAMES}
    above, _ = blocks_around(lesson, settings, None)
    notices = [*address.notices, *link.notices]
    notices += [block.text for block in above if isinstance(block, Message) and block.tone == "notice"]
    if unknown := sorted({*wanted, goto} - known - {"player", ""}):
        notices.append(f"This lesson has no section called {', '.join(unknown)}.")
    wanted[:] = dict.fromkeys(name for name in wanted if name in known)
    visitor().exploring.has_new_sections = True
    return settings, {"step": link.view.get("step"), "goto": goto, "open": list(wanted), "notices": notices}


def _state_of_controls(lesson: Lesson[Any], settings: Settings) -> Json:
    shown, scenario = [c for c in lesson.by_key.values() if c.when(settings)], lesson.scenario_of(settings)
    return {
        "shown": [control.key for control in shown],
        "units": {control.key: control.unit(settings) for control in shown if isinstance(control, Scale)},
        "scenario": scenario and scenario.id,
    }


def _short_run(lesson: Lesson[Any], settings: Settings) -> Outcome[Any] | None:
    with suppress(InputError):  # it may be shorter than its burn-in
        if changes := lesson.shortened(settings):
            return outcome_of(lesson, {**settings, **changes})
    return None


def _page_is_behind(lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any]) -> bool:
    """Whether what Streamlit draws around the player would change. If not, a rerun is spared."""
    drawn = visitor().exploring.around
    if visitor().open_sections.get(lesson.route) or not all(isinstance(b, _COMPARABLE) for b in drawn):
        return True
    above, below = blocks_around(lesson, settings, outcome)
    return drawn != [*above, *below]
