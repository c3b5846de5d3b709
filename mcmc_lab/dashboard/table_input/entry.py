"""What a visitor has brought and said. Each change makes a new `Entry`, and Undo returns to the last."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mcmc_lab.readers.roles import Overrides
from mcmc_lab.readers.table import Table

PASTED = "Pasted cells"


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What was said about one table. No other table inherits any of it."""

    sheet: str | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)  # the reader's keyword arguments
    said: Mapping[str, str] = field(default_factory=dict)  # in words, those that the table cannot show
    # The page's own, such as an axis title. They change in place, so undoing an edit leaves them alone.
    settings: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def overrides(self) -> Overrides:
        return self.reading.get("overrides") or Overrides()

    def leaving_out(self, rows: frozenset[int]) -> "Choices":
        if rows == self.overrides.skip_rows:
            return self
        return replace(self, reading={**self.reading, "overrides": replace(self.overrides, skip_rows=rows)})


@dataclass(frozen=True)
class File:
    name: str
    content: bytes | str
    edited: Mapping[str | None, Table] = field(default_factory=dict)  # by sheet; a text file's is None
    choices: Choices = field(default_factory=Choices, compare=False)  # its own, while another file is shown


@dataclass(frozen=True, kw_only=True)
class Entry:
    uploads: tuple[File, ...] = ()
    pasted: str = ""  # what is in the paste box. It is the table if there is no upload
    credit: str = ""  # whose table it is, if it is an example
    shown: str = ""  # which of several uploads is on the screen
    choices: Choices = field(default_factory=Choices)
    lasting: dict[str, str] = field(default_factory=dict)  # what outlives a table: a model's text

    @property
    def files(self) -> tuple[File, ...]:
        if self.uploads or not self.pasted.strip():
            return self.uploads
        return (File(self.credit or PASTED, self.pasted),)

    @property
    def file(self) -> File | None:
        """The one on the screen."""
        files = self.files
        return next((file for file in files if file.name == self.shown), files[0] if files else None)

    @property
    def is_own(self) -> bool:
        return bool(self.files) and not self.credit
