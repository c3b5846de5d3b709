"""The player on a page that has no controls. It gets a whole run once, and plays it without the server."""

import zlib
from typing import Any

from mcmc_lab.dashboard import components


def show_player(encoded: bytes, *, key: str, **options: Any) -> None:
    """Play an encoded scene. `options` are those of player/mount.js."""
    header = {"key": key, "run": zlib.crc32(encoded), **options}
    components.show("player", key=f"player-{key}", data=components.with_first_line(header, encoded))
