"""The story: three samplers with one wrong line each. All of them settle, and all look healthy."""

from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.markov import metropolis_matrix
from mcmc_core.numerics.distributions import Beta, Normal
from mcmc_core.samplers import IndependentDraw, Metropolis
from mcmc_core.teaching import broken
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import panels, patients
from mcmc_lab.lesson_kit.patients import GRID, P_AXIS, POSTERIOR
from mcmc_lab.lesson_kit.states import candidates
from mcmc_lab.lesson_kit.states.candidates import COIN, MIDDLE, NAMES, WEIGHTS, percent
from mcmc_lab.lessons.break_it.scene import REACH, WRONG, rings
from mcmc_lab.lessons.break_it.trial import run_from_the_target
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, CHAINS = 1, 10
STEPS, EARLY, SHORT_RUN, SWEEPS = 500, 20, 150, 300
CORRELATION = 0.8
LEAN, LEANS = 1.5, np.arange(13) / 4
EXACT = patients.RECOVERED + 1, patients.NOT_RECOVERED + 1  # the posterior's two parameters


@dataclass(frozen=True)
class LeansLow:
    """Proposals for p with a density in proportion to (1 − p) to the power `lean`."""

    lean: float

    def draw(self, rng: np.random.Generator, n: int) -> Array:
        return rng.beta(1, 1 + self.lean, (n, 1))

    def log_density(self, points: Array) -> Array:
        return np.asarray(self.lean * np.log1p(-points[:, 0]))

    @property
    def wrong_limit(self) -> Beta:
        """Without the Hastings term, a chain settles on the posterior times the proposal."""
        return Beta(EXACT[0], EXACT[1] + self.lean)


def chains(sampler: type[Metropolis]) -> Array:
    """`(chain, tick)`."""
    kernel = sampler(patients.TARGET, IndependentDraw(LeansLow(LEAN)))
    return run_from_the_target(kernel, STEPS, SEED, CHAINS).path[..., 0]


def story() -> Story:
    right, wrong = chains(Metropolis), chains(broken.NoHastings)
    return [
        _working(right),
        _longer_run(wrong),
        _healthy(right, wrong),
        _easy_test(),
        _dropped_rejections(),
        _stale_values(),
        _whole_picture(wrong),
    ]


def _working(path: Array) -> Beat:
    return Beat(
        id="working",
        heading="Begin with a sampler that works",
        text=f"Back to the patients, with {CHAINS} chains. This time every proposal comes from the yellow "
        "curve, which favours low values of p.\n\nSo we need the Hastings term. If the new p is proposed "
        "twice as often as the old, it halves the ratio of their heights. The pile still fills the "
        "posterior.",
        scene=Scene(STEPS, [_pile(path, _proposal(LEAN)), _running(path)], [_mean_so_far(path)]),
        action=Play(),
    )


def _longer_run(path: Array) -> Beat:
    early, late = path[:, 1 : EARLY + 1], path[:, 1:]
    settles = f"The mean settles firmly, at {late.mean():.3f}."
    return Beat(
        id="broken",
        heading="Now forget the Hastings term",
        text=f"It is one line of code, and nothing crashes without it. After the first {early.size} draws, "
        f"the mean of p is {early.mean():.3f}. The exact answer is {POSTERIOR.mean:.3f}. But that is a short "
        "run.",
        scene=Scene(STEPS, [_pile(path, _proposal(LEAN)), _running(path)], [_mean_so_far(path)]),
        action=Predict(
            f"Will a run {STEPS // EARLY} times as long repair it?",
            [
                Guess(
                    "Yes: once it settles, it is on the target",
                    f"{settles} A longer run only makes the wrong answer more precise.",
                ),
                Guess("No: it will never settle", f"{settles} A broken sampler is still a Markov chain."),
                Guess(
                    "No: it settles somewhere else",
                    f"{settles} It samples another distribution, and does so reliably.",
                    right=True,
                ),
            ],
            start=EARLY,
            speed=200,
        ),
    )


