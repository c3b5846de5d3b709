"""Phrases that the messages of several parts share."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def first_few(items: Sequence[Item], write: Callable[[Item], str], most: int) -> str:
    """Such as "a, b, c and 12 more"."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(write, items[:most])) + more
