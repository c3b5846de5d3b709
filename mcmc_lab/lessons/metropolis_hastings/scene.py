"""What the Metropolis-Hastings lesson shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.samplers import acceptance_probability
from mcmc_lab.lesson_kit import number, panels
from mcmc_lab.lesson_kit.moves import acceptance_gauge, footprints, proposal_layers, with_room_for_gauge
from mcmc_lab.lesson_kit.panels import Window
from mcmc_lab.lessons.metropolis_hastings.captions import pseudo_code, step_in_words
from mcmc_lab.lessons.metropolis_hastings.handles import size_rulers, start_in_plane, start_on_curve
from mcmc_lab.lessons.metropolis_hastings.walk import SYMMETRIC, Walk, take_walk
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline

_RULER_ROOM = 0.2  # of the curve's height, under the axis


def walk_scene(walk: Walk) -> Scene:
    path, first, distribution = walk.run.path[0], walk.first_kept, walk.marginals[0]
    name = walk.target.names[0]
    limits = [panels.window(marginal, start) for marginal, start in zip(walk.marginals, path[0], strict=True)]
    moves = _moves_on_curve(walk, limits[0]) if walk.target.dim == 1 else _moves_on_contours(walk, *limits)
    return Scene(
        len(path) - 1,
        [
            moves,
            panels.trace_panel(path[:, 0], name, limits[0], first=first, more=_exact_centre(walk)),
            panels.histogram_panel(
                path[:, 0], name, distribution, panels.histogram_window(distribution), first=first
            ),
            panels.autocorrelation_panel(path[:, 0], first=first),
        ],
        [step_in_words(walk), panels.running_estimate(path[:, 0], name, distribution, first=first)],
        code=pseudo_code(walk),
    )


def side_by_side_scene(walks: Sequence[Walk]) -> Scene:
    distribution, first, paths = (
        walks[0].marginals[0],
        walks[0].first_kept,
        [walk.run.path[0, :, 0] for walk in walks],
    )
    name = walks[0].target.names[0]
    traces = [
        replace(
            panels.trace_panel(path, name, panels.window(distribution, path[0]), first=first),
            title=f"Size {walk.size_in_words}: {walk.run.acceptance:.0%} accepted",
        )
        for walk, path in zip(walks, paths, strict=True)
    ]
    histograms, memories = [], []
    for walk, path in zip(walks, paths, strict=True):  # a phone stacks them, so each names its size
        size, ess = f"Size {walk.size_in_words}", number(ess_bulk(path[first:]), 2)
        histogram = panels.histogram_panel(
            path, name, distribution, panels.histogram_window(distribution), first=first
        )
        histograms.append(replace(histogram, title=f"{size}: histogram"))
        memory = panels.autocorrelation_panel(path, first=first)
        memories.append(replace(memory, title=f"{size}: autocorrelation, ESS {ess}"))
    columns: dict[str, Array] = {}
    for i, (walk, path) in enumerate(zip(walks, paths, strict=True)):
        columns |= {f"x{i}": path, f"moves{i}": np.cumsum([0, *walk.run.records["accepted"][0]])}
    words = "Moves so far: {moves0}, {moves1} and {moves2}. The three chains are at {x0}, {x1} and {x2}."
    return Scene(len(paths[0]) - 1, [*traces, *histograms, *memories], [Caption([words], columns)])


def constant_panel(walk: Walk) -> Panel:
    """The start of this chain, over a second one that is run on the target as it comes."""
    plain = take_walk({**walk.settings, "constant": 1.0}).run.path[0, :, 0]
    scaled, steps = walk.run.path[0, :, 0], np.arange(min(100, len(plain)))
    label = f"target × {walk.settings['constant']:,.10g}"
    return Panel(
        f"The chains differ at {np.count_nonzero(plain != scaled)} of {len(plain) - 1:,} steps",
        Axis("step", 0, steps[-1]),
        Axis(walk.target.names[0], *panels.window(walk.marginals[0], plain[0])),
        [
            Layer("line", "draws", steps, plain[steps], label="target as it comes"),
            Layer("points", "ink", steps, scaled[steps], symbol="ring", label=label),
        ],
        "The first steps of two chains, one on the target and one on a multiple of it.",
    )


def _exact_centre(walk: Walk) -> list[Layer]:
    mean = walk.marginals[0].mean
    return [] if mean is None else [hline(float(mean), "target", label="exact mean")]


def _moves_on_curve(walk: Walk, limits: Window) -> Panel:
    path, records = walk.run.path[0], walk.run.records
    xs = np.linspace(*limits, 300)
    curve = walk.heights(walk.target.log_density(xs[:, None]))
    top = 1.05 * float(np.nanquantile(curve, 0.995))
    here = np.column_stack([path, walk.heights(walk.target.log_density(path))])
    there = np.column_stack([records["proposed"][0], walk.heights(records["proposed_log_density"][0])])
    heights = with_room_for_gauge((-_RULER_ROOM * top, top))
    handles = size_rulers(walk, float(np.interp(0.08, (0, 1), limits)), -0.8 * _RULER_ROOM * top)
    layers = [
        Layer("line", "target", xs, curve, label="target π̃"),
        _proposal_curve(walk, 0.3 * top),
        *_moves(walk, here, there, limits, heights),
    ]
    description = "The chain on the target's curve, its proposal, and a gauge that compares u with α."
    (name,), handles = walk.target.names, [start_on_curve(walk, limits), *handles]
    return Panel(
        "The move", Axis(name, *limits), Axis(f"π̃({name})", *heights), layers, description, handles=handles
    )


def _moves_on_contours(walk: Walk, x_limits: Window, y_limits: Window) -> Panel:
    path, outline = walk.run.path[0], panels.target_contours(walk.target, x_limits, y_limits)
    y_limits = with_room_for_gauge(y_limits)
    handles = size_rulers(walk, *(float(np.interp(0.04, (0, 1), limits)) for limits in (x_limits, y_limits)))
    layers = [
        *footprints(path, walk.first_kept),
        outline,
        _proposal_outline(walk),
        *_moves(walk, path, walk.run.records["proposed"][0], x_limits, y_limits),
    ]
    description = "The chain on the target's contours, its proposal, and a gauge that compares u with α."
    (x, y), handles = walk.target.names, [start_in_plane(walk, x_limits, y_limits), *handles]
    return Panel("The move", Axis(x, *x_limits), Axis(y, *y_limits), layers, description, handles=handles)


def _stamp(walk: Walk, shape: tuple[Array, Array]) -> Layer:
    """The proposal's shape, placed at the point that each step sets out from."""
    before = walk.run.path[0, :-1]
    move, stretch = np.zeros((2, len(before))), np.ones((2, len(before)))
    if walk.proposal == "independent":
        move[: walk.target.dim] = walk.medians[:, None]
    else:
        (move if walk.proposal in SYMMETRIC else stretch)[: walk.target.dim] = before.T
    tick = np.arange(1, len(before) + 1)
    return Layer(
        "stamp",
        "proposal",
        *move,
        x2=stretch[0],
        y2=stretch[1],
        shape=shape,
        tick=tick,
        show=1,
        size=1.5,
        label="proposal q",
    )


