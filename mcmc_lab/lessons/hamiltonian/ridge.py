"""The story's pictures of a puck: in the patients' bowl, and on a narrow ridge."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.samplers.integrator import MAX_ENERGY_ERROR, energy, leapfrog_path
from mcmc_core.samplers.metric import DenseMetric, Metric
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import number, patients
from mcmc_lab.lesson_kit.layers import ellipses
from mcmc_lab.lessons.hamiltonian.puck import fixed_hmc, identity
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline

RHO = 0.95
RIDGE = correlated(RHO)
START = np.array([-1.3, -1.1])
LIMITS = (-3.0, 3.0)


def ridge_panel(
    title: str,
    layers: Sequence[Layer],
    description: str,
    *,
    wide: bool = False,
    rho: float = RHO,
    sd: float = 1,
) -> Panel:
    axes = Axis("first unknown", *LIMITS), Axis("second unknown", *LIMITS)
    span = (12 if wide else 6), 2
    return Panel(
        title,
        *axes,
        [ellipses("target", rho, (0.5, 0.9, 0.99), sd=sd, size=1.2), *layers],
        description,
        span=span,
        square=wide,
    )


def slide(
    start: Array,
    momentum: Array,
    step_size: float,
    n: int,
    *,
    on: Target = RIDGE,
    metric: Metric | None = None,
) -> tuple[Array, Array]:
    """The puck's positions, `(n + 1, dim)`, and its energy errors."""
    kernel = fixed_hmc(on, metric or identity(on), 1.0, 1)
    puck = kernel.init(start[None]).with_momentum(momentum[None])
    path = leapfrog_path(kernel.transform, kernel.metric, puck, step_size, n)
    return path.point[:, 0], (energy(kernel.metric, path) - energy(kernel.metric, puck))[:, 0]


def puck_layer(point: Array, label: str = "start") -> Layer:
    return Layer("points", "ink", *point, size=6, label=label)


def trajectory_layers(path: Array, *, dots: bool = True, label: str = "trajectory") -> list[Layer]:
    line = Layer("line", "proposal", *path.T, size=2, label=label)
    return [line, Layer("points", "proposal", *path.T, size=3)] if dots else [line]


def patients_bowl() -> Scene:
    yes, no = patients.RECOVERED, patients.NOT_RECOVERED
    target = Target(patients.TARGET.log_density, gradient=lambda p: yes / p - no / (1 - p))
    p = slide(np.array([0.35]), np.zeros(1), 0.008, 150, on=target)[0][:, 0]
    grid, ticks = np.linspace(0.01, 0.995, 198), np.arange(len(p))

    def depth(p: Array) -> Array:
        return -np.log(patients.height(p))

    push = yes / p - no / (1 - p)
    puck = Layer("points", "ink", p, depth(p), tick=ticks, show=1, size=7, label="puck")
    curve = Layer("line", "target", grid, patients.height(grid), size=2.5)
    on_top = replace(puck, y=patients.height(p), label="")
    hill = patients.height_panel([curve, on_top], "The patients' posterior: a hill")
    arrow = replace(puck, mark="arrows", role="series4", x2=p + push / 150, y2=depth(p), size=2.5)
    bowl = Panel(
        "Upside down: a bowl",
        patients.P_AXIS,
        Axis("−log(height)", -0.4, 5),
        [replace(curve, y=depth(grid)), replace(arrow, label="push"), puck],
        "Minus the log of the height makes a bowl, in which a puck swings from side to side.",
    )
    words = [f"At p = {{p:2}} the slope pushes the puck to the {side}." for side in ("left", "right")]
    return Scene(len(p) - 1, [hill, bowl], [Caption(words, {"p": p}, case=push > 0)])


def flick(degrees: Array) -> Array:
    return np.transpose(1.2 * np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]))


