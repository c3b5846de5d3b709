"""Streamlit components. Each is the player's scripts, if it needs any, and a few lines that host them."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from mcmc_lab import player

_NEEDS = {
    "player": (player.PLAYER, ("player",)),
    "story": (player.PLAYER, ("player", "story")),
    "start": (("dom", "memory", "start"), ("start",)),
    "explore": ((*player.PLAYER, "sketch"), ("player",)),
    "port": ((), ()),
    "exercises": (player.EXERCISES, ("exercises",)),
    "page": (("memory", "address"), ()),
    "saver": (("dom", "wire"), ()),
    "table": (("dom",), ()),
    "unsaved": ((), ()),
}
# Where there is more than the one of its name.
_HOST_SCRIPTS = {
    "page": ("decimal_comma.js", "page.js"),
    "story": ("navigate.js", "story.js"),
    "start": ("navigate.js", "start.js"),
    "explore": tuple(
        f"../explore/{name}.js"
        for name in ("settings", "requests", "controls", "cells", "picture", "explore")
    ),
}
_HOST_STYLES = {"table": ("table.css",), "explore": ("../explore/explore.css",)}


def show(name: str, *, key: str, data: Any, **listeners: Any) -> None:
    """Each of `listeners` is called, before the next rerun, with the value that is set under its name."""
    # The registry belongs to the runtime, of which a process can see several.
    component = st.components.v2.component(name, **_sources(name), isolate_styles=name != "port")
    callbacks: dict[str, Any] = {
        f"on_{event}_change": lambda event=event: listeners[event](st.session_state[key][event])
        for event in listeners
    }
    component(key=key, data=data, **callbacks)


def port(key: str, data: Any, on_sent: Callable[[Any], None] | None = None) -> None:
    """A place that Explore fills in the browser. `serve` in explore/explore.js reads `data`."""
    show("port", key=key, data=data, sent=on_sent or (lambda _: None))


@cache
def ports_style() -> str:
    """Ports lie in the page itself, where its tables' style and its decimal commas reach them."""
    return player.style("sketch") + _read("theme.css", *_HOST_STYLES["explore"])


def with_first_line(header: dict[str, Any], body: bytes) -> bytes:
    """Bytes survive only as the whole of a component's data, so its options travel as their first line."""
    return json.dumps(header).encode() + b"\n" + body


@cache
def _sources(name: str) -> dict[str, Any]:
    scripts, styles = _NEEDS[name]
    host = _read(*_HOST_SCRIPTS.get(name, [f"{name}.js"]))
    host_styles = _HOST_STYLES.get(name, ())
    css = player.style(*styles) + _read("theme.css", *host_styles) if styles or host_styles else None
    return {"html": '<div class="host"></div>', "css": css, "js": f"{player.script(*scripts)}\n{host}"}


def _read(*files: str) -> str:
    return "\n".join((Path(__file__).parent / file).read_text(encoding="utf-8") for file in files)
