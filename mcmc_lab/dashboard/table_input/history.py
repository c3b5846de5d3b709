"""Undo and Redo."""

from dataclasses import dataclass, field

from mcmc_lab.dashboard.table_input.entry import Entry
from mcmc_lab.readers.table import MAX_BYTES

_MOST_STEPS = 30
_MOST_BYTES = 2 * MAX_BYTES

_Step = tuple[str, Entry]  # what was done, and the entry on the other side of it


@dataclass
class History:
    done: list[_Step] = field(default_factory=list)
    undone: list[_Step] = field(default_factory=list)

    @property
    def entries(self) -> list[Entry]:
        return [entry for _, entry in (*self.done, *self.undone)]

    def record(self, what: str, before: Entry) -> None:
        if before.files or before.lasting:
            self.done.append((what, before))
            self.undone.clear()
        while len(self.done) > _MOST_STEPS or (len(self.done) > 1 and self._size() > _MOST_BYTES):
            del self.done[0]

    def undo(self, present: Entry) -> Entry:
        return _move(self.done, self.undone, present)

    def redo(self, present: Entry) -> Entry:
        return _move(self.undone, self.done, present)

    def _size(self) -> int:
        """Most steps share their files."""
        return sum({id(file.content): len(file.content) for e in self.entries for file in e.files}.values())


def _move(source: list[_Step], destination: list[_Step], present: Entry) -> Entry:
    if not source:
        return present
    what, entry = source.pop()
    destination.append((what, present))
    return entry
