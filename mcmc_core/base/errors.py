"""What the core says when input is wrong, or when a result needs care."""

from collections.abc import Iterable
from dataclasses import dataclass

from mcmc_core.base.trace import Trace

NO_ANSWER = "No answer: the run failed its checks, so it gives no estimates."


class InputError(ValueError):
    """Bad input. The message names the cause and the fix, and is shown to the user as it is."""


@dataclass(frozen=True)
class Notice:
    """A warning about a result: a stable `code`, and a `message` that says what to do next."""

    code: str
    message: str


class NoAnswerError(RuntimeError):
    """The input was sound, but the run failed its checks, so it gives no estimates.

    `warnings` is the diagnosis. `trace` holds the draws, to find the fault with and not to estimate from.
    """

    def __init__(self, warnings: Iterable[Notice], trace: Trace) -> None:
        self.warnings, self.trace = tuple(warnings), trace
        super().__init__(self.warnings, trace)

    def __str__(self) -> str:
        return " ".join([NO_ANSWER, *(warning.message for warning in self.warnings)])
