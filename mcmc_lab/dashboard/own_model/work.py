"""A visitor's model, table and fit. They stay in the visitor's session, and the table enters no link."""

from collections import deque
from dataclasses import dataclass, field

import streamlit as st

from mcmc_core.base import InputError
from mcmc_core.typed_models.language import Model
from mcmc_lab.dashboard import table_input
from mcmc_lab.dashboard.model_table import model_of
from mcmc_lab.dashboard.table_input.entry import Entry
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.script import Options

_FIRST_EXAMPLE = "regression"
_LINK_KEYS = ("full", "example", "model", "table", "end")
_LONGEST_LINK = 2000  # characters of model text


class TableNeeded(InputError):
    """A link or a reload has brought a model without the table that it was written for."""


def example_entry(name: str, text: str = "") -> Entry:
    example = EXAMPLES[name]
    return Entry(pasted=example.table, credit="An example's table", lasting={"model": text or example.text})


@dataclass
class Work(table_input.Work):
    name: str = "own_model"
    entry: Entry = field(default_factory=lambda: example_entry(_FIRST_EXAMPLE))
    options: Options = field(default_factory=Options)
    is_fitting: bool = False  # still true in the run after one that was stopped
    addresses: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=8))

    @property
    def text(self) -> str:
        return self.entry.lasting["model"]

    @property
    def example(self) -> str | None:
        """The example whose table this is, as it stands."""
        table = None if self.entry.uploads or self.reading else self.entry.pasted
        return next((name for name, example in EXAMPLES.items() if example.table == table), None)

    @property
    def lacks_table(self) -> bool:
        return "had a table" in self.entry.lasting and not self.entry.files

    def do_without_table(self) -> None:
        self.entry.lasting.pop("had a table", None)

    @property
    def model_inputs(self) -> object:
        return self.text, self.table_inputs

    @property
    def fit_inputs(self) -> object:
        return self.model_inputs, self.options

    def model(self) -> Model:
        if self.lacks_table:
            raise TableNeeded(
                "This model needs its table again. A table never enters a link, so a link or a reload "
                "brings the model alone. Paste or upload the table above."
            )
        return model_of(self, self.text)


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
    has_begun = work.entry != example_entry(_FIRST_EXAMPLE) or work.history.entries
    if name:
        work.start_from(example_entry(name, query.get("model", "")), "the link")
    elif "model" in query:
        lasting = {"model": query["model"] or EXAMPLES[_FIRST_EXAMPLE].text}
        work.start_from(
            Entry(lasting=lasting | ({"had a table": ""} if "table" in query else {})), "the link"
        )
    if not has_begun:
        work.history.done.clear()
    return None


def write_link(work: Work) -> None:
    """The address holds the model's text, and an example's name or that there was a table. Never a table."""
    address, example = {"full": "1"}, work.example
    if example:
        address["example"] = example
    if not example or EXAMPLES[example].text != work.text:
        address["model"] = work.text
    if not example and (work.entry.files or work.lacks_table):
        address["table"] = "own"
    address = address | {"end": "1"} if 0 < len(work.text) <= _LONGEST_LINK else {}
    if address not in work.addresses:
        work.addresses.append(address)
    shown = st.query_params.to_dict()
    others = {key: text for key, text in shown.items() if key not in _LINK_KEYS}  # such as a workshop's
    if shown != (whole := {"v": "1", **others, **address}):
        st.query_params.from_dict(whole)
