"""What the core says when input is wrong, or when a result needs care."""

from dataclasses import dataclass


class InputError(ValueError):
    """Bad input. The message names the cause and the mend, and is shown to the user as it is."""


@dataclass(frozen=True)
class Notice:
    """A warning about a result: a stable `code`, and a `message` that says what to do next."""

    code: str
    message: str
