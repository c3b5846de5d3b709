"""Visitors' runs take turns: threads that sample at once spend half their time passing Python's lock."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """The next in line starts when the last to start has ended, or after `patience` seconds."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._line = threading.Lock()
        self._last_ended = threading.Event()
        self._last_ended.set()

    @contextmanager
    def take(self) -> Iterator[None]:
        with self._line:
            self._last_ended.wait(self._patience)
            self._last_ended = ended = threading.Event()
        try:
            yield
        finally:
            ended.set()
