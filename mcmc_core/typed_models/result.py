"""A fitted model, and what can be asked of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcmc_core.base import Notice, Trace
from mcmc_core.base.frames import Tabular
from mcmc_core.diagnostics import Summary
from mcmc_core.inference.options import check_whole
from mcmc_core.typed_models.discrete import Chances
from mcmc_core.typed_models.language import Columns, Model
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.predictive.checking import Checker, StatisticCheck
from mcmc_core.typed_models.predictive.prediction import Predictions, predict


@dataclass(frozen=True, eq=False)
class ModelFit(Tabular):
    """`trace` and `summary` hold the parameters as written, the names defined from them, and predictions.

    `warnings` holds those of `summary`, after any about the model itself.
    `sampler` made the draws. `chances` has each discrete unknown's chance of each value.
    `model` is private, and may change.
    """

    summary: Summary
    trace: Trace
    warnings: tuple[Notice, ...]
    sampler: str
    model: Model = field(repr=False)
    chances: Mapping[str, Chances] = field(default_factory=dict, repr=False)

    @property
    def in_trace(self) -> list[Variable]:
        """All that is reported, except labels in very many rows, which have only their chances."""
        names = set(self.trace.names)
        return [v for v in (*self.model.reported, *self.model.drawn) if v.names[0] in names]

    def predict(self, data: Any, *, seed: int = 0) -> Predictions:
        """For new rows, given as the data were. A group that the data lack is drawn as the model says."""
        columns = data if isinstance(data, Columns) else Columns(data)
        return predict(self.model, self.trace, columns, _generator(seed))

    def check(self, statistic: str, *, seed: int = 0) -> StatisticCheck:
        """Compare a statistic of the data, such as "sd(y)/mean(y)", with tables simulated from the fit."""
        return Checker(self.model, statistic).run(self.trace, _generator(seed))

    def to_frame(self) -> Any:
        return self.summary.to_frame()

    def _remarks(self) -> Iterable[str]:
        return replace(self.summary, warnings=self.warnings)._remarks()


def _generator(seed: int) -> np.random.Generator:
    check_whole(0, seed=seed)
    return np.random.default_rng(seed)
