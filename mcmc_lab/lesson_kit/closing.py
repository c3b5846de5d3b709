"""The blocks that every lesson ends with: its estimates and verdict, and the code that runs."""

import inspect
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from mcmc_core.diagnostics import ess_text, rhat_text
from mcmc_lab.lesson_kit.blocks import Block, Code, Message, Note, Table
from mcmc_lab.lesson_kit.controls import Settings
from mcmc_lab.lesson_kit.estimates import Estimate, number, to_its_error
from mcmc_lab.lesson_kit.lesson import Lesson, Outcome

CLOSING_NAMES = ("maths", "code", "exercises", "downloads", "reading")


def result_blocks(outcome: Outcome[Any], *, explained: bool = True) -> Iterator[Block]:
    if outcome.estimates:
        table, terms = _estimates(outcome.estimates)
        yield table
        if explained:
            yield Note(terms)
    trusted, verdict = outcome.verdict
    yield Message(verdict, "success" if trusted else "warning")
    if outcome.remarks:
        yield Message(" ".join(outcome.remarks))


def _estimates(estimates: Sequence[Estimate]) -> tuple[Table, str]:
    header = ["From the whole run", "Estimate", "Monte Carlo error", "Exact"]
    rows = [
        [e.name, to_its_error(e.value, e.mcse), f"± {number(e.mcse, 2)}", to_its_error(e.exact, e.mcse)]
        for e in estimates
    ]
    terms = "The Monte Carlo error is how far such an estimate typically moves from run to run."
    if any(e.ess is not None for e in estimates):
        header.append("ESS")
        for row, e in zip(rows, estimates, strict=True):
            row.append(ess_text(e.ess))
        terms += " ESS, the effective sample size, is how many independent draws the run is worth."
    if any(e.rhat is not None for e in estimates):
        header.append("R-hat")
        for row, e in zip(rows, estimates, strict=True):
            row.append(rhat_text(e.rhat))
        terms += " R-hat compares parts of the run, and is near 1 when they agree."
    return Table(header, rows, label="Estimates"), terms


def code_blocks(lesson: Lesson[Any], settings: Settings) -> Iterator[Block]:
    for shown in lesson.shown_source(settings):
        yield Note(f"`{shown.__qualname__}` in `{shown.__module__}`")
        yield Code(textwrap.dedent(inspect.getsource(shown)))
