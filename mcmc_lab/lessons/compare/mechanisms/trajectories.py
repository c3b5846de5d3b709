"""Close-ups of the samplers that simulate a frictionless puck: HMC and NUTS."""

from collections import defaultdict
from functools import partial

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.integrator import energy, leapfrog_path
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_lab.lessons.compare.mechanisms.parts import Mechanism, Shown, chain_layer, fates, verdict_caption
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, hline


def leapfrog(shown: Shown) -> Mechanism:
    kernel, steps = shown.run.kernel, shown.steps
    assert isinstance(kernel, Hamiltonian)
    n_steps = int(shown.records["n_leapfrog"][0])
    start = kernel.init(shown.path[:-1]).with_momentum(shown.records["momentum"])
    path = leapfrog_path(kernel.transform, kernel.metric, start, kernel.step_size, n_steps)
    error = (energy(kernel.metric, path) - energy(kernel.metric, start)).T
    points = path.point.swapaxes(0, 1).reshape(-1, kernel.target.dim)
    x, y = shown.stage.place(kernel.transform.constrain(points)).T
    tick, count = (
        np.repeat(steps, n_steps + 1),
        np.tile(np.arange(n_steps + 1), len(steps)),
    )
    reach = float(np.clip(1.5 * np.quantile(np.fmin(np.abs(error), 1e3), 0.95), 1e-3, 20))
    side = Panel(
        "Energy error along the path",
        Axis("leap", 0, n_steps),
        Axis("gain in energy", -reach, reach),
        [
            hline(0, "target", label="exact physics"),
            Layer("paths", "proposal", count, error, tick=tick, show=1, tween=True),
            Layer("points", "proposal", count, error, tick=tick, show=1, size=2.5),
        ],
        "How far the energy has strayed after each leap. Its final value sets the chance of acceptance.",
    )
    layers = [
        Layer("paths", "proposal", x, y, tick=tick, show=1, tween=True, label="leapfrog path"),
        Layer("points", "proposal", x, y, tick=tick, show=1, size=2.5),
        *fates(shown)[1:],  # the path takes the place of the straight line to the proposal
    ]
    lead = f"After {n_steps} leap{'s' * (n_steps > 1)} the energy is off by {{error}}."
    return Mechanism(
        layers,
        side,
        verdict_caption(shown, lead, {"error": error[:, -1]}, (0, 1, 2)),
        [
            "flick: draw a momentum",
            "follow the leapfrog path",
            "α = min(1, exp(−error))",
            "u < α: move",
            "else stay",
        ],
        np.append(0, steps),
    )


_DOUBLING = [
    "The chain is at its start.",
    "The path doubles {way} in time, to {points} points. Its ends still head apart.",
    "The path doubles {way} in time, to {points} points, and its ends now turn back: a U-turn.",
    "The new half, going {way}, turns back within itself. It is thrown away.",
    "The new half, going {way}, diverges. It is thrown away.",
    "The path doubles {way} in time, to {points} points, which is the most allowed.",
    "One of the {points} points is chosen, by its weight exp(−energy). The chain moves there.",
]


def doublings(shown: Shown) -> Mechanism:
    """Each doubling takes a tick, and so does the choice of a point."""
    kernel, doubling = shown.run.kernel, shown.run.details["doubling"]
    assert isinstance(kernel, NoUTurn)
    starts, pucks = shown.stage.place(shown.path), kernel.init(shown.path[:-1])
    # Rows of (tick, time in leaps, doubling, x, y), for the path so far and for its newest half.
    rows: defaultdict[Role, list[Array]] = defaultdict(list)
    cases, ways, sizes, arrivals = [0], [True], [1], [0]
    choices = []  # rows as on the path

    def draw(role: Role, points: Array) -> None:
        rows[role].append(np.insert(points, 0, len(cases), axis=1))

    for step in range(len(starts) - 1):
        mine = doubling["step"] == step
        puck = pucks.with_momentum(shown.records["momentum"])
        puck = puck._make(field[[step, step]] for field in puck)
        both_ways = kernel.step_size * np.array([[-1.0], [1.0]])
        flown = leapfrog_path(kernel.transform, kernel.metric, puck, both_ways, 2 ** mine.sum()).point
        path = np.array([[0, 0, *starts[step]]])
        for depth, (forwards, valid) in enumerate(
            zip(doubling["forwards"][mine], doubling["valid"][mine], strict=True)
        ):
            end = path[-1 if forwards else 0]
            points = flown[int(abs(end[0])) + 1 :, int(forwards)][: 2**depth]
            half = shown.stage.place(kernel.transform.constrain(points))
            times = end[0] + (1 if forwards else -1) * np.arange(1, len(half) + 1)
            new = np.column_stack([times, np.full(len(half), depth + 1), half])
            draw("draws", path)
            draw("proposal" if valid else "rejected", np.vstack([end, new]))
            if valid:
                path = np.vstack([path, new] if forwards else [new[::-1], path])
                cases.append(
                    1 if depth + 1 < mine.sum() else 5 if shown.records["hit_max_tree_depth"][step] else 2
                )
            else:
                cases.append(4 if shown.records["diverged"][step] else 3)
            ways.append(forwards)
            sizes.append(len(path))
        draw("draws", path)
        choices.append(path[np.abs(path[:, 2:] - starts[step + 1]).sum(axis=1).argmin()])
        arrivals.append(len(cases))
        cases.append(6)
        ways.append(True)
        sizes.append(len(path))

    labels: dict[Role, str] = {"draws": "path so far", "proposal": "new half", "rejected": "thrown away"}
    layers, tree = [], []
    for role in filter(rows.get, labels):
        tick, time, level, x, y = np.concatenate(rows[role]).T
        layers.append(
            Layer("paths", role, x, y, tick=tick, show=1, tween=role != "draws", label=labels[role])
        )
        layers.append(Layer("points", role, x, y, tick=tick, show=1, size=2.5))
        tree.append(Layer("points", role, time, level, tick=tick, show=1, size=3.5))
    time, level, x, y = np.transpose(choices)
    ring = partial(Layer, "points", "accepted", tick=arrivals[1:], show=1, size=9, symbol="ring")
    deepest = int(doubling["depth"].max()) + 1
    reach = 1 + float(np.quantile(np.abs(np.concatenate(rows["draws"])[:, 1]), 0.95)) * 1.5
    side = Panel(
        "The doubling tree",
        Axis("leaps before and after the start", -reach, reach),
        Axis("doubling", -0.5, deepest + 0.5, names=[str(level) for level in range(deepest + 1)]),
        [*tree[::-1], ring(time, level)],  # each half begins at an older point, which keeps its own colour
        "Each point of the path, by its place in time and the doubling that added it.",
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
        ["flick: draw a momentum", "double the path, either way", "stop at a U-turn", "choose a point on it"],
        np.array(arrivals),
        "move",
    )
