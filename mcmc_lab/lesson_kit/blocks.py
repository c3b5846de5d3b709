"""What a section is made of. A lesson yields blocks, and each host draws them in its own way.

A plain string is Markdown, with $maths$, and must never hold users' text. In all other blocks, text
stays text.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from mcmc_lab.lesson_kit.controls import Settings
from mcmc_lab.scene import Panel


@dataclass(frozen=True)
class Note:
    """Small print, in Markdown."""

    markdown: str


@dataclass(frozen=True)
class Message:
    """Plain text. A "notice" tells what became of a link's value, and shows on arrival only."""

    text: str
    tone: Literal["plain", "success", "warning", "notice"] = "plain"


@dataclass(frozen=True)
class Figures:
    """Still pictures side by side, stacked on a narrow screen."""

    panels: Sequence[Panel]
    height: int = 320


@dataclass(frozen=True)
class Table:
    """The first cell of a row is its heading. `label` names the table for screen readers."""

    header: Sequence[str]
    rows: Iterable[Sequence[str]]
    _: KW_ONLY
    label: str


@dataclass(frozen=True)
class Controls:
    """Controls whose place is "page", side by side."""

    keys: Sequence[str]


@dataclass(frozen=True)
class Code:
    text: str
    language: str = "python"


@dataclass(frozen=True)
class LinkTo:
    """Opens a lesson's Explore with `values` over its defaults. With None, it opens the bare route."""

    route: str
    label: str
    values: Settings | None = None


@dataclass(frozen=True)
class Change:
    """A button that sets controls of this lesson, from the settings at the click, and shows the player."""

    label: str
    values: Callable[[Settings], Settings]


@dataclass(frozen=True)
class Download:
    label: str
    file_name: str
    make: Callable[[], str | bytes]


@dataclass(frozen=True)
class Slot:
    """An editor that only the dashboard can draw. The lesson's page supplies it, by `name`.

    The static site says that `purpose`, such as "Uploading a matrix", needs the dashboard.
    """

    name: str
    purpose: str
    arguments: Sequence[Any] = field(default=())


@dataclass(frozen=True)
class Columns:
    """Lists of blocks side by side, stacked on a narrow screen."""

    columns: Sequence[Sequence["Block"]]


Block = str | Note | Message | Figures | Table | Controls | Code | LinkTo | Change | Download | Slot | Columns
