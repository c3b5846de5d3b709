"""What a user asks of a fit, and the answers as tables, for the page, the report and the command alike."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcmc_core.base import InputError
from mcmc_core.base.wording import first_few
from mcmc_core.typed_models.language import Columns, Model
from mcmc_core.typed_models.predictive.checking import StatisticCheck
from mcmc_core.typed_models.predictive.comparison import Ranking
from mcmc_core.typed_models.predictive.prediction import Predictions
from mcmc_lab.tools.comparison import SCORE_HEADINGS, explanation, marked, score_cells
from mcmc_lab.tools.draws.summary import NONE
from mcmc_lab.tools.tables import TextTable


@dataclass(frozen=True)
class Questions:
    """`models` are those to compare, by name. The first is the one that the other questions are about."""

    new_rows: Columns | None = None
    statistics: Sequence[str] = ()
    models: Mapping[str, Model] = field(default_factory=dict)


@dataclass(frozen=True)
class Answers:
    predictions: Predictions | None = None
    checks: Sequence[StatisticCheck] = ()
    ranking: Ranking | None = None

    @property
    def notes(self) -> list[str]:
        results = filter(None, [self.predictions, *self.checks, self.ranking])
        return list(dict.fromkeys(note for result in results for note in result.notes))

    def tables(self) -> Iterator[TextTable]:
        if self.predictions:
            yield predictions_table(self.predictions)
        if self.checks:
            yield checks_table(self.checks)
        if self.ranking:
            yield ranking_table(self.ranking)


@contextmanager
def about(source: str) -> Iterator[None]:
    """Says which of several inputs a mistake is in."""
    try:
        yield
    except InputError as error:
        raise InputError(f"In {source}: {error}") from error


def predictions_table(predictions: Predictions) -> TextTable:
    given = predictions.given
    rows = [
        [
            str(row),
            *(labels[row - 1] for labels in given.values()),
            name,
            *_interval_cells(*(float(end[i]) for end in predictions.mean)),
            *_interval_cells(*(float(end[i]) for end in predictions.new)),
        ]
        for i, (row, name) in enumerate(zip(predictions.row, predictions.name, strict=True))
    ]
    headings = ["new row", *given, "predicted", "mean", "95% interval", "new value", "95% interval"]
    note = (
        "The mean is the average of many observations at that row. A single new value also has its own "
        "scatter, so its interval is wider. Each is a median with its central interval."
    )
    return TextTable("Predictions", headings, rows, " ".join([note, *predictions.notes]))


def _interval_cells(low: float, median: float, high: float) -> list[str]:
    if not math.isfinite(median):
        return [NONE, ""]
    distance = abs(median) / (high - low) if high > low else 0
    digits = min(4 + max(math.floor(math.log10(distance or 1)), 0), 15)
    return [f"{median:.{digits}g}", f"{low:.{digits}g} to {high:.{digits}g}"]


def checks_table(checks: Sequence[StatisticCheck]) -> TextTable:
    rows = [
        [
            check.statistic,
            f"{check.observed:.6g}",
            *_interval_cells(*check.simulated),
            f"{check.p_value:.3f}",
            check.verdict,
        ]
        for check in checks
    ]
    note = (
        "Each statistic is computed for the real table, and for tables simulated from the posterior. The "
        "p-value is the share of those in which it is at least as large. Near 0 or 1, the model misses this "
        "feature of the data. A statistic that the model fits directly, such as a mean, nearly always passes."
    )
    headings = ["statistic", "real", "simulated", "95% interval", "p-value", "verdict"]
    notes = dict.fromkeys(each for check in checks for each in check.notes)
    return TextTable("Posterior predictive checks", headings, rows, " ".join([note, *notes]))


def ranking_table(ranking: Ranking) -> TextTable:
    rows, notes = [], [explanation(ranking)]
    for each in ranking:
        has_evidence = math.isfinite(each.log_evidence)
        evidence = f"{each.log_evidence:.2f} ± {each.log_evidence_se:.1g}" if has_evidence else NONE
        scores = score_cells(each, ranking[0])
        rows.append([marked(each.model, each), *scores, f"{each.pareto_k.max():.2f}", evidence])
        if each.unreliable:
            notes.append(f"In {each.model}, those are {first_few(each.unreliable_rows, str, 6)}.")
    if any(math.isfinite(each.log_evidence) for each in ranking):
        notes.append(
            "The difference of two log marginal likelihoods is the log of the Bayes factor. It depends on "
            "the width of the priors however many rows there are, so use it only with priors you believe."
        )
    headings = ["model", *SCORE_HEADINGS, "highest Pareto k", "log marginal likelihood"]
    return TextTable("Comparison of models", headings, rows, " ".join([*notes, *ranking.notes]))