def _proposal_curve(walk: Walk, height: float) -> Layer:
    z, (size,) = np.linspace(-4, 4, 121), walk.step_size
    if walk.proposal == "uniform":
        along, density = size * np.array([-1, -1, 1, 1]), np.array([0.0, 1, 1, 0])
    elif walk.proposal == "multiplicative":
        log_factor = np.clip(size * z, -6, 6)
        along = np.exp(np.r_[log_factor[0], log_factor, log_factor[-1]])
        density = np.r_[0, np.exp(-((log_factor / size) ** 2) / 2 - log_factor), 0]
    else:
        along, density = size * z, np.exp(-(z**2) / 2)
    return _stamp(walk, (along, height * density / density.max()))


def _proposal_outline(walk: Walk) -> Layer:
    turn = np.linspace(0, 2 * np.pi, 49)
    outline = walk.step_size[:, None] * np.array([np.cos(turn), np.sin(turn)])
    if walk.proposal == "uniform":
        outline = walk.step_size[:, None] * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    elif walk.proposal == "multiplicative":
        outline = np.exp(np.minimum(outline, 50))
    return _stamp(walk, (outline[0], outline[1]))


def _moves(walk: Walk, here: Array, there: Array, x_limits: Window, y_limits: Window) -> list[Layer]:
    records = {name: values[0] for name, values in walk.run.records.items()}
    alpha = acceptance_probability(records["log_alpha"])
    return [
        *proposal_layers(here, np.nan_to_num(there), records["accepted"]),
        *acceptance_gauge(alpha, records["u"], x_limits, y_limits),
    ]
