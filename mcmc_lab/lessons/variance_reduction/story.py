"""The story: 24 draws find π three better ways, and a tilted proposal finds a rare event."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Indices
from mcmc_core.direct import variance_reduction as reduction
from mcmc_core.integrals import Integral, run_methods
from mcmc_core.integrals.methods import averaged, importance
from mcmc_core.teaching.distributions import Normal
from mcmc_lab.lessons.variance_reduction.examples import ARCH, BELL, CIRCLE, EDGE, PARABOLA, tilted
from mcmc_lab.lessons.variance_reduction.experiments import (
    GRID,
    ROLES,
    RUNS,
    TICKS,
    Experiments,
    curve_panel,
    heights,
    measured,
    scatter_panel,
)
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, vline, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

SEED, DRAWS, RARE_DRAWS = 1, 24, 200
STRATA = (1, 2, 3, 4, 6, 8, 12, 24)
TILTS = np.arange(17) / 2
_MILLIONTH, _LEVELS = 1e-6, np.linspace(-4, 11, 151)
_NAMES = {"direct": "plain", "antithetic": "mirrored", "stratified": "strata", "control": "control"}
_CODE = """import numpy as np
rng = np.random.default_rng()
h = lambda x: 4 * np.sqrt(1 - x**2)
u = rng.random(24)

print(h(u).mean())  # plain
print(h(np.r_[u[:12], 1 - u[:12]]).mean())  # mirrored
print(h((np.arange(24) + u) / 24).mean())  # strata
print((h(u) - 3 * (1 - u**2)).mean() + 2)  # control

