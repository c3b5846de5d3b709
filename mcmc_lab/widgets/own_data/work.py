"""A visitor's table and settings. Streamlit forgets a widget that is off screen, so they are kept here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from mcmc_core.dose_response import DEFAULT_DRAWS

Result = TypeVar("Result")

_DEFAULTS = {"draws": DEFAULT_DRAWS, "seed": 0}


@dataclass
class Work:
    source: bytes | str | None = None
    name: str = ""
    pasted: str = ""
    uploads: int = 0  # a new key is the only way to empty the upload box
    settings: dict[str, Any] = field(default_factory=lambda: dict(_DEFAULTS))
    results: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def start(self, source: bytes | str | None, name: str = "") -> None:
        """Choices made for one table must not be applied in silence to the next."""
        self.source, self.name, self.settings, self.results = source, name, dict(_DEFAULTS), {}

    def bind(self, setting: str, shown: Any = None) -> dict[str, Any]:
        """Arguments that tie a widget to a setting. It displays `shown` until the visitor chooses."""
        key, value = f"own_data:{setting}", self.settings.get(setting)
        st.session_state[key] = shown if value is None else value
        return {"key": key, "on_change": lambda: self.choose(setting, st.session_state[key])}

    def choose(self, setting: str, value: Any) -> None:
        if setting == "sheet":  # another sheet is another table
            self.settings = dict(_DEFAULTS)
        self.settings[setting] = None if value == "" else value

    def remember(self, step: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The step's last result, if its inputs have not changed."""
        if step not in self.results or self.results[step][0] != inputs:
            self.results[step] = inputs, compute()
        result: Result = self.results[step][1]
        return result


def work_of_visitor() -> Work:
    work: Work = st.session_state.setdefault("own_data", Work())
    return work
