"""HMC and NUTS at close range. Each trajectory is replayed from the momentum that the run recorded."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_core.samplers.integrator import PhasePoint, energy, leapfrog_path
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.close_up import Mechanism, verdict_caption
from mcmc_lab.lesson_kit.layers import chain_layer
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, hline

IDEAS = {
    "hmc": "HMC flicks a puck across the bowl −log π̃, and follows it in leapfrog steps. Exact physics "
    "would keep its energy constant.",
    "nuts": "NUTS flicks a puck as HMC does, and doubles its trajectory until the ends turn back.",
}
_FAR = 1e6  # a diverging trajectory is drawn no further than this


def replayed(chain: Chain, steps: Indices, n_leapfrog: int, direction: int = 1) -> tuple[Array, Array]:
    """For each of `steps`, the puck's places `(step, n_leapfrog + 1, 2)` and its energy errors."""
    kernel = chain.run.kernel
    assert isinstance(kernel, GradientKernel)
    step_size = direction * chain.records["step_size"][steps, None]
    with np.errstate(all="ignore"):
        start: PhasePoint = kernel.init(chain.path[steps]).with_momentum(chain.records["momentum"][steps])
        path = leapfrog_path(kernel.transform, kernel.metric, start, step_size, n_leapfrog)
        errors = energy(kernel.metric, path) - energy(kernel.metric, start)
        positions = kernel.transform.constrain(path.point.reshape(-1, kernel.target.dim))
        places = chain.stage.place(positions.clip(-_FAR, _FAR)).reshape(n_leapfrog + 1, len(steps), 2)
    return places.swapaxes(0, 1), errors.T


def trajectories(chain: Chain) -> Mechanism:
    """HMC, with a tick for each trajectory."""
    steps, lengths = chain.steps, chain.records["n_leapfrog"]
    places, errors = replayed(chain, steps - 1, int(lengths.max()))
    row, count = np.nonzero(np.arange(errors.shape[1]) <= lengths[:, None])
    (x, y), error, tick = places[row, count].T, errors[row, count], row + 1
    reach = float(np.clip(1.5 * np.quantile(np.fmin(np.abs(error), 1e3), 0.95), 1e-3, 20))
    error = error.clip(-_FAR, _FAR)
    side = Panel(
        "Energy error along the trajectory",
        Axis("leapfrog step", 0, lengths.max()),
        Axis("gain in energy", -reach, reach),
        [
            hline(0, "target", label="exact physics"),
            Layer("paths", "proposal", count, error, tick=tick, show=1, tween=True),
            Layer("points", "proposal", count, error, tick=tick, show=1, size=2.5),
        ],
        "How far the energy has strayed at each leapfrog step. Its last value sets the chance of acceptance.",
    )
    layers = [
        *_divergences(chain, steps),
        Layer("paths", "proposal", x, y, tick=tick, show=1, tween=True, label="trajectory"),
        Layer("points", "proposal", x, y, tick=tick, show=1, size=2.5),
        *proposal_layers(chain)[1:],  # the trajectory takes the place of the straight line to the proposal
    ]
    said = {"error": errors[steps - 1, lengths]}
    return Mechanism(
        layers,
        side,
        verdict_caption(chain, "At the trajectory's end the energy error is {error}.", said, (0, 1, 2)),
        ["draw a momentum", "take the leapfrog steps", "α = min(1, exp(−error))", "u < α: move", "else stay"],
        np.append(0, steps),
    )


_DOUBLING = [
    "The chain is at its start.",
    "The trajectory doubles {way} in time, to {points} points. It has not turned back yet.",
    "The trajectory doubles {way} in time, to {points} points, and now turns back: a U-turn.",
    "The new half, going {way}, turns back within itself. It is thrown away.",
    "The new half, going {way}, diverges. It is thrown away.",
    "The trajectory doubles {way} in time, to {points} points, which is the most allowed.",
    "One of the {points} points is drawn as the chain's next position. Low energy makes a point likelier.",
]
_LABELS: dict[Role, str] = {"draws": "trajectory", "proposal": "new half", "rejected": "thrown away"}