x = rng.normal(4.5, 1, 200)  # tilted
weight = np.exp((x - 4.5)**2 / 2 - x**2 / 2)
print(((x > 4.5) * weight).mean())"""


def experiments(integral: Integral) -> dict[str, Experiments]:
    found = run_methods(integral, None, integral.control(PARABOLA), draws=RUNS * DRAWS, seed=SEED)
    return {key: Experiments(name, ROLES[key], found.methods[key]) for key, name in _NAMES.items()}


def with_strata(integral: Integral, count: int) -> Experiments:
    u = reduction.stratified(np.random.default_rng(SEED), RUNS * DRAWS, 1, count)
    return Experiments("strata", ROLES["stratified"], averaged(integral, u))


def with_tilt(rare: Integral, centre: float) -> Experiments:
    u = reduction.independent(np.random.default_rng(SEED), RUNS * RARE_DRAWS, 1)
    return Experiments("", ROLES["importance"], importance(rare, rare.proposal(tilted(centre)), u))


def story() -> Story:
    circle = Integral(CIRCLE, bounds=[(0, 1)])
    plain, mirrored, _, control = experiments(circle).values()
    strata = with_strata(circle, DRAWS)
    average = plain.latest(Layer("segments", "ink", 0, plain.estimates, x2=1, y2=plain.estimates, dash=True))
    layers = [*measured(plain, heights(circle, plain.x)), replace(average, label="their average")]
    yield Beat(
        id="plain",
        heading="Random heights give π, roughly",
        text="The area under this curve is π, 3.14159… So is its average height. Measure the height at "
        f"{DRAWS} random places, take the average, and repeat.\n\nThe answers miss by about "
        f"{plain.estimates.std():.1f}. One more right digit would take a hundred times the draws. Could "
        f"{DRAWS} better-placed draws do it?",
        scene=_scene(curve_panel(circle, f"One experiment: {DRAWS} heights", layers), [plain]),
        action=Play(speed=8),
    )

    gain = f"Each draw is now worth {mirrored.worth(plain):.1f} plain ones."
    yield Beat(
        id="mirror",
        heading="Give each draw its mirror image",
        text=f"Draw only {DRAWS // 2} places at random. Pair each x with 1 − x, as far from the other end. "
        f"These are **antithetic pairs**, and we still measure {DRAWS} heights.",
        scene=_scene(_pairs(circle, mirrored), [plain, mirrored]),
        action=Predict(
            "How will the answers scatter?",
            [
                Guess(
                    "Less",
                    f"A high draw has a low partner, so their luck partly cancels. {gain}",
                    right=True,
                ),
                Guess(
                    "More: only half are random",
                    f"But the partners balance: one high, one low. {gain}",
                ),
                Guess("The same: 24 heights again", f"Not when every high draw brings a low partner. {gain}"),
            ],
            start=1,
            speed=30,
        ),
    )

    def cut_into(count: int) -> Scene:
        run, walls = with_strata(circle, count), np.arange(1, count) / count
        lines = Layer("segments", "warmup", walls, 0, x2=walls, y2=np.inf, size=1)
        last = [each.where(each.columns()["tick"] == RUNS) for each in measured(run, heights(circle, run.x))]
        title = f"{DRAWS} draws, {DRAWS // count} in each strip"
        panel = curve_panel(circle, title, [lines, *last])
        words = f"One of these draws is worth {run.worth(plain):g} plain ones."
        return Scene.at_rest([panel, _scatter([plain, mirrored, run])], words)

    yield Beat(
        id="strata",
        heading="Leave no gaps and no clumps",
        text="Plain draws clump here and leave gaps there, and that is where the error comes from. So cut "
        "the range into equal strips, called **strata**, and give each its fair share of the draws.\n\n"
        "Drag to more strata, and watch the third row.",
        action=Drag("strata", STRATA, cut_into, start=2),
    )

    yield Beat(
        id="control",
        heading="Measure only what you do not know",
        text="School calculus gives the area under this parabola exactly. So use the draws only for the gap "
        "above it, and add the two areas.\n\nThe gaps are nearly equal, so it hardly matters where the draws "
        "land. A known curve that is used in this way is a **control variate**.",
        scene=_scene(_gaps(circle, control), [plain, mirrored, strata, control]),
        action=Play(speed=15),
    )
    yield from _rare_event()

    yield Beat(
        id="code",
        heading="Each trick takes a line or two",
        text="Every trick gives the right answer on average, as plain draws do. Only the scatter, or "
        "**variance**, has shrunk. That is **variance reduction**.",
        scene=Scene.at_rest([_scatter([plain, mirrored, strata, control])]),
        code=_CODE,
    )

    arch = Integral(ARCH, bounds=[(0, 1)])
    plain, mirrored, *_ = experiments(arch).values()
    loss = f"Mirror images have equal heights here, so a draw is worth only {mirrored.worth(plain):.1f}."
    yield Beat(
        id="whole",
        heading="Use what you know about the curve",
        text="- Mirrored pairs and strata spread the draws evenly.\n"
        "- A control variate leaves only the gap to chance.\n"
        "- A tilted proposal finds rare events, and weights undo the tilt.",
        scene=_scene(_pairs(arch, mirrored).titled("An arch, also of area π"), [plain, mirrored], rows=2),
        action=Predict(
            "Your turn. Will mirrored pairs help on this arch?",
            [
                Guess("Yes, as before", f"That needed a curve that only falls, or only rises. {loss}"),
                Guess("They change nothing", f"They waste half of the heights. {loss}"),
                Guess("They do harm", loss, right=True),
            ],
            start=1,
            speed=40,
        ),
    )


def _rare_event() -> Story:
    rare = Integral(f"x > {EDGE}", under=BELL)
    plain, chance = with_tilt(rare, 0), rare.function.exact
    seen = f"{np.count_nonzero(plain.x > EDGE)} of {plain.x.size:,} draws passed the line."
    told = f"{seen} The true chance is {chance / _MILLIONTH:.1f} in a million."
    words = Caption.from_ticks({0: "No draws yet.", 1: "Each experiment draws afresh.", RUNS: seen})
    yield Beat(
        id="rare",
        heading="Now for a very rare flood",
        text=f"Say that a river's daily level follows this bell curve, and that it floods above {EDGE}. "
        f"What is the chance of a flood? Each experiment simulates {RARE_DRAWS} days, and counts the floods.",
        scene=Scene(RUNS, _flood(rare, plain, Normal(), TICKS[9::10]), [words], clock="experiment"),
        action=Predict(
            "What will most experiments answer?",
            [
                Guess("Roughly the right chance", f"They have nothing to count. {told}"),
                Guess("Exactly 0", told, right=True),
                Guess("Far too much", f"One flood would give that, but it hardly ever comes. {told}"),
            ],
            speed=30,
        ),
    )

    def tilted_to(centre: float) -> Scene:
        run, proposal = with_tilt(rare, centre), Normal(centre)
        days, answers = _flood(rare, run, proposal, TICKS[-1:])
        curve = Layer("line", "proposal", _LEVELS, proposal.pdf(_LEVELS), size=3, label="proposal")
        close = np.count_nonzero(np.abs(run.estimates / chance - 1) < 0.25)
        words = (
            f"{np.count_nonzero(run.x[-1] > EDGE)} of these {RARE_DRAWS} days flood. "
            f"{close} of the {RUNS} answers are within 25% of the truth."
        )
        return Scene.at_rest([days.with_layers(curve), answers], words)

    yield Beat(
        id="tilt",
        heading="Make floods common, then count them for less",
        text="Draw from a shifted bell, a **tilted proposal**. Give each flood a weight: the true curve's "
        "height there, divided by the proposal's. Larger dots weigh more. This is importance sampling.\n\n"
        "Drag the proposal to the right until the answers gather on the truth. Then go too far.",
        action=Drag("tilt", TILTS, tilted_to, start=1, x=TILTS, y=0.4),
    )


def _scene(picture: Panel, runs: list[Experiments], rows: int = 4) -> Scene:
    words = Caption.of_steps(
        "No experiment yet.", ["Experiment {n} says π ≈ {pi:4}."], {"pi": runs[-1].estimates}
    )
    return Scene(RUNS, [picture, _scatter(runs, rows)], [words], clock="experiment")


def _scatter(runs: list[Experiments], rows: int = 4) -> Panel:
    notes = ["", *(f"worth ×{run.worth(runs[0]):g}" for run in runs[1:])]
    axis = Axis("estimate of π", np.pi - 0.7, np.pi + 0.7)
    return scatter_panel(runs, axis, vline(np.pi, "target", label="π"), notes, rows=rows)


def _pairs(integral: Integral, run: Experiments) -> Panel:
    x, y = run.x.reshape(-1, 2).T, heights(integral, run.x).reshape(-1, 2).T
    layers = [
        Layer("segments", run.role, x[0], y[0], x2=x[1], y2=y[1], size=1.5, alpha=0.6),
        Layer("points", run.role, run.x, heights(integral, run.x), size=5),
        Layer(
            "points",
            "ink",
            0.5 + 0 * x[0],
            y.mean(axis=0),
            size=4,
            symbol="diamond",
            label="a pair's average",
        ),
    ]
    return curve_panel(integral, f"{DRAWS // 2} mirrored pairs", [run.latest(layer) for layer in layers])


def _gaps(integral: Integral, run: Experiments) -> Panel:
    control, top = integral.control(PARABOLA), heights(integral, run.x)
    c = control(run.x.reshape(-1, 1))
    beta = reduction.best_multiple(top.ravel(), c)
    known = Layer("band", "warmup", GRID, beta * control(GRID[:, None]), alpha=0.35)
    label = Layer("text", "ink", 0.35, 1.1, text=f"known area: {beta * control.exact:.3f}", size=16)
    gaps = measured(run, top, beta * c.reshape(top.shape))
    return curve_panel(integral, f"{DRAWS} gaps above a parabola", [known, label, *gaps])


def _flood(rare: Integral, run: Experiments, proposal: Normal, shown: Indices) -> list[Panel]:
    """The draws of the `shown` experiments, under the curve that they come from, and all the answers."""
    x, weights = run.x[shown - 1].ravel(), run.method.terms.reshape(RUNS, -1)[shown - 1].ravel()
    y, ticks = np.random.default_rng(0).random(len(x)) * proposal.pdf(x), shown.repeat(RARE_DRAWS)
    sizes = 2.5 + 5 * np.sqrt(weights / (weights.max() or 1))
    dots = Layer("points", "draws", x, y, tick=ticks, show="latest", size=sizes, alpha=0.65)
    layers = [
        vspan(EDGE, np.inf, "rejected"),
        Layer("text", "ink", 9.5, 0.5, text="flood", size=16),
        Layer("line", "target", _LEVELS, Normal().pdf(_LEVELS), size=3, label="true curve"),
        dots.where(x <= EDGE),
        replace(dots, role="rejected").where(x > EDGE),
    ]
    description = "Draws under a bell curve, and the far stretch of levels that counts as a flood."
    axes = Axis("river level", _LEVELS[0], _LEVELS[-1]), Axis("", 0, 0.58, hidden=True)
    exact = vline(rare.function.exact / _MILLIONTH, "target", label="truth")
    chances = Axis("floods in a million days", -0.3, 10)
    beyond = np.count_nonzero(run.estimates > chances.high * _MILLIONTH)
    answers = scatter_panel(
        [run], chances, exact, [f"{beyond} far off →" * bool(beyond)], rows=1, unit=_MILLIONTH
    )
    return [Panel(f"One experiment: {RARE_DRAWS} days", *axes, layers, description), answers]
