"""A fitted model, and what can be asked of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from mcmc_core.base import Notice, Trace
from mcmc_core.base.frames import Tabular
from mcmc_core.diagnostics import Summary
from mcmc_core.typed_models.discrete import Chances
from mcmc_core.typed_models.language import Model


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

    def to_frame(self) -> Any:
        return self.summary.to_frame()

    def _remarks(self) -> Iterable[str]:
        return replace(self.summary, warnings=self.warnings)._remarks()
