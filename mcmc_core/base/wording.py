"""Phrases that the messages of several parts share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def first_few(items: Sequence[Item], write: Callable[[Item], str], most: int) -> str:
    """Such as "a, b, c and 12 more"."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(write, items[:most])) + more


def listed(words: Sequence[str], most: int | None = None) -> str:
    """Such as "a, b and c". Past the `most` that are shown, "a, b, c and 12 more"."""
    if most is not None and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def printable(text: str) -> str:
    """Users' text with a space for each control character, which a terminal or a font would obey."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)
