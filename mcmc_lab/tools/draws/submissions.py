"""Many files of draws, each checked on its own, with one row for each."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import InputError
from mcmc_core.base.wording import listed
from mcmc_core.diagnostics import Summary, ess_text, rhat_text, summarise
from mcmc_core.draw_checking import Comparison, Reference, compare
from mcmc_core.draw_checking.rejections import NO_REPEATS, walks_without_repeats
from mcmc_lab.readers.draws import Draws
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.tools.draws.export import spreadsheet_text
from mcmc_lab.tools.tables import csv_text

HEADINGS = ("file", "verdict", "draws", "moved", "ESS", "R-hat", "finding")
_MISTAKES = {
    "rejections_dropped": "rejected steps not recorded",
    "hastings_or_jacobian": "Hastings term or Jacobian",
    "ratio_to_a_power": "ratio raised to a power",
    "prior_left_out": "prior left out",
    "warmup_left_in": "warm-up left in",
    "stale_values": "stale values",
}
_WARNINGS = {"low_ess": "low ESS", "never_repeats": "or else the draws were thinned"}
_SAID_BY_VERDICT = ("disagrees_with_exact", "too_short_to_tell")


@dataclass(frozen=True)
class Submission:
    """A file's summary, or the `error` that kept it from having one. `moved` is a share of the steps."""

    file: str
    summary: Summary | None = None
    error: str = ""
    chains: int = 0
    draws: int = 0
    moved: float = np.nan
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> str:
        if self.summary is None:
            return "unreadable"
        if isinstance(self.summary, Comparison):
            return self.summary.verdict.replace("_", " ")
        return "warning" if self.summary.warnings else "no warning"


def check_draws(draws: Draws, reference: Reference | None) -> Summary:
    if reference is None:
        return summarise(draws.trace)
    return compare(draws.trace, reference, weights=draws.weights)


def notes_on(draws: Draws, summary: Summary) -> tuple[str, ...]:
    return (*draws.notes, *(summary.reference_notes if isinstance(summary, Comparison) else ()))


def without_target(draws: Draws) -> str:
    """All that can be said of a run that has no warning, and was compared with nothing."""
    said = (
        "The chains agree with each other, but they were not compared with a target. A sampler that "
        "forgets the prior, or drops its rejected steps, passes this check too."
    )
    return f"{said} {NO_REPEATS}" if walks_without_repeats(draws.trace.draws) else said


def check_submission(
    file: str,
    read: Callable[[], Draws],
    reference: Reference | None,
    describe: Callable[[ChoiceNeeded], str] = str,
) -> Submission:
    """`describe` words a question about how the file is to be read."""
    try:
        draws = read()
        summary = check_draws(draws, reference)
    except ChoiceNeeded as question:
        return Submission(file, error=describe(question))
    except InputError as error:
        return Submission(file, error=str(error))
    except OSError as error:
        return Submission(file, error=f"The file cannot be opened: {error.strerror}.")
    values = draws.trace.draws
    moved = (values[:, 1:] != values[:, :-1]).all(axis=2)
    share = float(moved.mean()) if moved.size and draws.weights is None else np.nan
    return Submission(file, summary, "", len(values), values[..., 0].size, share, notes_on(draws, summary))


def submission_row(submission: Submission) -> list[str]:
    if submission.summary is None:
        return [submission.file, submission.verdict, "", "", "", "", submission.error]
    return [
        submission.file,
        submission.verdict,
        str(submission.draws),
        "" if np.isnan(submission.moved) else f"{submission.moved:.0%}",
        ess_text(submission.summary.least_ess).replace(",", ""),
        rhat_text(submission.summary.highest_rhat),
        _finding(submission.summary),
    ]


def _finding(summary: Summary) -> str:
    """The update at fault, the likely mistake or else what differs most, and the other warnings."""
    codes = [warning.code for warning in summary.warnings if warning.code not in _SAID_BY_VERDICT]
    parts = [_WARNINGS.get(code, code.replace("_", " ")) for code in codes]
    if isinstance(summary, Comparison) and (summary.differences or summary.likely_mistakes):
        mistakes = " and/or ".join(_MISTAKES[mistake.code] for mistake in summary.likely_mistakes)
        parts.insert(0, f"likely: {mistakes}" if mistakes else summary.differences[0])
        if summary.suspects and len(summary.parameters) > 1:
            parts.insert(0, f"update of {listed(summary.suspects, 2)}")
    return "; ".join(parts)


def submissions_csv(submissions: Sequence[Submission]) -> str:
    """The table, and each file's warnings in full."""
    rows = [[*HEADINGS, "warnings"]]
    for submission in submissions:
        messages = [warning.message for warning in submission.summary.warnings] if submission.summary else []
        rows.append([*submission_row(submission), " ".join(messages)])
    return csv_text(map(spreadsheet_text, row) for row in rows)


def tally(submissions: Sequence[Submission]) -> str:
    counts = Counter(submission.verdict for submission in submissions)
    return "Files by verdict: " + ", ".join(f"{word} {n}" for word, n in sorted(counts.items())) + "."
