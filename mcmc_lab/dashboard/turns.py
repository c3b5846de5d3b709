"""Visitors' runs take turns: threads that sample at once spend half their time passing Python's lock."""

import threading
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

# A run lets quicker ones pass for this many times its own length, so one slow lesson does not slow a room.
_GIVES_WAY = 20


class Turns:
    """The next in line starts when the last to start has ended, or after `patience` seconds."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._moved = threading.Condition()
        self._line: list[tuple[float, int]] = []  # when each is due, and its thread
        self._free_at = 0.0
        self._seconds: dict[Hashable, float] = {}  # that recent runs of each kind took

    @contextmanager
    def take(self, kind: Hashable) -> Iterator[None]:
        place = time.monotonic() + _GIVES_WAY * self._seconds.get(kind, 0), threading.get_ident()
        with self._moved:
            self._line.append(place)
            while place != min(self._line) or time.monotonic() < self._free_at:
                self._moved.wait(self._free_at - time.monotonic() if place == min(self._line) else None)
            self._line.remove(place)
            self._free_at = mine = time.monotonic() + self._patience
            self._moved.notify_all()
        began = time.thread_time()
        try:
            yield
        finally:
            with self._moved:
                self._seconds[kind] = max(time.thread_time() - began, self._seconds.get(kind, 0) / 2)
                if self._free_at == mine:
                    self._free_at = 0.0
                    self._moved.notify_all()
