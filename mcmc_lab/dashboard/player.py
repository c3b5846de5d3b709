"""The player on a page. It gets a whole run once, and then plays it without the server."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

from mcmc_lab.dashboard import components


def show_player(
    encoded: bytes, *, key: str, on: Mapping[str, Callable[[Any], None]] | None = None, **options: Any
) -> None:
    """Play an encoded scene. `options` are those of player/mount.js, and these:

    linked   `key` is the page's route, and the address keeps the step
    reveal   the key of an element to scroll to, when `visit` changes
    """
    header = {
        "key": key,
        "run": zlib.crc32(encoded),
        "visit": 0,
        "draggable": "drag" in (on or {}),
        **options,
    }
    components.show(
        "player", key=f"player-{key}", data=components.with_first_line(header, encoded), **(on or {})
    )
