"""The posterior predictive check: a statistic of the real table, against the same of simulated ones."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError, Trace
from mcmc_core.base.frames import Tabular, frame
from mcmc_core.diagnostics.intervals import LEVELS, Interval
from mcmc_core.expressions.tree import Node, walk
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.binding import GAPS
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.language.simulate import draw_data
from mcmc_core.typed_models.language.syntax import Name, shown
from mcmc_core.typed_models.predictive.censoring import as_recorded, uncensored
from mcmc_core.typed_models.predictive.draws import Values, blocks, resampled, with_new_labels
from mcmc_core.typed_models.predictive.statistic import Statistic

_VALUES = 10_000_000  # tables × rows, unless that leaves too few tables
_FEWEST_TABLES, _MOST_TABLES = 400, 8000
_SURPRISE = 0.025
_INVERSES: dict[str, Callable[..., Array]] = {
    **{"log": np.exp, "log1p": np.expm1, "log2": np.exp2, "log10": lambda x: 10**x},
    **{"sqrt": np.square, "logit": lambda x: 1 / (1 + np.exp(-x)), "defined": np.positive},
    **{"+": np.subtract, "-": np.add, "*": np.divide, "/": np.multiply},
}


@dataclass(frozen=True, eq=False, repr=False)
class StatisticCheck(Tabular):
    """`real` and `replicated` have an entry for each draw. `real` varies only if it uses a parameter."""

    statistic: str
    real: Array
    replicated: Array
    notes: tuple[str, ...] = ()

    def __repr__(self) -> str:
        parts = {name: getattr(self, name) for name in ("statistic", "observed", "p_value", "verdict")}
        return f"StatisticCheck({', '.join(f'{name}={each!r}' for name, each in parts.items())})"

    @property
    def observed(self) -> float:
        return float(self.real.mean() if np.ptp(self.real) else self.real[0])

    @property
    def simulated(self) -> Interval:
        return Interval(*np.quantile(self.replicated, LEVELS, method="inverted_cdf").tolist())

    @property
    def p_value(self) -> float:
        """The share of simulated tables whose statistic is at least the real one."""
        return self._share(self.replicated > self.real)

    @property
    def verdict(self) -> str:
        """A tie counts on both sides, so a count that is usually matched is no surprise."""
        if self.p_value < _SURPRISE:
            return "higher than the model expects"
        if self._share(self.replicated < self.real) < _SURPRISE:
            return "lower than the model expects"
        return "as the model expects"

    def _share(self, flags: Any) -> float:
        return float(np.mean(flags | np.isclose(self.replicated, self.real, rtol=1e-12, atol=0)))

    def to_frame(self) -> Any:
        columns = {name: [getattr(self, name)] for name in ("observed", "p_value", "verdict")}
        return frame(columns, {"statistic": [self.statistic]})

    def _remarks(self) -> Iterable[str]:
        return self.notes


class Checker:
    """`lines` are those that are simulated, by the name of their column."""

    def __init__(self, model: Model, text: str) -> None:
        self.model, self.text = model, text
        with self._naming_it():
            self.statistic = Statistic(model, text)
            self.lines = self._lines()

    @contextmanager
    def _naming_it(self) -> Iterator[None]:
        """A statistic is read as a model's line is, but has no line number."""
        try:
            yield
        except InputError as error:
            if type(error) is not InputError:
                raise  # a reader's question, which its host answers
            message = re.sub(r"^Line \d+: ", "", str(error))
            raise InputError(f'In the statistic "{shown(str(self.text))}": {message}') from None

    def _lines(self) -> dict[str, Observation]:
        model, keys, lines = self.model, self.statistic.needs.by_row, {}
        read = {name for _, name, _ in keys}
        for line in model.observations:
            name = _outcome(line.left)
            if name in read:
                if name in lines or any(
                    op == "indicator" and text == name and index != GAPS for op, text, index in keys
                ):
                    raise InputError(
                        f"{written(name)} must be used as numbers, and have one line of its own."
                    )
                flags = model.needs_of(*line.args[len(uncensored(line)[1]) :]).by_row
                for flag in sorted({key[1] for key in flags} & read - {name}):
                    raise InputError(
                        f"{written(flag)} tells which rows are censored, so it is not simulated."
                    )
                lines[name] = line
        # A column that helps to predict another stays real, so that the two stay related.
        predictors = {
            key[1] for line in lines.values() for key in model.needs_of(*uncensored(line)[1]).by_row
        }
        lines = {name: line for name, line in lines.items() if name not in predictors}
        if not lines:
            names = outcomes(model)
            advice = f"Use {written(names[0])}." if names else "This model has none that can be simulated."
            raise InputError(f"it uses no column that stands on the left of a ~. {advice}")
        return lines

    def run(self, trace: Trace, rng: np.random.Generator) -> StatisticCheck:
        with self._naming_it(), np.errstate(all="ignore"):
            return self._run(trace, rng)

    def _run(self, trace: Trace, rng: np.random.Generator) -> StatisticCheck:
        model, rows = self.model, max(line.size for line in self.lines.values())
        draws = resampled(
            trace, int(np.clip(_VALUES // max(rows, len(trace.names)), _FEWEST_TABLES, _MOST_TABLES))
        )
        pairs = []
        for n, values in blocks(model, draws, rows, rng):
            anew = with_new_labels(model, values, n, rng)
            columns = {name: self._simulated(line, anew, rng) for name, line in self.lines.items()}
            both = self.statistic.of({}, values), self.statistic.of(columns, anew)
            pairs.append([np.broadcast_to(each, n) for each in both])
        real, replicated = np.hstack(pairs)
        if not np.isfinite(real).all():
            raise InputError("it has no value for the real table. Look for a division by 0 or a log of 0.")
        is_defined = ~np.isnan(replicated)
        if is_defined.mean() < 0.5:
            raise InputError("it has no value for most simulated tables. Look for a division by 0, or a log.")
        return StatisticCheck(
            self.text, real[is_defined], replicated[is_defined], self._notes(real, is_defined)
        )

    def _simulated(self, line: Observation, values: Values, rng: np.random.Generator) -> Array:
        """`(draw, row)`: the line's column, as it might have been recorded."""
        model, rows = self.model, line.rows
        left = as_recorded(model, line, rows, draw_data(model, line, values, rng, rows), rng)
        node = line.left
        while node.args:
            others = (np.asarray(known(model, arg, rows)) for arg in node.args[1:])
            left, node = _INVERSES[node.op](left, *others), node.args[0]
        column = np.full((len(left), line.size), np.nan)
        column[:, rows] = left
        return column

    def _notes(self, real: Array, is_defined: Any) -> tuple[str, ...]:
        notes = {
            f"{self.text} has no value in {1 - is_defined.mean():.1%} of the simulated tables, which are "
            "left out.": not is_defined.all(),
            f"{self.text} uses parameters, so its real value is a posterior mean.": np.ptp(real) > 0,
            "Simulated values are censored as the real ones were.": any(
                line.family.is_censored for line in self.lines.values()
            ),
        }
        return tuple(note for note, applies in notes.items() if applies)


def outcomes(model: Model) -> list[str]:
    """The columns that can be simulated."""
    return list(filter(None, (_outcome(line.left) for line in model.observations)))


def _outcome(left: Node) -> str:
    """The column in a left side such as log(y) or y/100, if a simulated value can be turned back into it."""
    others: list[Node] = []
    while left.op in _INVERSES:
        left, others = left.args[0], [*others, *left.args[1:]]
    if not (isinstance(left, Name) and left.op == "column"):
        return ""
    return (
        "" if any(isinstance(node, Name) and node.text == left.text for node in walk(*others)) else left.text
    )
