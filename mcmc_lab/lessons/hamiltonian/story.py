"""The story: a gradient turns a stagger into a glide, until the steps are too long."""

import math
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.numerics.distributions import Normal
from mcmc_core.samplers import Metropolis, NormalStep, Run, run_chains
from mcmc_core.samplers.integrator import MAX_ENERGY_ERROR
from mcmc_core.samplers.metric import DenseMetric
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_core.teaching.targets import normal_nd
from mcmc_lab.lesson_kit import number, panels
from mcmc_lab.lesson_kit.close_up import Shown, chain_layer
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.hamiltonian.bowl import bowl_beat
from mcmc_lab.lessons.hamiltonian.pictures import doublings, replayed
from mcmc_lab.lessons.hamiltonian.puck import fixed_hmc, identity, recorded
from mcmc_lab.lessons.hamiltonian.ridge import (
    CIRCLE,
    COVARIANCE,
    LIMITS,
    RIDGE,
    START,
    puck_layer,
    ridge_panel,
    slide,
    trajectory_layers,
)
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, STEP_SIZE, N_LEAPFROG, STEPS, COMPARED = 1, 0.12, 17, 200, 50
STEP_SIZES = (0.03, 0.06, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.44, 0.46, 0.5)
TREE_SEED = 35  # an example that is easy to read: a wide arc, and a long move
FLICK = np.array([1.3, 0.1])


def story() -> Story:
    run = recorded(fixed_hmc(RIDGE, identity(RIDGE), STEP_SIZE, N_LEAPFROG), START, STEPS, SEED)
    shown = Shown(Stage(RIDGE), run)
    return [_stagger(), bowl_beat(), _flick(), _glide(shown), _leapfrog(), _u_turn(), _mass(), _whole(shown)]


def walk(step_size: float, steps: int) -> Run:
    kernel = Metropolis(RIDGE, NormalStep(step_size))
    return run_chains(kernel, draws=steps, chains=1, start=START, seed=SEED, records=True)


def _stagger() -> Beat:
    path, ticks = walk(0.3, 100).path[0], np.arange(101)
    trail = Layer("line", "draws", *path.T, tick=ticks, size=1.5, label="its path")
    panel = ridge_panel(
        "A random walk on the contours of a ridge",
        [trail, chain_layer(path, ticks)],
        "A random walk's path, which doubles back on itself and covers only part of the ridge.",
        wide=True,
    )
    return Beat(
        id="stagger",
        heading="A random walk staggers",
        text="Two unknowns form a narrow ridge. Long jumps fall off it, so Metropolis takes short ones, "
        "each in a fresh random direction: a **random walk**. Many undo the one before. After 100 steps, "
        "much of the ridge is still unvisited.\n\nCould a chain *keep going*, and steer by the target's "
        "shape?",
        scene=Scene(100, [panel], [Caption(["Steps so far: {n}."], {"n": ticks})]),
        action=Play(speed=20),
    )


def _flick() -> Beat:
    degrees = np.arange(0, 360, 20)
    momenta = 1.2 * np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    paths, tips = slide(START, momenta, 0.04, 70)[0], START + momenta

    def flicked(path: Array, tip: Array) -> Scene:
        layers = [
            *trajectory_layers(path, dots=False),
            Layer("arrows", "series4", *START, x2=tip[0], y2=tip[1], size=2.5, label="flick"),
            Layer("points", "proposal", *path[-1], size=7, label="end"),
            puck_layer(START),
        ]
        panel = ridge_panel("The ridge's bowl, from above", layers, "One flick's trajectory.", wide=True)
        words = f"One flick carries the puck a distance of {np.linalg.norm(path[-1] - START):.1f}."
        return Scene(0, [panel], [Caption([words])])

    scenes = [flicked(path, tip) for path, tip in zip(paths, tips, strict=True)]
    return Beat(
        id="flick",
        heading="Flick the puck, and it follows the valley",
        text="Upside down, the ridge is a long valley. A flick gives the puck **momentum**, which keeps it "
        "going while the walls steer it. Its path is called a **trajectory**.\n\nDrag the arrow's tip to "
        "aim. Even a flick straight at a wall swings back into the valley.",
        scene=scenes[0],
        action=Drag("aim", [f"{angle}°" for angle in degrees], scenes, x=tips[:, 0], y=tips[:, 1]),
    )


