"""A visitor's model, table and fit. They stay in the visitor's session, and the table enters no link."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from mcmc_core.typed_models.language import Model, read_model
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.script import Options

Result = TypeVar("Result")

_FIRST_EXAMPLE = "regression"
_LINK_KEYS = ("full", "example", "model", "end")
_LONGEST_LINK = 2000  # characters of model text


@dataclass(frozen=True)
class Entry:
    """What is in the editor. An upload empties the paste box, and pasting drops the upload."""

    text: str
    pasted: str = ""
    upload: bytes | None = None
    file_name: str = ""

    @classmethod
    def of_example(cls, name: str) -> "Entry":
        return cls(EXAMPLES[name].text, EXAMPLES[name].table)

    @property
    def table(self) -> bytes | str | None:
        return self.upload if self.upload is not None else self.pasted if self.pasted.strip() else None

    @property
    def example(self) -> str | None:
        """The example whose table this is."""
        return next((name for name, example in EXAMPLES.items() if example.table == self.table), None)

    @property
    def is_example(self) -> bool:
        return self.example is not None and EXAMPLES[self.example].text == self.text


@dataclass
class Work:
    entry: Entry = field(default_factory=lambda: Entry.of_example(_FIRST_EXAMPLE))
    replaced: list[Entry] = field(default_factory=list)  # the visitor's own entries, for Undo
    editor: int = 0  # new keys are the only sure way to refill the editor's boxes
    uploads: int = 0
    reading: dict[str, str] = field(default_factory=dict)  # answers to the reader's questions
    questions: dict[str, tuple[str, ...]] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    is_fitting: bool = False  # still true in the run after one that was stopped
    results: dict[str, tuple[object, Any]] = field(default_factory=dict)
    addresses: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=8))

    def enter(self, entry: Entry) -> None:
        if entry.table != self.entry.table:  # an answer about one table must not be applied to the next
            self.reading, self.questions = {}, {}
        self.entry = entry

    def replace_with(self, entry: Entry, *, can_undo: bool = True) -> None:
        if can_undo and not self.entry.is_example and self.entry != entry:
            self.replaced = [*self.replaced[-2:], self.entry]
        self.enter(entry)
        self.editor, self.uploads = self.editor + 1, self.uploads + 1

    @property
    def model_inputs(self) -> object:
        return self.entry.text, self.entry.table, dict(self.reading)

    @property
    def fit_inputs(self) -> object:
        return self.model_inputs, self.options

    def model(self) -> Model:
        def read() -> Model:
            text, table = self.entry.text, self.entry.table
            return read_model(text, None if table is None else read_columns(table, text, **self.reading))

        return self.remember("model", self.model_inputs, read)

    def has(self, step: str, inputs: object) -> bool:
        return step in self.results and self.results[step][0] == inputs

    def remember(self, step: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The step's last result, if its inputs have not changed."""
        if not self.has(step, inputs):
            self.results[step] = inputs, compute()
        result: Result = self.results[step][1]
        return result


def work_of_visitor() -> Work:
    work: Work = st.session_state.setdefault("own_model", Work())
    return work


def follow_link(work: Work) -> str | None:
    """Open what the address holds, unless this page wrote it. Gives a notice if the link is faulty."""
    query = {key: text for key, text in st.query_params.to_dict().items() if key in _LINK_KEYS}
    if not query or query in work.addresses:
        return None
    work.addresses.append(query)
    if "full" in query and "end" not in query:
        return "The link was cut short, so its model was not opened. Ask for the whole link."
    name = query.get("example")
    if name is not None and name not in EXAMPLES:
        return "The link names an example that does not exist."
    if name or "model" in query:
        work.replace_with(
            Entry(
                query.get("model") or EXAMPLES[name or _FIRST_EXAMPLE].text,
                EXAMPLES[name].table if name else "",
            )
        )
    return None


def write_link(work: Work) -> None:
    """The address holds the model's text, and the name of an example's table. It never holds a table."""
    entry, address = work.entry, {"full": "1"}
    if entry.example:
        address["example"] = entry.example
    if not entry.is_example:
        address["model"] = entry.text
    address = address | {"end": "1"} if 0 < len(entry.text) <= _LONGEST_LINK else {}
    if address not in work.addresses:
        work.addresses.append(address)
    shown = st.query_params.to_dict()
    others = {key: text for key, text in shown.items() if key not in _LINK_KEYS}  # such as a workshop's
    if shown != (whole := {"v": "1", **others, **address}):
        st.query_params.from_dict(whole)