def flicked(degrees: Array) -> Scene:
    path, (x, y) = slide(START, flick(degrees), 0.04, 70)[0], START + flick(degrees)
    layers = [
        *trajectory_layers(path, dots=False),
        Layer("arrows", "series4", *START, x2=x, y2=y, size=2.5, label="flick"),
        Layer("points", "proposal", *path[-1], size=7, label="end"),
        puck_layer(START),
    ]
    panel = ridge_panel("The ridge's bowl, from above", layers, "One flick's trajectory.", wide=True)
    distance = np.linalg.norm(path[-1] - START)
    return Scene.at_rest([panel], f"One flick carries the puck a distance of {distance:.1f}.")


def stepped(step_size: float) -> Scene:
    n, fine, momentum = 12, 0.03, np.array([1.3, 0.1])
    path, error = slide(START, momentum, step_size, n)
    exact, _ = slide(START, momentum, fine, round(n * step_size / fine))
    in_view = np.append(np.abs(path).max(axis=1) > LIMITS[1], True).argmax() + 1  # until it leaves
    gained = np.column_stack([np.arange(n + 1), error.clip(-1e3, 1e3)])
    gain = Panel(
        "Energy error",
        Axis("leapfrog step", 0, n),
        Axis("energy gained", -1, 10),
        [hline(0, "draws", label="real puck"), *trajectory_layers(gained, label="")],
        "The energy that the simulated puck has gained after each step.",
        span=(6, 2),
    )
    real = Layer("line", "draws", *exact.T, size=2.5, label="real puck")
    layers = [*trajectory_layers(path[:in_view], label="simulated"), real, puck_layer(START, "")]
    panel = ridge_panel(f"{n} leapfrog steps", layers, "The simulated puck, with a dot for each step.")
    size, fate = number(error[-1], 2), f"so the end is accepted with chance {np.exp(-max(error[-1], 0)):.2f}."
    if error[-1] > MAX_ENERGY_ERROR:
        size, fate = f"over {MAX_ENERGY_ERROR:,.0f}", "and the puck has flown off: a divergence."
    return Scene.at_rest([panel, gain], f"The final energy error is {size}, {fate}")


def with_mass_matrix(share: float) -> Scene:
    """M⁻¹ is the covariance to this power, and the step is always a quarter of the longest stable one."""
    (variances, axes), start = np.linalg.eigh([[1, RHO], [RHO, 1]]), np.array([-1.5, -1.5])
    factor = axes * variances ** (share / 2) @ axes.T
    narrowest, widest = variances ** ((1 - share) / 2)
    n = round(np.pi * widest / (narrowest / 2))  # half a swing along the ridge
    momentum = np.linalg.solve(factor, [0.8, -0.8])
    path, _ = slide(start, momentum, narrowest / 2, n, metric=DenseMetric(factor @ factor))
    stretched = np.linalg.solve(factor, path.T).T
    panel = ridge_panel(
        "From end to end, in the new units",
        [*trajectory_layers(stretched), puck_layer(stretched[0])],
        "A dot for each leapfrog step.",
        wide=True,
        rho=(widest**2 - narrowest**2) / (widest**2 + narrowest**2),
        sd=np.hypot(widest, narrowest) / np.sqrt(2),
    )
    return Scene.at_rest([panel], f"The puck runs the ridge's length in {n} leapfrog steps.")


def slid_for(n: int) -> Scene:
    start = np.array([-1.5, -1.5])
    path, _ = slide(start, np.array([0.4, -0.4]), 0.12, 72)
    distances = np.linalg.norm(path - start, axis=1)
    gone = Panel(
        "Distance from the start",
        Axis("leapfrog steps", 0, len(path) - 1),
        Axis("distance", 0, 1.15 * distances.max()),
        trajectory_layers(np.column_stack([np.arange(n + 1), distances[: n + 1]]), dots=False, label=""),
        "The distance grows until the puck turns back, and then shrinks.",
        span=(6, 2),
    )
    end = Layer("points", "proposal", *path[n], size=7, label="end")
    layers = [*trajectory_layers(path[: n + 1], dots=False), end, puck_layer(start)]
    late = n - distances.argmax()
    words = "This is the U-turn: the furthest that it gets."
    if abs(late) > 2:
        words = "It has turned, and is undoing its own work." if late > 0 else "It is still moving away."
    return Scene.at_rest([ridge_panel("One flick", layers, "The trajectory so far."), gone], words)
