"""Draws as JSON for ArviZ, with their groups, divergences and pointwise log likelihood.

docs/exports.md shows how to open it.
"""

import json
from collections import Counter

import numpy as np

from mcmc_core.base import Array
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.predictive.pointwise import log_likelihood
from mcmc_core.typed_models.result import ModelFit

MAX_LOG_LIKELIHOODS = 16_000_000  # draws × observed values: about 160 MB of text


def arviz_json(fit: ModelFit, most: int = MAX_LOG_LIKELIHOODS) -> str:
    model, column = fit.model, {name: i for i, name in enumerate(fit.trace.names)}
    posterior, coords, dims = {}, {}, {}
    for variable in fit.in_trace:
        draws = fit.trace.draws[..., (start := column[variable.names[0]]) : start + variable.size]
        name = variable.name + "_missing" * (variable.gaps is not None)
        posterior[name] = (draws if variable.groups else np.squeeze(draws, -1)).tolist()
        if variable.groups:
            dimension = ",".join(variable.index) if variable.gaps is None else f"{name}_row"
            dimension += "_group" * (dimension in ("chain", "draw"))
            coords[dimension], dims[name] = variable.groups.labels, [dimension]
    content: dict[str, object] = {
        "attrs": {"inference_library": "MCMC Lab"},
        "posterior": posterior,
        "coords": coords,
        "dims": dims,
    }
    if fit.trace.diverged is not None:
        content["sample_stats"] = {"diverging": fit.trace.diverged.tolist()}
    if not model.observations or left_out(fit, most):
        return json.dumps(content)
    repeats = Counter(line.name for line in model.observations)
    lines = {
        line.name + f" (observation {i})" * (repeats[line.name] > 1): line
        for i, line in enumerate(model.observations, 1)
    }
    content["observed_data"] = {
        name: np.asarray(known(model, line.left, line.rows)).tolist() for name, line in lines.items()
    }
    entries = (
        f"{json.dumps(name)}: {_nested(log_likelihood(model, line, fit.trace.draws))}"
        for name, line in lines.items()
    )
    return f'{json.dumps(content)[:-1]}, "log_likelihood": {{{", ".join(entries)}}}}}'


def left_out(fit: ModelFit, most: int = MAX_LOG_LIKELIHOODS) -> str:
    """A sentence, if the log likelihood is too large for the file."""
    values = sum(len(line.rows) for line in fit.model.observations)
    if values * fit.trace.draws[..., 0].size <= most:
        return ""
    return (
        "The file for ArviZ has no pointwise log likelihood, which would hold over "
        f"{most:,} numbers. To have it, ask for at most {most // values:,} draws."
    )


def _nested(values: Array) -> str:
    """A draw at a time, and to six decimals: as one list of floats it would take ten times the memory."""
    if values.ndim == 1:
        return json.dumps(values.round(6).tolist(), separators=(",", ":"))
    return f"[{','.join(map(_nested, values))}]"