def _glide(shown: Shown) -> Beat:
    jumps = shown.records["proposed"][:COMPARED] - shown.path[:COMPARED]
    # A round normal step of this size has the same mean length as the trajectories' jumps.
    rival = walk(float(np.linalg.norm(jumps, axis=1).mean()) / math.sqrt(math.pi / 2), COMPARED)
    ticks = np.arange(1, COMPARED + 1)
    places = replayed(shown, ticks - 1, N_LEAPFROG)[0]

    def lane(title: str, run: Run, routes: Array) -> Panel:
        (x, y), yes = run.records["proposed"][0, :COMPARED].T, run.records["accepted"][0, :COMPARED]
        layers = [
            Layer("points", "accepted", x[yes], y[yes], tick=ticks[yes], size=4, label="accepted"),
            Layer("points", "rejected", x[~yes], y[~yes], tick=ticks[~yes], symbol="cross", label="rejected"),
            Layer("paths", "proposal", *routes.reshape(-1, 2).T, tick=ticks.repeat(routes.shape[1]), show=1),
            Layer("paths", "proposal", *routes[0].T, tick=0, show=1),
            Layer("points", "proposal", *routes[0, -1], tick=0, show=1, size=6),
            replace(chain_layer(run.path[0, : COMPARED + 1], np.r_[0, ticks]), label=""),
        ]
        return ridge_panel(title, layers, "Where each proposal landed, and whether it was accepted.")

    straight = np.stack([rival.path[0, :-1], rival.records["proposed"][0]], axis=1)
    counts = {
        name: np.r_[0, run.records["accepted"][0, :COMPARED].cumsum()]
        for name, run in (("walk", rival), ("hmc", shown.run))
    }
    words = [
        "Each chain has made its first proposal.",
        "Of {n} proposals, the walk has {walk} accepted, and HMC {hmc}.",
    ]
    result = f"HMC had {counts['hmc'][-1]} of {COMPARED} accepted, and the random walk {counts['walk'][-1]}."
    return Beat(
        id="glide",
        heading="Propose the trajectory's end",
        text="Flick at random, let the puck slide for a while, and propose where it ends. Accept or reject, "
        "then flick again. That is **Hamiltonian Monte Carlo**, or **HMC**.\n\nA random walk will try "
        "straight jumps as long.",
        scene=Scene(
            COMPARED,
            [lane("Random walk", rival, straight), lane("HMC", shown.run, places)],
            [Caption(words, counts | {"n": np.r_[0, ticks]}, case=np.r_[0, ticks] > 0)],
        ),
        action=Predict(
            "HMC's proposals land far away. How many will be accepted?",
            [
                Guess(
                    "Few: long moves are rejected", f"That holds for jumps in a random direction. {result}"
                ),
                Guess("About half", f"That suits a tuned random walk, but the puck is steered. {result}"),
                Guess("Nearly all", f"The bowl keeps the puck among likely values. {result}", right=True),
            ],
            speed=5,
        ),
    )


def _leapfrog() -> Beat:
    n, limit = 12, 10.0
    paths, errors = slide(START, np.tile(FLICK, (len(STEP_SIZES), 1)), np.array(STEP_SIZES)[:, None], n)

    fine = 0.03
    exact = slide(START, FLICK[None], fine, round(n * STEP_SIZES[-1] / fine))[0][0]

    def stepped(step_size: float, path: Array, error: Array) -> Scene:
        in_view = np.append(np.abs(path).max(axis=1) > LIMITS[1], True).argmax() + 1  # until it leaves
        steps, drawn = np.arange(n + 1), error.clip(-1e3, 1e3)
        gain = Panel(
            "Energy error",
            Axis("leapfrog step", 0, n),
            Axis("energy gained", -1, limit),
            [
                hline(0, "draws", label="real puck"),
                Layer("line", "proposal", steps, drawn, size=2),
                Layer("points", "proposal", steps, drawn, size=3),
            ],
            "The energy that the simulated puck has gained after each step.",
            span=(6, 2),
        )
        real = Layer(
            "line", "draws", *exact[: round(n * step_size / fine) + 1].T, size=2.5, label="real puck"
        )
        layers = [*trajectory_layers(path[:in_view], label="simulated"), real, puck_layer(START, "")]
        fate = f"so the end is accepted with chance {math.exp(-max(error[-1], 0)):.2f}."
        size = number(error[-1], 2)
        if error[-1] > MAX_ENERGY_ERROR:
            size, fate = f"over {MAX_ENERGY_ERROR:,.0f}", "and the puck has flown off: a divergence."
        words = f"The final energy error is {size}, {fate}"
        panel = ridge_panel(f"{n} leapfrog steps", layers, "The simulated puck, with a dot for each step.")
        return Scene(0, [panel, gain], [Caption([words])])

    scenes = list(map(stepped, STEP_SIZES, paths, errors))
    return Beat(
        id="leapfrog",
        heading="Steps that are too long fly off",
        text="The computer slides the puck in short **leapfrog** steps, one gradient each. A real puck's "
        "**energy**, from height and speed, never changes. The more ours gains by error, the likelier a "
        "rejection.\n\nAt size 0.46 each step overshoots more than the last, and the puck flies off: a "
        "**divergence**. Drag to shorten the steps.",
        scene=scenes[STEP_SIZES.index(0.46)],
        action=Drag("step size", [f"{size:g}" for size in STEP_SIZES], scenes),
    )