def _healthy(right: Array, wrong: Array) -> Beat:
    worth = [f"{ess_bulk(path[:, 1:]):,.0f}" for path in (right, wrong)]
    traces = [
        replace(panels.trace_panel(path[0], "p", (0, 1)), title=f"{name} sampler: one chain's trace")
        for name, path in (("Right", right), ("Broken", wrong))
    ]
    return Beat(
        id="healthy",
        heading="The broken sampler looks the healthier",
        text="Without the exact answer, which would you trust? The right sampler often sticks. The broken "
        f"one moves more freely, and its ESS is {worth[1]} against {worth[0]}.\n\nA trace and an ESS "
        "describe how a chain moves. Neither compares the draws with the target.",
        scene=Scene(STEPS, traces, [Caption(["ESS over all chains: right {}, broken {}.".format(*worth)])]),
    )


def _easy_test() -> Beat:
    def scene(lean: float) -> Scene:
        limit = LeansLow(lean).wrong_limit
        layers = [
            Layer("line", "target", GRID, POSTERIOR.pdf(GRID), size=2.5, label="exact posterior"),
            _proposal(lean),
            _limit(lean),
        ]
        description = "The posterior, the proposal, and the curve that the broken sampler settles on."
        picture = Panel(
            "Where the broken sampler settles", P_AXIS, Axis("density", 0, 4.4), layers, description
        )
        words = f"The broken sampler's mean tends to {limit.mean:.3f}. Exact: {POSTERIOR.mean:.3f}."
        return Scene(0, [picture], [Caption([words])])

    scenes, at = [scene(lean) for lean in LEANS], 0.02
    texts = [f"{lean:g}" if lean else "none" for lean in LEANS]
    return Beat(
        id="easy-test",
        heading="An easy test would miss the mistake",
        text="Drag the yellow curve down until it is flat. The less the proposal favours low values, the "
        "nearer the wrong answer comes to the right one. When it favours nothing, they are the same.\n\nSo "
        "test a sampler with a lopsided proposal.",
        scene=scenes[LEANS.tolist().index(LEAN)],
        action=Drag("tilt", texts, scenes, x=at, y=(1 + LEANS) * (1 - at) ** LEANS),
    )


def _dropped_rejections() -> Beat:
    target = broken.staircase_target(WEIGHTS)
    kernel = broken.DroppedRejections(target, broken.StateProposal(COIN))
    states = run_from_the_target(kernel, SHORT_RUN, SEED, CHAINS).path[:, 1:, 0].astype(np.intp)
    chain = candidates.weighted_diagram(metropolis_matrix(WEIGHTS, COIN), WEIGHTS)
    ticks = panels.keyframes(1, SHORT_RUN)
    shares = np.array([candidates.shares_of(states[:, :tick].ravel()) for tick in ticks])
    exact = candidates.marks(candidates.POSTERIOR, "target")
    picture = candidates.bars_panel(
        "Share of the broken sampler's draws", shares, ticks, [exact], label="draws"
    )
    result = f"It gets {percent(shares[-1, MIDDLE])}, not {percent(candidates.POSTERIOR[MIDDLE])}."
    return Beat(
        id="dropped",
        heading="A second mistake: drop the rejections",
        text="Take our three values of p again, with a coin to propose left or right. After a "
        "rejection the right "
        "sampler records the old value once more. That looks wasteful, so this one records nothing, and "
        "tries again.",
        scene=Scene(
            SHORT_RUN,
            [candidates.diagram_panel(chain, title="The right chain, for comparison"), picture],
            [candidates.steps_so_far(SHORT_RUN, f"{NAMES[MIDDLE]} is the heaviest. {result}")],
        ),
        action=Predict(
            f"What becomes of the share of {NAMES[MIDDLE]}, the heaviest state?",
            [
                Guess(
                    "It stays right",
                    f"{result} Rejections are not spread evenly: most happen in the heaviest state.",
                ),
                Guess("It grows", f"{result} The repeats that are lost were mostly its own."),
                Guess(
                    "It shrinks", f"{result} A heavy state earns its share by refusing to leave.", right=True
                ),
            ],
        ),
    )


