"""Draws as JSON for ArviZ, with their groups and divergences. docs/exports.md shows how to open it."""

import json

import numpy as np

from mcmc_core.typed_models.result import ModelFit


def arviz_json(fit: ModelFit) -> str:
    posterior, coords, dims, start = {}, {}, {}, 0
    for variable in fit.model.reported:
        draws = fit.trace.draws[..., start : (start := start + variable.size)]
        posterior[variable.name] = (draws if variable.groups else np.squeeze(draws, -1)).tolist()
        if variable.groups:
            dimension = ",".join(variable.index)
            dimension += "_group" * (dimension in ("chain", "draw"))
            coords[dimension], dims[variable.name] = variable.groups.labels, [dimension]
    content: dict[str, object] = {
        "attrs": {"inference_library": "MCMC Lab"},
        "posterior": posterior,
        "coords": coords,
        "dims": dims,
    }
    if fit.trace.diverged is not None:
        content["sample_stats"] = {"diverging": fit.trace.diverged.tolist()}
    return json.dumps(content)