def _u_turn() -> Beat:
    bowl = normal_nd(2)  # in the narrow ridge, a trajectory that turns back covers its own track
    kernel = NoUTurn(bowl, STEP_SIZE, identity(bowl), jitter=0.0)
    run = recorded(kernel, START, 1, TREE_SEED)
    tree = doublings(Shown(Stage(bowl), run))
    layers = [replace(layer, size=3.5) if layer.size == 2.5 else layer for layer in tree.layers]
    layers.append(replace(puck_layer(START), symbol="ring"))
    panel = ridge_panel(
        "In a round bowl, to see the turn",
        layers,
        "A trajectory that doubles until it turns.",
        wide=True,
        rho=0,
    )
    templates = [
        *tree.caption.templates[:-1],
        "It has turned back. The chain moves to one of its {points} points.",
    ]
    return Beat(
        id="u-turn",
        heading="Stop when the puck turns back",
        text="Slide too briefly, and the chain staggers. Slide too long, and the puck swings back. So keep "
        "doubling the trajectory, forwards or backwards in time, until an end turns back: a **U-turn**. "
        "Then draw one of its points.\n\nThis is **NUTS**, the No-U-Turn sampler, which programs such as "
        "Stan and PyMC use.",
        scene=Scene(int(tree.ticks[-1]), [panel], [replace(tree.caption, templates=templates, lines=())]),
        action=Play(speed=0.7),
    )


def _mass() -> Beat:
    variances, axes = np.linalg.eigh(COVARIANCE)
    shares, start = np.linspace(0, 1, 11), np.array([-1.5, -1.5])

    def fitted(share: float) -> Scene:
        """M⁻¹ is the covariance to this power, and the step is always a quarter of the longest stable one."""
        factor = axes * variances ** (share / 2) @ axes.T
        narrowest, widest = variances ** ((1 - share) / 2)
        n = round(math.pi * widest / (narrowest / 2))  # half a swing along the ridge
        momentum = np.linalg.solve(factor, [0.8, -0.8])
        path = slide(start, momentum[None], narrowest / 2, n, metric=DenseMetric(factor @ factor))[0][0]
        flicks = Layer("line", "series4", *(start[:, None] + factor @ CIRCLE), size=2, label="typical flicks")
        layers = [flicks, *trajectory_layers(path), puck_layer(start)]
        panel = ridge_panel(
            "From end to end of the ridge", layers, "A dot for each leapfrog step.", wide=True
        )
        return Scene(0, [panel], [Caption([f"The puck runs the ridge's length in {n} leapfrog steps."])])

    scenes = [fitted(share) for share in shares]
    return Beat(
        id="mass",
        heading="Make the puck light along the ridge",
        text="The ridge's narrow width forces short steps. So make the puck heavy across the ridge, and "
        "light along it. The table of these masses is the **mass matrix**, which is learnt in "
        "warm-up.\n\nDrag the slider to fit it. The flicks take the ridge's shape, and fewer, longer steps "
        "will do.",
        scene=scenes[0],
        action=Drag("mass matrix", [f"{share:.0%} fitted" for share in shares], scenes),
    )


def _whole(shown: Shown) -> Beat:
    path, ticks, name = shown.path, shown.steps, "first unknown"
    x, y = replayed(shown, ticks - 1, N_LEAPFROG)[0].reshape(-1, 2).T
    layers = [
        Layer("points", "draws", *path[1:].T, tick=ticks, size=2, alpha=0.7),
        Layer("paths", "proposal", x, y, tick=ticks.repeat(N_LEAPFROG + 1), show=1, tween=True),
        chain_layer(path, np.r_[0, ticks]),
    ]
    histogram = panels.histogram_panel(path[:, 0], name, Normal(), LIMITS, first=1)
    bars = panels.histogram_layer(path[:, 0], LIMITS, first=1, bins=15)
    memory = panels.autocorrelation_panel(path[:, 0], first=1, frames=20)
    pictures = [
        replace(ridge_panel("HMC on the ridge", layers, "The draws, and the latest trajectory."), span=None),
        panels.trace_panel(path[:, 0], name, LIMITS),
        replace(histogram, layers=[bars, *histogram.layers[1:]]),
        replace(memory, x=replace(memory.x, label="steps apart")),
    ]
    return Beat(
        id="whole",
        heading="A glide in place of a stagger",
        text="- The gradient steers long moves, and nearly all are accepted.\n"
        "- A divergence warns that the steps are too long somewhere.\n"
        "- NUTS sets the trajectory's length. Warm-up sets the mass matrix.\n\n"
        f"These {STEPS} draws have an ESS of {ess_bulk(path[1:, 0]):.0f}, but each cost {N_LEAPFROG} "
        "gradients. At equal cost, which sampler wins?",
        scene=Scene(STEPS, pictures, [panels.running_estimate(path[:, 0], f"the {name}", Normal(), first=1)]),
        action=Play(),
    )
