"""A fitted model, and what can be asked of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mcmc_core.base import Notice, Trace
from mcmc_core.base.frames import Tabular
from mcmc_core.diagnostics import Summary
from mcmc_core.typed_models.language import Model


@dataclass(frozen=True, eq=False)
class ModelFit(Tabular):
    """`trace` and `summary` hold the parameters as written, and the names defined from them alone.

    `warnings` holds those of `summary`, after any about the model itself.
    `sampler` made the draws. `model` is private, and may change.
    """

    summary: Summary
    trace: Trace
    warnings: tuple[Notice, ...]
    sampler: str
    model: Model = field(repr=False)

    def to_frame(self) -> Any:
        return self.summary.to_frame()

    def _remarks(self) -> Iterable[str]:
        return replace(self.summary, warnings=self.warnings)._remarks()
