"""The one player of every lesson. It gets a whole run once, and then plays it without the server."""

import json
import zlib
from pathlib import Path

import streamlit as st

_SCRIPTS = ("wire", "words", "axes", "marks", "panel", "clock", "address", "player")


def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


_SOURCES = {
    "html": _read("player.html"),
    "css": _read("player.css"),
    "js": "\n".join(_read(f"{name}.js") for name in _SCRIPTS),
}


def show_player(
    scene: bytes,
    *,
    key: str,
    linked: bool = False,
    visit: int = 0,
    step: int | None = None,
    reveal: str = "",
    presenting: bool = False,
) -> None:
    """Play an encoded scene. A `linked` player keeps its step in the address, and `key` is its route.

    The player moves to `step`, or to the end, whenever `visit` changes. The page then scrolls to the
    element whose key is `reveal`.
    """
    options = {"key": key, "linked": linked, "visit": visit, "step": step, "presenting": presenting}
    # Bytes survive only as the whole of `data`, so the options travel as their first line.
    data = json.dumps({**options, "reveal": reveal, "run": zlib.crc32(scene)}).encode() + b"\n" + scene
    # The registry belongs to the runtime, of which a process can see several.
    component = st.components.v2.component(
        "player", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"]
    )
    component(key=f"player-{key}", data=data)
