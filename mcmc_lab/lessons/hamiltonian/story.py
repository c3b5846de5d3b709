"""The story: a gradient turns a stagger into a glide, until the steps are too long."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.layers import accepted_and_rejected, chain_layer
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.lessons.hamiltonian import ridge
from mcmc_lab.lessons.hamiltonian.pictures import replayed
from mcmc_lab.lessons.hamiltonian.puck import fixed_hmc, identity, recorded
from mcmc_lab.lessons.hamiltonian.ridge import RIDGE, START, ridge_panel
from mcmc_lab.scene import Caption, Layer, Panel, Scene
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, STEP_SIZE, N_LEAPFROG, COMPARED = 1, 0.12, 17, 50
STEP_SIZES = (0.03, 0.06, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.44, 0.46, 0.5)


def story() -> Story:
    yield Beat(
        id="stagger",
        heading="A random walk staggers",
        text="Two unknowns form a narrow ridge. Long jumps fall off it, so Metropolis takes short ones, "
        "each in a fresh random direction: a **random walk**. Many undo the one before. After 100 steps, "
        "much of the ridge is still unvisited.\n\nCould a chain *keep going*, and steer by the target's "
        "shape?",
        scene=_staggering(_walk(0.3, 100)),
        action=Play(speed=20),
    )

    yield Beat(
        id="bowl",
        heading="Turn the hill into a bowl",
        text="Take our seven-in-ten posterior, and plot minus the log of its height. The likeliest values "
        "are now at the bottom. Release a frictionless puck, and the slope always pushes it back towards "
        "them.\n\nThat slope is the **gradient**. Like a height, it is easy to compute at any point.",
        scene=ridge.patients_bowl(),
        action=Play(speed=30),
    )

    degrees = np.arange(0.0, 360, 20)
    x, y = (START + ridge.flick(degrees)).T
    yield Beat(
        id="flick",
        heading="Flick the puck, and it follows the valley",
        text="Upside down, the ridge is a long valley. A flick gives the puck **momentum**, which keeps it "
        "going while the walls steer it. Its path is called a **trajectory**.\n\nDrag the arrow's tip to "
        "aim. Even a flick straight at a wall swings back into the valley.",
        action=Drag("aim", degrees, ridge.flicked, start=0, text="{:g}°".format, x=x, y=y),
    )

    kernel = fixed_hmc(RIDGE, identity(RIDGE), STEP_SIZE, N_LEAPFROG)
    hmc = Chain(Stage(RIDGE), recorded(kernel, START, COMPARED, SEED))
    routes = replayed(hmc, hmc.steps - 1, N_LEAPFROG)[0]
    # A round normal step of this size has the same mean length as the trajectories' jumps.
    jump = np.linalg.norm(hmc.records["proposed"] - hmc.path[:-1], axis=1).mean()
    rival = _walk(jump / np.sqrt(np.pi / 2), COMPARED)
    straight = np.stack([rival.path[:-1], rival.records["proposed"]], axis=1)
    counts = {"walk": rival.records["accepted"].cumsum(), "hmc": hmc.records["accepted"].cumsum()}
    so_far = "Of {n} proposals, the walk has {walk} accepted, and HMC {hmc}."
    words = Caption.of_steps("Each chain has made its first proposal.", [so_far], counts)
    lanes = [_lane("Random walk", rival, straight), _lane("HMC", hmc, routes)]
    result = f"HMC had {counts['hmc'][-1]} of {COMPARED} accepted, and the random walk {counts['walk'][-1]}."
    yield Beat(
        id="glide",
        heading="Propose the trajectory's end",
        text="Flick at random, let the puck slide, and propose where it ends. That is **Hamiltonian Monte "
        "Carlo**, or **HMC**.\n\nThe puck's **energy**, from height and speed, should not change, but "
        "simulations err. So accept with chance exp(−energy gained), or always if none was. For comparison, "
        "a random walk tries equally long jumps.",
        scene=Scene(COMPARED, lanes, [words]),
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

    yield Beat(
        id="leapfrog",
        heading="Steps that are too long fly off",
        text="The computer slides the puck in short **leapfrog** steps, one gradient each. The longer they "
        "are, the more energy it gains by error, and the likelier a rejection.\n\nAt size 0.46 each step "
        "overshoots more than the last, and the puck flies off: a **divergence**. Drag to shorten the steps.",
        action=Drag("step size", STEP_SIZES, ridge.stepped, start=0.46),
    )

    yield Beat(
        id="u-turn",
        heading="Stop when the puck turns back",
        text="Slide too briefly, and the puck gets nowhere. Slide too long, and it swings back to its start. "
        "Drag to find where it turns: the **U-turn**.\n\n**NUTS**, the No-U-Turn sampler, finds that place "
        "by itself at every flick, and picks a point on the way. Programs such as Stan and PyMC use it.",
        action=Drag("leapfrog steps", range(4, 73, 4), ridge.slid_for, start=8),
    )

    shares = np.linspace(0, 1, 11)
    yield Beat(
        id="mass",
        heading="Stretch the ridge into a round bowl",
        text="A narrow ridge forces short steps, or the puck overshoots its walls. But we may measure in any "
        "units that we like. Drag to stretch the ridge until it is round: a few long steps now cross "
        "it.\n\nSamplers learn this stretch during warm-up, and call it the **mass matrix**.",
        action=Drag("stretch", shares, ridge.with_mass_matrix, start=0, text="{:.0%}".format),
    )

    long, short = (ridge.stepped(size).panels[0] for size in (0.5, 0.25))
    cured = replace(
        short,
        layers=[
            replace(layer, tick=1) if layer.label == "simulated" else layer for layer in short.layers[:2]
        ],
    )
    yield Beat(
        id="whole",
        heading="A glide in place of a stagger",
        text="- The gradient steers long moves, and nearly all are accepted.\n- NUTS sets the trajectory's "
        "length.\n- Warm-up sets the step size and the mass matrix.",
        scene=Scene(1, [long.titled("Your run"), cured.titled("After the cure")], []),
        action=Predict(
            "Your turn. Your run reports divergences like this one. What do you try first?",
            [
                Guess(
                    "Shorter leapfrog steps",
                    "With half the step size, the same flick stays in the valley.",
                    right=True,
                ),
                Guess("A longer run", "It would fly off in the same places, and so never visit them."),
                Guess("More leapfrog steps", "Each overshoots more than the last, so more of them is worse."),
            ],
        ),
    )


def _walk(step_size: float, steps: int) -> Chain:
    return Chain.recorded(Metropolis(RIDGE, NormalStep(step_size)), START, steps, SEED)


def _staggering(chain: Chain) -> Scene:
    ticks = np.arange(len(chain.path))
    trail = Layer("line", "draws", *chain.path.T, tick=ticks, size=1.5, label="its path")
    panel = ridge_panel(
        "A random walk on the contours of a ridge",
        [trail, chain_layer(chain.path, ticks)],
        "A random walk's path, which doubles back on itself and covers only part of the ridge.",
        wide=True,
    )
    return Scene(ticks[-1], [panel], [Caption(["Steps so far: {n}."], {"n": ticks})])


def _latest_route(chain: Chain, routes: Array) -> list[Layer]:
    """`routes` is `(step, point, 2)`."""
    tick = chain.steps.repeat(routes.shape[1])
    route = Layer("paths", "proposal", *routes.reshape(-1, 2).T, tick=tick, show=1, tween=True)
    return [route, chain_layer(chain.path, np.r_[0, chain.steps])]


def _lane(title: str, chain: Chain, routes: Array) -> Panel:
    crosses, dots = accepted_and_rejected(chain.records["proposed"], chain.records["accepted"], size=4)
    route, dot = _latest_route(chain, routes)
    layers = [
        dots,
        replace(crosses, size=3, alpha=1),
        route,
        Layer("paths", "proposal", *routes[0].T, tick=0, show=1),
        Layer("points", "proposal", *routes[0, -1], tick=0, show=1, size=6),
        replace(dot, label=""),
    ]
    return ridge_panel(title, layers, "Where each proposal landed, and whether it was accepted.")
