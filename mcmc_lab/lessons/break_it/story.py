"""The story: three samplers with one wrong line each. All of them settle, and all look healthy."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.markov import metropolis_matrix
from mcmc_core.samplers import IndependentDraw, Metropolis
from mcmc_core.teaching import broken
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import panels, patients
from mcmc_lab.lesson_kit.patients import P_AXIS, POSTERIOR, LeansLow
from mcmc_lab.lesson_kit.states import candidates
from mcmc_lab.lesson_kit.states.candidates import COIN, MIDDLE, NAMES, WEIGHTS, percent
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.break_it.scene import cloud_panel, histogram_of_x, wrong_curve
from mcmc_lab.lessons.break_it.trial import GOLD_CURVE, run_from_the_target
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, laid_out
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, CHAINS = 1, 10
STEPS, EARLY, SHORT_RUN, SWEEPS = 500, 20, 150, 300
CORRELATION = 0.8
LEAN, LEANS = GOLD_CURVE.lean, np.arange(13) / 4


def chains(sampler: type[Metropolis]) -> Array:
    """`(chain, tick)`."""
    kernel = sampler(patients.TARGET, IndependentDraw(GOLD_CURVE))
    return run_from_the_target(kernel, STEPS, SEED, CHAINS).path[..., 0]


def story() -> Story:
    right, wrong = (patients.draws_of(chains(sampler)) for sampler in (Metropolis, broken.NoHastings))
    yield Beat(
        id="working",
        heading="Begin with a sampler that works",
        text=f"Back to the patients, with {CHAINS} chains. Every proposal comes from the gold "
        "curve, which favours low values of p.\n\nSo we need the Hastings term. If the new p is proposed "
        "twice as often as the old, it halves the ratio of their heights. The pile still fills the "
        "posterior.",
        scene=_settling(right),
        action=Play(),
    )

    early, settles = wrong.kept[:, :EARLY], f"The mean settles firmly, at {wrong.kept.mean():.3f}."
    yield Beat(
        id="broken",
        heading="Now forget the Hastings term",
        text=f"It is one line of code, and nothing crashes without it. After the first {early.size} draws, "
        f"the mean of p is {early.mean():.3f}. The exact answer is {POSTERIOR.mean:.3f}. But that is a short "
        "run.",
        scene=_settling(wrong),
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

    worth = [draws.ess_text for draws in (right, wrong)]
    traces = [
        _one_trace(right).titled("Right sampler: one chain's trace"),
        _one_trace(wrong).titled("Broken sampler: one chain's trace"),
    ]
    yield Beat(
        id="healthy",
        heading="The broken sampler looks the healthier",
        text="Without the exact answer, which would you trust? The right sampler often sticks. The broken "
        f"one moves more freely, and its ESS is {worth[1]} against {worth[0]}.\n\nA trace and an ESS "
        "describe how a chain moves. Neither compares the draws with the target.",
        scene=Scene.at_rest(traces, "ESS over all chains: right {}, broken {}.".format(*worth)),
    )

    x, y = 0.02, [LeansLow(lean).pdf(0.02) for lean in LEANS]
    yield Beat(
        id="easy-test",
        heading="An easy test would miss the mistake",
        text="Drag the gold curve down until it is flat. The less the proposal favours low values, the "
        "nearer the wrong answer comes to the right one. When it favours nothing, they are the same.\n\nSo "
        "test a sampler with a lopsided proposal.",
        action=Drag("tilt", LEANS, _limit_at, start=LEAN, text=lambda t: f"{t:g}" if t else "none", x=x, y=y),
    )

    kernel = broken.DroppedRejections(broken.staircase_target(WEIGHTS), broken.StateProposal(COIN))
    states = run_from_the_target(kernel, SHORT_RUN, SEED, CHAINS).draws[..., 0].astype(np.intp)
    share = percent(float(np.mean(states == MIDDLE)))
    result = f"It gets {share}, not {percent(candidates.POSTERIOR[MIDDLE])}."
    words = candidates.steps_so_far(SHORT_RUN, f"{NAMES[MIDDLE]} is the heaviest. {result}")
    yield Beat(
        id="dropped",
        heading="A second mistake: drop the rejections",
        text="Take our three values of p again, with a coin to propose left or right. After a "
        "rejection the right "
        "sampler records the old value once more. That looks wasteful, so this one records nothing, and "
        "tries again.",
        scene=Scene(SHORT_RUN, _against_the_right_chain(states), [words]),
        action=Predict(
            f"What becomes of the share of {NAMES[MIDDLE]}, the heaviest state?",
            [
                Guess(
                    "It shrinks", f"{result} A heavy state earns its share by refusing to leave.", right=True
                ),
                Guess(
                    "It stays right",
                    f"{result} Rejections are not spread evenly: most happen in the heaviest state.",
                ),
                Guess("It grows", f"{result} The repeats that are lost were mostly its own."),
            ],
        ),
    )

    path = run_from_the_target(broken.StaleGibbs(correlated(CORRELATION)), SWEEPS, SEED, CHAINS).path
    (xs, ys), tick = path[:, 1:].T.reshape(2, -1), np.arange(1, SWEEPS + 1).repeat(CHAINS)
    dots = Layer("points", "draws", xs, ys, tick=tick, size=2, alpha=0.5, label="draws")
    pictures = [histogram_of_x(path).titled("x alone"), cloud_panel("x and y together", dots, CORRELATION)]
    seen = f"{np.corrcoef(xs, ys)[0, 1]:.2f}".replace("-", "−")
    ending = f"The draws have correlation {seen}. The target has {CORRELATION}."
    words = candidates.steps_so_far(SWEEPS, ending)
    yield Beat(
        id="stale",
        heading="A third mistake hides from every histogram",
        text="A new ridge has two unknowns, x and y. This Gibbs sampler draws y given the *old* x, not the "
        "one just drawn. Each one's histogram is right.\n\nOnly together do they show the damage. The "
        f"target has correlation {CORRELATION}, but the cloud is nearly round: {seen} here, and 0 in the "
        "long run.",
        scene=Scene(SWEEPS, laid_out(pictures, (4, 2), (8, 2)), [words], clock="sweep"),
        action=Play(),
    )

    told = {
        0: "A pile from your new sampler, with nothing to compare it to.",
        1: "The exact curve shows the fault.",
    }
    pile = patients.pile_panel(wrong)
    bars, exact = pile.layers
    pile = replace(pile, layers=[replace(bars, tick=None), replace(exact, tick=1)])
    yield Beat(
        id="whole",
        heading="Settled does not mean right",
        text="- A wrong sampler settles too, on a distribution of its own.\n- Its trace and ESS can look "
        "fine.\n- An easy test can miss the mistake.",
        scene=Scene(1, [pile], [Caption.from_ticks(told)]),
        action=Predict(
            "Your turn. You have written a sampler. Which test could show that it is wrong?",
            [
                Guess("Run it twice, and compare", "Both runs would settle on the same wrong answer."),
                Guess("Check that its ESS is high", f"This broken one has an ESS of {wrong.ess_text}."),
                Guess(
                    "Run it on a problem with a known answer",
                    f"Here its mean is {wrong.kept.mean():.3f}, where {POSTERIOR.mean:.3f} is right.",
                    right=True,
                ),
            ],
        ),
    )


def _one_trace(draws: Draws) -> Panel:
    return patients.draws_of(draws.chains[0]).trace()


def _running(draws: Draws) -> Panel:
    return draws.running("The mean of p so far", (0.5, 0.8)).with_x(grow=False)


def _settling(draws: Draws) -> Scene:
    return Scene(STEPS, [patients.pile_panel(draws, GOLD_CURVE.layer), _running(draws)], [draws.in_words()])


def _limit_at(lean: float) -> Scene:
    layers = [patients.EXACT_POSTERIOR, LeansLow(lean).layer, wrong_curve(LeansLow(lean))]
    description = "The posterior, the proposal, and the curve that the broken sampler settles on."
    picture = Panel("Where the broken sampler settles", P_AXIS, Axis("density", 0, 4.4), layers, description)
    mean = LeansLow(lean).wrong_limit.mean
    return Scene.at_rest(
        [picture], f"The broken sampler's mean tends to {mean:.3f}. Exact: {POSTERIOR.mean:.3f}."
    )


def _against_the_right_chain(states: Indices) -> list[Panel]:
    chain = candidates.weighted_diagram(metropolis_matrix(WEIGHTS, COIN), WEIGHTS)
    ticks, exact = panels.keyframes(1, SHORT_RUN), candidates.marks(candidates.POSTERIOR, "target")
    shares = np.array([candidates.shares_of(states[:, :tick].ravel()) for tick in ticks])
    return [
        candidates.diagram_panel(chain).titled("The right chain, for comparison"),
        candidates.bars_panel("Share of the broken sampler's draws", shares, ticks, exact, label="draws"),
    ]
