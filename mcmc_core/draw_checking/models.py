"""The reference for a model that is typed as text, with its table."""

from dataclasses import replace
from typing import Any

from mcmc_core.base import InputError, Target
from mcmc_core.base.arrays import in_blocks
from mcmc_core.draw_checking.reference import Reference, from_long_run
from mcmc_core.formulas import Factor
from mcmc_core.typed_models.fitting import fit_model
from mcmc_core.typed_models.language import AsWritten

_DRAWS = 20_000
# Quadrature in two parameters evaluates every row of the table at about a million points.
_MOST_ROWS_IN_A_PLANE = 200
_VALUES_AT_ONCE = 200_000  # points × rows


def reference_for_model(text: str, data: Any, *, max_seconds: float | None = None) -> Reference:
    """`max_seconds` limits the CPU time of the long run."""
    fit = fit_model(text, data, draws=_DRAWS, max_seconds=max_seconds)
    written, trace, rows = AsWritten(fit.model), fit.trace, fit.model.rows
    about_run = {warning.code for warning in fit.summary.warnings}
    cautions = [warning for warning in fit.warnings if warning.code not in about_run]
    for warning in cautions:
        if warning.code == "improper_posterior":
            raise InputError(f"There is no exact answer to compare with. {warning.message}")
    dim = len(written.names)  # the trace goes on with the names that are defined from the parameters
    trace = replace(trace, names=trace.names[:dim], draws=trace.draws[:, :, :dim])
    size = _VALUES_AT_ONCE // max(rows, 1)
    target = Target(in_blocks(written.log_density, size), names=written.names, bounds=written.bounds.tolist())
    prior = Factor("it", in_blocks(written.log_prior, size), is_prior=True)
    reference = from_long_run(trace, target, [prior], integrate=dim == 1 or rows <= _MOST_ROWS_IN_A_PLANE)
    notes = (f"About the model: {warning.message}" for warning in cautions)
    return replace(reference, notes=[*reference.notes, *notes])
