"""Close-ups of the samplers that move along one line at a time: Gibbs and slice."""

import numpy as np

from mcmc_core.base import Array, Indices, Target
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.close_up import Mechanism
from mcmc_lab.lesson_kit.layers import chain_layer, frames
from mcmc_lab.lesson_kit.moves import fate_marks
from mcmc_lab.scene import Axis, Caption, Layer, Panel

_GRID = np.linspace(0, 1, 49)


def conditionals(chain: Chain) -> Mechanism:
    stage, target = chain.stage, chain.target
    points = np.concatenate([chain.path[:1], chain.records["visited"].reshape(-1, target.dim)])
    updated, ticks = chain.records["updated"].ravel(), np.arange(1, len(points))
    low, high = np.array(stage.windows)[updated].T
    axis, value = np.eye(target.dim)[updated], points[ticks, updated]
    first, last = (points[1:] + (end - value)[:, None] * axis for end in (low, high))
    heights = _relative(_along(target, first, last), target.log_density(points[1:]))
    share = (value - low) / (high - low)
    side = Panel(
        "The full conditional",
        Axis("the parameter being redrawn", 0, 1, hidden=True),
        Axis("", 0, 1.1, hidden=True),
        [
            frames("paths", "target", _GRID, heights, ticks, label="density along the line"),
            Layer("segments", "accepted", share, 0, x2=share, y2=1, tick=ticks, show=1, label="new value"),
        ],
        "The target along the line of the move: the distribution from which the new value is drawn.",
    )
    (x, y), (x2, y2) = stage.place(first).T, stage.place(last).T
    places = stage.place(points)
    trail = [
        Layer("segments", "proposal", x, y, x2=x2, y2=y2, tick=ticks, show=1, dash=True, label="line"),
        Layer("line", "accepted", *places.T, tick=np.append(0, ticks), show=12, tween=True),
    ]
    caption = Caption(
        [
            "The chain is at its start.",
            "With all else held fixed, {name} is redrawn from its conditional: {value}.",
        ],
        {"name": np.take(target.names, np.append(0, updated)), "value": np.append(0, value)},
        case=np.arange(len(points)) > 0,
        lines=[(), (0, 1, 2)],
    )
    return Mechanism(
        [*([] if stage.on_line else trail), chain_layer(places, np.append(0, ticks))],
        side,
        caption,
        ["take the next parameter", "draw it, given the others", "keep it: α = 1"],
        np.arange(len(chain.path)) * target.dim,
        "update",
    )


def slices(chain: Chain) -> Mechanism:
    """Each slice takes a tick for its height and first bracket, and then one for each try."""
    stage, target = chain.stage, chain.target
    cut, tried = chain.run.details["bracket"], chain.run.details["try"]
    x, stride, hit, at = cut["x"], cut["stride"], tried["hit"], tried["at"]
    slice_of_try = np.cumsum(hit) - hit
    try_ticks = np.arange(len(hit)) + slice_of_try + 2
    cut_ticks = np.append(1, try_ticks[hit][:-1] + 1)
    order = np.argsort(np.append(cut_ticks, try_ticks))
    ticks, which = np.arange(1, len(order) + 1), np.append(np.arange(len(x)), slice_of_try)[order]
    left, right = (np.append(cut[end], tried[end])[order] for end in ("left", "right"))

    # The side panel shows each widened bracket, with a margin.
    widest = np.searchsorted(slice_of_try, np.arange(len(x)))
    span = tried["right"][widest] - tried["left"][widest]
    low, width = tried["left"][widest] - 0.1 * span, 1.2 * span
    here = target.log_density(x)
    profile = _along(target, x + low[:, None] * stride, x + (low + width)[:, None] * stride)
    peak = np.maximum(profile.max(axis=1), here)
    level = np.exp(cut["height"] - peak)

    def on_side(along: Array, of: Indices) -> Array:
        return np.array([(along - low[of]) / width[of], level[of]])

    def on_stage(along: Array, of: Indices) -> Array:
        places = stage.place(x[of] + along[:, None] * stride[of]).T
        if stage.on_line:
            places[1] = stage.place(x[of])[:, 1] * np.exp(cut["height"] - here)[of]
        return places

    layers = []
    for place in (on_stage, on_side):
        (x1, y1), (x2, y2), tries = place(left, which), place(right, which), place(at, slice_of_try)
        layers.append(
            [
                Layer(
                    "segments", "proposal", x1, y1, x2=x2, y2=y2, tick=ticks, show=1, size=3, label="bracket"
                ),
                *fate_marks(tries, try_ticks, hit, ("in", "out")),
            ]
        )
    foot, top = -low / width, np.exp(here - peak)
    stem = Layer("segments", "ink", foot, 0, x2=foot, y2=top, tick=cut_ticks, show="latest", dash=True)
    side = Panel(
        "The slice, along its line",
        Axis("", 0, 1, hidden=True),
        Axis("", -0.1, 1.1, hidden=True),
        [frames("paths", "target", _GRID, _relative(profile, here), cut_ticks), stem, *layers[1]],
        "The density along the line. The slice is wherever the curve is above the bracket's height.",
    )
    try_cases = 2 + hit
    try_cases[widest] += 2
    caption = Caption(
        [
            "The chain is at its start.",
            "A height is drawn, at {share} of the density here, and a bracket is placed at random.",
            *(
                f"{bracket} A point tried in it is {fate}"
                for bracket in (
                    "The bracket has shrunk to {width}.",
                    "After stepping out, the bracket is {width} wide.",
                )
                for fate in ("outside the slice, and becomes its new end.", "in the slice: the chain moves.")
            ),
        ],
        {
            "share": np.append(0, np.exp(cut["height"] - here)[which]),
            "width": np.append(0, (right - left) * np.linalg.norm(stride, axis=1)[which]),
        },
        case=np.append(0, np.append(np.ones(len(x), dtype=int), try_cases)[order]),
        lines=[(), (0,), (2, 3), (2, 4), (1, 2, 3), (1, 2, 4)],
    )
    arrivals = np.append(0, try_ticks[hit])
    return Mechanism(
        [*layers[0], chain_layer(stage.place(np.concatenate([x, chain.path[-1:]])), arrivals)],
        side,
        caption,
        [
            "draw a height under π̃(x)",
            "step out until both ends are outside",
            "try a point in it",
            "out: shrink",
            "in: move",
        ],
        arrivals[:: target.dim],
        "move",
    )


def _along(target: Target, first: Array, last: Array) -> Array:
    """The log density on a grid along each line."""
    points = first[:, None] + _GRID[:, None] * (last - first)[:, None]
    return target.log_density(points.reshape(-1, target.dim)).reshape(len(first), -1)


def _relative(profiles: Array, also: Array) -> Array:
    return np.asarray(np.exp(profiles - np.maximum(profiles.max(axis=1), also)[:, None]))
