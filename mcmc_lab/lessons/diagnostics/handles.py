"""The end of burn-in, the furthest start and the step size, as handles on the live picture."""

import numpy as np

from mcmc_lab.lesson_kit.handles import knob, ruler
from mcmc_lab.lessons.diagnostics.chains import LEAST_KEPT, Chains, starts_of
from mcmc_lab.lessons.diagnostics.settings import BURN_INS, DISTANCES, STEP_SIZES, rough_width
from mcmc_lab.scene import Handle, Layer, Panel, Stops


def on_trace(chains: Chains, trace: Panel) -> list[Handle]:
    settings = chains.settings
    burn_in, distance = settings["burn_in"], settings["distance"]
    ends = sorted({burn_in, *(end for end in BURN_INS if end <= settings["steps"] - LEAST_KEPT)})
    y = trace.y.low + 0.12 * (trace.y.high - trace.y.low)
    cut = Layer("segments", "ink", ends, -np.inf, x2=ends, y2=np.inf, dash=True)
    handles = [knob("burn_in", "end of burn-in", burn_in, Stops(ends, ends, y, preview=[cut]))]
    if settings["starts"] != "together":
        distances = sorted({distance, *DISTANCES})
        ys = [starts_of(chains.target, settings["starts"], d)[-1, chains.watched] for d in distances]
        stops = Stops(distances, 0, ys, texts=[f"{y:.3g}" for y in ys])
        handles.append(knob("distance", "furthest start", distance, stops))
    return handles


def step_ruler(chains: Chains, histogram: Panel) -> Handle:
    """A bar as long as the step size, cut short where it would leave the panel."""
    size, (low, high) = chains.settings["size"], (histogram.x.low, histogram.x.high)
    values = sorted({size, *STEP_SIZES})
    sizes = rough_width(chains.settings) * np.array(values)
    x, y = low + 0.03 * (high - low), 0.85 * histogram.y.high
    ends = np.minimum(x + sizes, high)
    stops = Stops(values, ends, y, texts=[f"{each:.3g}" for each in sizes])
    return ruler("size", "step size", size, stops, (x, y))
