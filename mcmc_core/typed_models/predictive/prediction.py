"""Predictions for new rows: the mean of an observation there, and one new observation."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mcmc_core.base import Array, Indices, Trace
from mcmc_core.base.frames import Tabular, frame
from mcmc_core.diagnostics.intervals import LEVELS, Band
from mcmc_core.typed_models.language import Columns, Model
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.predictive.draws import blocks, resampled
from mcmc_core.typed_models.predictive.new_rows import NewRows

_ROWS_AT_ONCE = 1000
_VALUES = 1_000_000  # draws × rows, unless that leaves too few draws
_FEWEST_DRAWS, _MOST_DRAWS = 2000, 32_000


@dataclass(frozen=True, eq=False)
class Predictions(Tabular):
    """An entry for each new `row`, counted from 1, and each observed `name`.

    `given` holds the cells that were used, by column.
    """

    row: Indices
    name: tuple[str, ...]
    mean: Band
    new: Band
    notes: tuple[str, ...]
    given: Mapping[str, Sequence[str]] = field(repr=False)

    def to_frame(self) -> Any:
        bands = {"mean": self.mean._asdict(), "new": self.new._asdict()}
        columns = {f"{kind}_{level}": ends for kind, band in bands.items() for level, ends in band.items()}
        return frame({"name": self.name, **columns}, {"row": self.row})

    def _remarks(self) -> Iterable[str]:
        return self.notes


def predict(
    model: Model, trace: Trace, columns: Columns, rng: np.random.Generator, lines: Sequence[Observation] = ()
) -> Predictions:
    whole = NewRows(model, columns, lines)
    # Each draw costs a pass over the labels of the fitted rows too.
    width = max(whole.size, len(trace.names) // 8, model.rows * bool(model.sums))
    count = int(np.clip(_VALUES // width, _FEWEST_DRAWS, _MOST_DRAWS))
    draws, parts = resampled(trace, count), []
    for start in range(0, whole.size, _ROWS_AT_ONCE):
        rows = NewRows(model, _SomeRows(columns, start), whole.lines) if whole.size > _ROWS_AT_ONCE else whole
        with np.errstate(all="ignore"):
            drawn = blocks(model, draws, rows.size, rng)
            simulated = np.concatenate([list(rows.simulated(values, n, rng)) for n, values in drawn], axis=2)
        parts.append(np.quantile(simulated, LEVELS, axis=2, method="inverted_cdf"))
    mean, new = np.moveaxis(np.concatenate(parts, axis=-1), 2, 0).reshape(2, len(LEVELS), -1)
    return Predictions(
        np.tile(np.arange(whole.size) + 1, len(whole.lines)),
        tuple(line.name for line in whole.lines for _ in range(whole.size)),
        Band(*np.where(np.isfinite(mean[1]), mean, np.nan)),
        Band(*new),
        tuple(dict.fromkeys([*whole.notes, *(f"In the new rows: {note}" for note in columns.notes)])),
        {name: columns.labels(name) for name in columns.names if name in whole.binding.used_columns},
    )


class _SomeRows(Columns):
    """Few enough rows for all their draws to be held at once."""

    def __init__(self, whole: Columns, start: int) -> None:
        self.names, self.as_written = whole.names, True
        self._whole, self._part = whole, slice(start, start + _ROWS_AT_ONCE)

    def row_name(self, row: int) -> str:
        return self._whole.row_name(self._part.start + row)

    def cells(self, name: str) -> Sequence[Any]:
        return self._whole.cells(name)[self._part]

    def numbers(self, name: str) -> Array:
        return self._whole.numbers(name)[self._part]

    def labels(self, name: str) -> list[str]:
        return self._whole.labels(name)[self._part]
