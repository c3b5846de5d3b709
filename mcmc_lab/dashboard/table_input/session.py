"""What a page keeps between reruns: its results, and what its widgets hold.

Streamlit forgets a widget that is off screen, so a widget only displays a value that is kept elsewhere.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from mcmc_core.base import InputError

Result = TypeVar("Result")
AnyState = TypeVar("AnyState", bound="PageState")


@dataclass
class _TextBox:
    take: Callable[[str], None]
    text: str  # as the browser has it
    edition: int = 0  # in its key, since only a new key refills it safely


@dataclass
class PageState:
    name: str
    results: dict[str, tuple[object, Any]] = field(default_factory=dict, init=False)
    _boxes: dict[str, _TextBox] = field(default_factory=dict, init=False)

    def has(self, step: str, inputs: object) -> bool:
        return step in self.results and self.results[step][0] == inputs

    def remember(self, step: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The step's last result, if its inputs have not changed."""
        if not self.has(step, inputs):
            self.results.pop(step, None)
            self.results[step] = inputs, compute()
        result: Result = self.results[step][1]
        return result

    def attempt(self, step: str, inputs: object, compute: Callable[[], Result]) -> Result:
        """The same for a step that the same inputs would fail again: its refusal is remembered too."""

        def outcome() -> Result | InputError:
            try:
                return compute()
            except InputError as error:
                return error

        result = self.remember(step, inputs, outcome)
        if isinstance(result, InputError):
            raise result.with_traceback(None)  # or else it grows with each rerun
        return result

    def tie(self, name: str, value: Any, take: Callable[[Any], None]) -> dict[str, Any]:
        """Arguments for a widget that displays `value`, and hands a new one to `take`.

        Keep such a widget out of popovers: a closed one misses new values, and sends its old one back.
        """
        key = f"{self.name}:{name}"
        # Writing a widget's value sends it to the browser, over whatever is being typed there.
        if key not in st.session_state or st.session_state[key] != value:
            st.session_state[key] = value
        return {"key": key, "on_change": self.after_typing(lambda: take(st.session_state[key]))}

    def text_box(self, name: str, text: str, take: Callable[[str], None]) -> dict[str, Any]:
        """The same for a text area."""
        box = self._boxes.setdefault(name, _TextBox(take, text))
        if box.text != text:
            box.text, box.edition = text, box.edition + 1
        key = self._key(name)
        st.session_state.setdefault(key, text)
        return {"key": key, "on_change": self.take_typing}

    def after_typing(self, action: Callable[..., None]) -> Callable[..., None]:
        """Text typed just before a click arrives with it, and Streamlit calls back in no set order."""

        def callback(*arguments: Any) -> None:
            self.take_typing()
            action(*arguments)

        return callback

    def take_typing(self) -> None:
        for name, box in self._boxes.items():
            if (typed := st.session_state.get(self._key(name), box.text)) != box.text:
                box.text = typed
                box.take(typed)

    def _key(self, box: str) -> str:
        return f"{self.name}:{box}:{self._boxes[box].edition}"


def work_of_visitor(fresh: AnyState) -> AnyState:
    """The visitor's work of this name, which is `fresh` on a first visit."""
    work: AnyState = st.session_state.setdefault(fresh.name, fresh)
    return work
