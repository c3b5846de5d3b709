"""Downloads of what is on the screen.

Streamlit's own download button serves the file of the rerun before. So a value that is typed, with a click
straight after it, would be left out. These buttons make their file in the rerun that the click starts.
"""

import secrets
from collections.abc import Callable
from typing import Literal

import streamlit as st

from mcmc_lab.dashboard import components


def download(
    label: str,
    name: str,
    make: Callable[[], str | bytes] = bytes,
    *,
    kind: Literal["file", "page", "picture", "animation"] = "file",
) -> None:
    """All kinds but "file" pass through the player, which knows the paused step and adds the extension."""
    if st.button(label, key=f"download-{kind}-{name}"):
        content = make()
        header = {"name": name, "kind": kind, "click": secrets.token_hex(8)}
        body = content.encode() if isinstance(content, str) else content
        components.show("saver", key=f"unseen-saver-{name}", data=components.with_first_line(header, body))