def doublings(chain: Chain) -> Mechanism:
    """NUTS. Each doubling takes a tick, and so does the choice of a point."""
    doubling, starts = chain.run.details["doubling"], chain.stage.place(chain.path)
    depths = np.bincount(doubling["step"])
    lines = _both_ways(chain, depths)
    # Rows of (tick, time in leapfrog steps, doubling, x, y), for the trajectory and for its newest half.
    rows: defaultdict[Role, list[Array]] = defaultdict(list)
    cases, ways, sizes, arrivals, choices = [0], [True], [1], [0], []
    made = zip(doubling["forwards"].tolist(), doubling["valid"].tolist(), strict=True)

    def draw(role: Role, points: Array) -> None:
        rows[role].append(np.column_stack([np.full(len(points), len(cases)), points]))

    for step, line in enumerate(lines):
        path = np.array([[0, 0, *starts[step]]])
        for depth, (forwards, valid) in zip(range(depths[step]), made, strict=False):
            end = path[-1 if forwards else 0]
            times = int(end[0]) + (1 if forwards else -1) * np.arange(1, 2**depth + 1)
            new = np.column_stack([times, np.full(len(times), depth + 1), line[len(line) // 2 + times]])
            draw("draws", path)
            draw("proposal" if valid else "rejected", np.vstack([end, new]))
            if valid:
                path = np.vstack([path, new] if forwards else [new[::-1], path])
                is_last = depth + 1 == depths[step]
                cases.append(1 if not is_last else 5 if chain.records["hit_max_tree_depth"][step] else 2)
            else:
                cases.append(4 if chain.records["diverged"][step] else 3)
            ways.append(forwards)
            sizes.append(len(path))
        draw("draws", path)
        choices.append(path[np.abs(path[:, 2:] - starts[step + 1]).sum(axis=1).argmin()])
        arrivals.append(len(cases))
        cases.append(6)
        ways.append(True)
        sizes.append(len(path))

    layers, tree = _divergences(chain, np.array(arrivals[1:])), []
    for role in filter(rows.get, _LABELS):
        tick, time, level, x, y = np.concatenate(rows[role]).T
        dots = Layer("points", role, x, y, tick=tick, show=1, size=2.5)
        layers += [replace(dots, mark="paths", size=None, tween=role != "draws", label=_LABELS[role]), dots]
        tree.append(Layer("points", role, time, level, tick=tick, show=1, size=3.5))
    time, level, x, y = np.transpose(choices)
    ring = partial(Layer, "points", "accepted", tick=arrivals[1:], show=1, size=9, symbol="ring")
    reach = 1 + float(np.quantile(np.abs(np.concatenate(rows["draws"])[:, 1]), 0.95)) * 1.5
    side = Panel(
        "The doubling tree",
        Axis("leapfrog steps before and after the start", -reach, reach),
        Axis("doubling", -0.5, depths.max() + 0.5, names=[str(level) for level in range(depths.max() + 1)]),
        [*tree[::-1], ring(time, level)],  # each half begins at an older point, which keeps its own colour
        "Each point of the trajectory, by its place in time and the doubling that added it.",
    )
    caption = Caption(
        _DOUBLING,
        {"way": np.where(ways, "forwards", "backwards"), "points": sizes},
        case=cases,
        lines=[(), (0, 1), (1, 2), (1, 2), (1, 2), (1,), (3,)],
    )
    return Mechanism(
        [*layers, ring(x, y, label="chosen"), chain_layer(starts, np.array(arrivals))],
        side,
        caption,
        ["draw a momentum", "double the trajectory, either way", "stop at a U-turn", "draw a point on it"],
        np.array(arrivals),
        "move",
    )


def _both_ways(chain: Chain, depths: Indices) -> list[Array]:
    """For each step, the puck's places as far back and forth in time as its tree could reach."""
    lines: dict[int, Array] = {}
    for depth in np.unique(depths):
        steps = np.flatnonzero(depths == depth)
        back, forth = (replayed(chain, steps, 2**depth - 1, direction)[0] for direction in (-1, 1))
        lines |= zip(steps.tolist(), np.hstack([back[:, :0:-1], forth]), strict=True)
    return [lines[step] for step in range(len(depths))]


def _divergences(chain: Chain, ticks: Indices) -> list[Layer]:
    """A mark that stays where each divergent trajectory began."""
    diverged = chain.records["diverged"]
    x, y = chain.stage.place(chain.path[:-1][diverged]).T
    marks = Layer("points", "rejected", x, y, tick=ticks[diverged], size=3, symbol="diamond")
    return [replace(marks, label="a divergence began here")] if diverged.any() else []