def _stale_values() -> Beat:
    path = run_from_the_target(broken.StaleGibbs(correlated(CORRELATION)), SWEEPS, SEED, CHAINS).path
    (x, y), tick = path[:, 1:].T, np.arange(1, SWEEPS + 1).repeat(len(path))
    cloud = Panel(
        "x and y together",
        Axis("x", *REACH),
        Axis("y", *REACH),
        [
            Layer("points", "draws", x.ravel(), y.ravel(), tick=tick, size=2, alpha=0.5, label="draws"),
            rings(CORRELATION, "target", "target"),
        ],
        "A round cloud of draws, under the target's narrow contours.",
        span=(8, 2),
        square=True,
    )
    alone = replace(
        panels.histogram_panel(path[..., 0], "x", Normal(), REACH, first=1), title="x alone", span=(4, 2)
    )
    seen = f"{np.corrcoef(x.ravel(), y.ravel())[0, 1]:.2f}".replace("-", "−")
    ending = f"The draws have correlation {seen}. The target has {CORRELATION}."
    return Beat(
        id="stale",
        heading="A third mistake hides from every histogram",
        text="A new ridge has two unknowns, x and y. This Gibbs sampler draws y given the *old* x, not the "
        "one just drawn. Each one's histogram is right.\n\nOnly together do they show the damage. The "
        f"target has correlation {CORRELATION}, but the cloud is nearly round: {seen} here, and 0 in the "
        "long run.",
        scene=Scene(SWEEPS, [alone, cloud], [candidates.steps_so_far(SWEEPS, ending)], clock="sweep"),
        action=Play(),
    )


def _whole_picture(path: Array) -> Beat:
    memory = panels.autocorrelation_panel(path, first=1, frames=12)
    memory = replace(memory, x=replace(memory.x, label="steps apart"))
    pictures = [_pile(path, _limit(LEAN)), panels.trace_panel(path[0], "p", (0, 1)), _running(path), memory]
    return Beat(
        id="whole",
        heading="Settled does not mean right",
        text="- A wrong sampler settles too, on a distribution of its own.\n"
        "- Its trace, autocorrelation and ESS can all look fine, as here.\n"
        "- So first try your code on a problem whose answer you know.\n\n"
        "But real problems have no exact answer, and even right code can get stuck. What can the draws alone "
        "tell us?",
        scene=Scene(STEPS, pictures, [_mean_so_far(path)]),
        action=Play(),
    )


def _proposal(lean: float) -> Layer:
    return Layer("line", "proposal", GRID, (1 + lean) * (1 - GRID) ** lean, size=2.5, label="proposal")


def _limit(lean: float) -> Layer:
    return Layer(
        "line", WRONG, GRID, LeansLow(lean).wrong_limit.pdf(GRID), size=3, dash=True, label="wrong answer"
    )


def _pile(path: Array, more: Layer) -> Panel:
    return patients.pile_panel(path[:, 1:].T, np.arange(1.0, STEPS + 1).repeat(len(path)), more=[more])


def _means(path: Array) -> Array:
    return np.asarray(path[:, 1:].mean(axis=0).cumsum() / np.arange(1, STEPS + 1))


def _running(path: Array) -> Panel:
    steps = np.arange(1, STEPS + 1)
    return Panel(
        "The mean of p so far",
        Axis("step", 0, STEPS),
        Axis("", 0.5, 0.8),
        [
            hline(patients.POSTERIOR.mean, "target", label="exact", dash=False),
            Layer("line", "draws", steps, _means(path), tick=steps, label="from the draws"),
        ],
        "The mean of the draws up to each step, beside the exact answer.",
    )


def _mean_so_far(path: Array) -> Caption:
    return panels.running_estimate(path, "p", POSTERIOR, first=1)
