"""What the Metropolis-Hastings lesson shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit.layers import CIRCLE, stems
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.lesson_kit.starts import start_on_stage
from mcmc_lab.lessons.metropolis_hastings.captions import pseudo_code, step_in_words
from mcmc_lab.lessons.metropolis_hastings.handles import size_rulers
from mcmc_lab.lessons.metropolis_hastings.walk import SYMMETRIC, Walk, start_sliders, take_walk
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene

_RULER_ROOM = 0.2  # of the curve's height, under the axis
_MOST_STEMS = 80  # with more whole numbers in view, the target is drawn as a curve


def walk_scene(walk: Walk) -> Scene:
    draws, moves = walk.draws(), _moves_on_curve(walk) if walk.stage.on_line else _moves_on_contours(walk)
    return Scene(
        len(walk.steps),
        [moves, draws.trace(*draws.mean_line()), draws.histogram(), draws.autocorrelation()],
        [step_in_words(walk), draws.in_words()],
        code=pseudo_code(walk),
    )


def side_by_side_scene(walks: Sequence[Walk]) -> Scene:
    traces, histograms, autocorrelations = [], [], []
    columns: dict[str, Array] = {}
    for i, walk in enumerate(walks):
        # A phone stacks the panels, so each names its size.
        draws, size = walk.draws(), f"Size {walk.size_in_words}"
        ess = draws.ess_text
        traces.append(draws.trace().titled(f"{size}: {walk.run.acceptance:.0%} accepted"))
        histograms.append(draws.histogram().titled(f"{size}: histogram"))
        autocorrelations.append(draws.autocorrelation().titled(f"{size}: autocorrelation, ESS {ess}"))
        columns |= {f"x{i}": draws.values, f"moves{i}": np.cumsum([0, *walk.records["accepted"]])}
    words = "Moves so far: {moves0}, {moves1} and {moves2}. The three chains are at {x0}, {x1} and {x2}."
    return Scene(len(walks[0].steps), [*traces, *histograms, *autocorrelations], [Caption([words], columns)])


def constant_panel(walk: Walk) -> Panel:
    """The start of this chain, over a second one that is run on the target as it comes."""
    plain = take_walk({**walk.settings, "constant": 1.0}).path[:, 0]
    scaled, steps = walk.path[:, 0], np.arange(min(100, len(plain)))
    label = f"target × {walk.settings['constant']:,.10g}"
    return Panel(
        f"The chains differ at {np.count_nonzero(plain != scaled)} of {len(plain) - 1:,} steps",
        Axis("step", 0, steps[-1]),
        Axis(walk.target.names[0], *walk.stage.windows[0]),
        [
            Layer("line", "draws", steps, plain[steps], label="target as it comes"),
            Layer("points", "ink", steps, scaled[steps], symbol="ring", label=label),
        ],
        "The first steps of two chains, one on the target and one on a multiple of it.",
    )


def _moves_on_curve(walk: Walk) -> Panel:
    x = Axis(walk.target.names[0], *walk.stage.windows[0])
    xs, curve = walk.place(np.linspace(x.low, x.high, 300)[:, None]).T
    top = 1.05 * float(np.quantile(curve, 0.995))
    y = Axis(f"π̃({x.label})", -_RULER_ROOM * top, 1.05 * top)
    target = Layer("line", "target", xs, curve, label="target π̃")
    if any(walk.target.whole) and x.high - x.low < _MOST_STEMS:
        values = np.arange(np.ceil(x.low), x.high)[:, None]
        target = stems("target", *walk.place(values).T, size=4, label=target.label)
    layers = [target, _proposal_curve(walk, 0.3 * top)]
    return _moves(walk, x, y, layers, np.array([x.low + 0.08 * (x.high - x.low), 0.8 * y.low]))


def _moves_on_contours(walk: Walk) -> Panel:
    layers = [*walk.footprints(), walk.stage.exact_layer, _proposal_outline(walk)]
    low, high = np.transpose(walk.stage.windows)
    return _moves(walk, *walk.stage.axes, layers, low + [0.04, 0.05] * (high - low))


def _moves(walk: Walk, x: Axis, y: Axis, layers: list[Layer], ruler_origin: Array) -> Panel:
    start = start_on_stage(walk, walk.settings, start_sliders(walk.settings))
    return Panel(
        "The move",
        x,
        y,
        [*layers, *proposal_layers(walk, walk.place)],
        f"The chain on the target's {'curve' if walk.stage.on_line else 'contours'}, and its proposal.",
        handles=[start, *size_rulers(walk, ruler_origin)],
    )


def _stamp(walk: Walk, shape: tuple[Array, Array]) -> Layer:
    """The proposal's shape, placed at the point that each step sets out from."""
    before = walk.path[:-1]
    move, stretch = np.zeros((2, len(before))), np.ones((2, len(before)))
    if walk.proposal == "independent":
        move[: walk.target.dim] = walk.medians[:, None]
    else:
        (move if walk.proposal in SYMMETRIC else stretch)[: walk.target.dim] = before.T
    stamp = Layer("stamp", "proposal", *move, x2=stretch[0], y2=stretch[1], shape=shape, label="proposal q")
    return replace(stamp, tick=walk.steps, show=1, size=1.5)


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
    outline = walk.step_size[:, None] * CIRCLE
    if walk.proposal == "uniform":
        outline = walk.step_size[:, None] * np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    elif walk.proposal == "multiplicative":
        outline = np.exp(np.minimum(outline, 50))
    return _stamp(walk, (outline[0], outline[1]))
