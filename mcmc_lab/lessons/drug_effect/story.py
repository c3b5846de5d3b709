"""The story: from ten patients at one dose to a whole curve, and the dose that works for half of them."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.dose_response.logistic import Counts
from mcmc_core.dose_response.quantiles import quantiles
from mcmc_lab.lesson_kit import number, panels, patients
from mcmc_lab.lessons.drug_effect.trial import FIRST_ROWS, Trial
from mcmc_lab.lessons.drug_effect.walk import take_walk
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, hline, vline, vspan
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Story

TRIAL = Trial(Counts(*np.array(FIRST_ROWS, dtype=float).T), prior=None, centred=False)
FIRST_DOSE = 4  # in mg: the dose of the ten patients whom every story has followed
BURN_IN, STEPS, EARLY_STEPS, CURVES_SHOWN = 50, 4050, 120, 50
SETTINGS = {
    "proposal": "shaped",
    "size": 2.0,
    "start": "chosen",
    "start_at": "0.5, 0.9",
    "steps": STEPS,
    "burn_in": BURN_IN,
    "seed": 1,
}
_DOSE, _CHANCE = Axis("dose (mg)", 0, 6), Axis("chance of recovery", -0.05, 1.05)
_INTERCEPT, _SLOPE = Axis("intercept", -8, 1), Axis("slope", -0.2, 2.5)
_DOSES = np.linspace(0, 6, 41)
_ED50_EDGES = np.linspace(0, 6, 61)


def story() -> Story:
    walk = take_walk(TRIAL, SETTINGS)
    draws = walk.run.draws[0]
    return [
        _more_doses(),
        _point_is_curve(),
        _walk_in(walk.run.path[0, : EARLY_STEPS + 1]),
        _pile_of_curves(draws, walk.step),
        _guess_the_method(draws),
        _interval(draws),
        _read_a_dose(draws),
        _whole_picture(draws),
    ]


def _more_doses() -> Beat:
    doses, n, recovered = TRIAL.table
    place = np.tile(np.arange(10), len(doses))
    x, y = doses.repeat(10) + 0.24 * (place % 2 - 0.5), place // 2
    well = place < recovered.repeat(10)
    counts = [f"{yes:.0f} of {all_:.0f}" for yes, all_ in zip(recovered, n, strict=True)]
    layers = [
        vspan(FIRST_DOSE - 0.4, FIRST_DOSE + 0.4, "proposal", label="our first ten"),
        Layer("points", "accepted", x[well], y[well], size=7, label="recovered"),
        Layer("points", "warmup", x[~well], y[~well], size=6, symbol="ring", label="did not"),
        Layer("text", "ink", doses, 5, text=counts, size=13),
    ]
    description = "Ten patients at each of five doses. More recover at each higher dose."
    people = Panel("Fifty patients", _DOSE, Axis("", -0.7, 5.7, hidden=True), layers, description)
    return Beat(
        id="doses",
        heading="Which dose works for half the patients?",
        text=f"Our seven of ten had each taken {FIRST_DOSE} mg of a drug. Suppose that we try four more "
        "doses, on ten patients each.\n\n3 mg looks right, but how sure can we be? Ten patients give only "
        "a rough share. A curve through all five doses lets all fifty patients help.",
        scene=Scene(
            0, [_curve_panel([]), people], [Caption(["Each dot in the upper picture sums up ten patients."])]
        ),
    )


def _point_is_curve() -> Beat:
    points = np.array([(a, b) for b in (0.3, 0.7, 1.1, 1.5) for a in (-6.3, -4.8, -3.3, -1.8, -0.3)])
    log_likelihoods = TRIAL.posterior.log_likelihood(points)

    def at(point: Array, ratio: float) -> Scene:
        curve = Layer("line", "proposal", _DOSES, TRIAL.probability(point[None], _DOSES), size=3)
        plane = _plane([Layer("points", "warmup", *points.T, size=2.5, label="points to try")])
        share = f"{ratio:.0%}" if ratio >= 0.01 else "under 1%"
        fit = "This is the best fit on offer." if ratio == 1 else f"Its likelihood is {share} of the best."
        first = TRIAL.probability(point[None], np.zeros(1)).item()
        start = f"An intercept of {number(point[0])} starts the curve at a chance of {first:.2g}."
        return Scene(0, [_curve_panel([curve]), plane], [Caption([f"{start} {fit}"])])

    scenes = list(map(at, points, np.exp(log_likelihoods - log_likelihoods.max())))
    texts = [f"{number(intercept)}, slope {number(slope)}" for intercept, slope in points]
    return Beat(
        id="curve",
        heading="Two unknowns make a curve",
        text="An S-shaped **dose-response curve** gives the chance of recovery at every dose. Its "
        "**intercept** sets where it starts: 0 means 50%, and −3 about 5%. Its **slope** sets how steeply "
        "it climbs. So each point in the lower picture is a whole curve.\n\nDrag the point until the "
        "curve fits.",
        scene=scenes[8],
        action=Drag("intercept", texts, scenes, x=points[:, 0], y=points[:, 1], panel=1),
    )


def _walk_in(path: Array) -> Beat:
    ticks = np.arange(len(path))
    early, late = slice(BURN_IN + 1), slice(BURN_IN, None)
    curves = [
        replace(_curves(path[early], ticks[early]), role="warmup", label="burn-in"),
        replace(_curves(path[BURN_IN + 1 :], ticks[BURN_IN + 1 :]), label="kept"),
        replace(_curves(path, ticks), role="ink", show=1, size=2.5, alpha=1, label="now"),
    ]
    moves = [
        TRIAL.contours,
        Layer("line", "warmup", *path[early].T, tick=ticks[early], size=2, label="burn-in"),
        Layer("line", "draws", *path[late].T, tick=ticks[late], size=1.5, label="kept"),
        Layer("text", "ink", path[0, 0], path[0, 1] - 0.2, text="start", size=13),
        Layer("points", "ink", *path.T, tick=ticks, show=1, size=5.5, tween=True, label="chain"),
    ]
    words = Caption(
        [f"The first {BURN_IN} steps are set aside.", f"From step {BURN_IN + 1} on, every draw is kept."],
        case=ticks > BURN_IN,
    )
    return Beat(
        id="burn-in",
        heading="The chain walks from curve to curve",
        text="This model has no plain conditionals, so we go back to Metropolis. It needs only heights: "
        "the likelihood times our prior, which is wide and nearly flat. We start on a bad curve on purpose, "
        "and the chain climbs to the posterior's ridge.\n\nThose first steps, in grey, only reflect the "
        "start. We discard them: the **burn-in**.",
        scene=Scene(len(path) - 1, [_curve_panel(curves), _plane(moves)], [words]),
        action=Play(speed=10),
    )


def _pile_of_curves(draws: Array, step: Array) -> Beat:
    angle, cloud = np.linspace(0, 2 * np.pi, 61), _cloud(draws)
    oval = draws.mean(axis=0)[:, None] + step @ np.array([np.cos(angle), np.sin(angle)])
    reach = Layer("line", "proposal", *oval, size=3, label="proposals from the centre")
    cloud = replace(cloud, layers=[*cloud.layers, reach])
    words = Caption(["Draws so far: {n}."], {"n": np.arange(len(draws) + 1)})
    return Beat(
        id="pile",
        heading="A pile of draws is a pile of curves",
        text=f"Here are {len(draws):,} draws, and the curves of {CURVES_SHOWN} of them. Their spread is our "
        "doubt.\n\nWhy no crawl on this ridge? Before the run we found the peak, and measured which way "
        "the hill falls most gently. We stretched the proposals that way, into the gold oval.",
        scene=Scene(len(draws), [_growing_curves(draws), cloud], [words]),
        action=Play(),
    )


def _guess_the_method(draws: Array) -> Beat:
    ed50s, rows = TRIAL.ed50(draws), _shown_rows(draws)
    crossings = Layer("points", "proposal", ed50s[rows], 0.5, tick=rows + 1, size=4)
    top = _curve_panel([_curves(draws[rows]), _HALF, crossings])
    unknown = Layer("text", "ink", 3, 0.7, text="?", tick=0, show=1, size=28)
    pile = _ed50_panel([_ed50_pile(draws), unknown], title="What we believe about ED50")
    words = [
        "The dashed line marks a chance of one half.",
        "Each gold dot is the dose at which one curve reaches a chance of one half: that draw's ED50.",
    ]
    return Beat(
        id="drug",
        heading="Back to our question",
        text="The dose at which half the patients recover is called the **ED50**. We want a range for it. "
        "But the chain drew only intercepts and slopes.",
        scene=Scene(len(draws), [top, pile], [Caption(words, case=[0, 1], tick=[0, 1])]),
        action=Predict(
            "What is the quickest way to that range?",
            [
                Guess(
                    "Fit a new model, with ED50 as an unknown",
                    "That works, but needs a new run. Each curve already has its ED50: pile those up.",
                ),
                Guess(
                    "Use the ED50 of the best curve",
                    "That is one number, with no doubt attached. Work it out for every draw instead.",
                ),
                Guess(
                    "Work out ED50 for every draw",
                    "Anything worked out from a draw is a draw too. These pile up into ED50's posterior.",
                    right=True,
                ),
            ],
            speed=1000,
        ),
    )


def _interval(draws: Array) -> Beat:
    low, middle, high = quantiles(TRIAL.ed50(draws))
    exact_low, _, exact_high = TRIAL.exact_ed50
    span = vspan(low, high, "proposal", label="middle 95%")
    ends = Layer("text", "ink", [low - 0.4, high + 0.4], 0.9, text=[f"{low:.2f}", f"{high:.2f}"], size=16)
    top = _curve_panel([span, _curves(draws[_shown_rows(draws)]), _HALF])
    pile = _ed50_panel([span, _ed50_pile(draws), _exact_ed50(), ends], title="What we believe about ED50")
    words = (
        f"Draws: {low:.2f} to {high:.2f}. Exact: {exact_low:.2f} to {exact_high:.2f}, "
        "by adding up strips, which works only with few unknowns."
    )
    return Beat(
        id="interval",
        heading="The answer is a range",
        text=f"The middle 95% of those draws lie between {low:.2f} and {high:.2f} mg: a **credible "
        f"interval**. Given our model and data, ED50 is in there with probability 0.95, and is about "
        f"{middle:.1f} mg.\n\nA longer chain would not narrow it. Only more patients would.",
        scene=Scene(len(draws), [top, pile], [Caption([words])]),
    )


def _read_a_dose(draws: Array) -> Beat:
    doses, edges = np.arange(1, 12) / 2, np.linspace(0, 1, 41)
    curves, chances = _curves(draws[_shown_rows(draws)]), TRIAL.probability(draws, doses)
    densities = [np.histogram(chance, edges, density=True)[0] for chance in chances]
    heights = Axis("", 0, 1.05 * float(np.max(densities)), hidden=True)
    alone = Layer(
        "line",
        "warmup",
        patients.GRID,
        patients.POSTERIOR.pdf(patients.GRID),
        size=2.5,
        dash=True,
        label="from our first ten alone",
    )

    def at(dose: float, chance: Array, density: Array) -> Scene:
        low, _, high = quantiles(chance)
        bar = Layer("segments", "proposal", dose, low, x2=dose, y2=high, size=6, label="middle 95%")
        layers = [
            vspan(low, high, "proposal"),
            Layer("bars", "draws", (edges[1:] + edges[:-1]) / 2, density, width=0.023, label="draws"),
            *[alone] * (dose == FIRST_DOSE),
        ]
        description = "The height of each draw's curve at this dose."
        pile = Panel(f"The chance of recovery at {dose:g} mg", patients.P_AXIS, heights, layers, description)
        words = f"At {dose:g} mg, the 95% credible interval for the chance is {low:.2f} to {high:.2f}."
        return Scene(0, [_curve_panel([curves, vline(dose, "proposal"), bar]), pile], [Caption([words])])

    scenes = list(map(at, doses.tolist(), chances, densities))
    return Beat(
        id="dose",
        heading="The same draws answer for any dose",
        text="Read every curve at one dose, and you have draws of the chance of recovery there. At "
        f"{FIRST_DOSE} mg the pile is narrower than our first ten patients gave, since the other doses "
        "help.\n\nDrag the dose, even to one that nobody took.",
        scene=scenes[doses.tolist().index(FIRST_DOSE)],
        action=Drag("dose", [f"{dose:g} mg" for dose in doses], scenes, x=doses, y=0),
    )


def _whole_picture(draws: Array) -> Beat:
    ed50s = TRIAL.ed50(draws)
    trace = panels.trace_panel(np.r_[np.nan, ed50s], "ED50", (_DOSE.low, _DOSE.high), clock="draw")
    pile = _ed50_panel([_ed50_pile(draws), _exact_ed50()], title="Histogram of ED50")
    words = f"Half the draws put ED50 below {np.median(ed50s):.2f} mg. Exact: {TRIAL.exact_ed50[1]:.2f} mg."
    return Beat(
        id="whole",
        heading="From a table to an answer",
        text="- Each draw is a whole curve.\n- Discard the burn-in, then put your question to every draw.\n"
        "- The middle 95% of the answers is a credible interval.\n\nThat ends the core path. Now "
        "[fit your own table](dose_response), or read on: would we notice if the sampler were wrong?",
        scene=Scene(len(draws), [_growing_curves(draws), _cloud(draws), pile, trace], [Caption([words])]),
        action=Play(),
    )


_HALF = hline(0.5, "ink", label="half recover")


def _curve_panel(layers: list[Layer]) -> Panel:
    doses, n, recovered = TRIAL.table
    seen = Layer("points", "accepted", doses, recovered / n, size=6.5, label="share who recovered")
    description = "The share who recovered at each dose, and curves that might explain them."
    return Panel("Dose and response", _DOSE, _CHANCE, [*layers, seen], description)


def _plane(layers: list[Layer]) -> Panel:
    return Panel("Each point is a curve", _INTERCEPT, _SLOPE, layers, "The plane of intercepts and slopes.")


def _shown_rows(draws: Array) -> Indices:
    return np.arange(0, len(draws), len(draws) // CURVES_SHOWN)


def _curves(points: Array, ticks: Indices | None = None) -> Layer:
    doses = np.append(_DOSES, np.nan)  # the line breaks after each curve
    x, y = np.tile(doses, len(points)), TRIAL.probability(points, doses)
    tick = None if ticks is None else ticks.repeat(len(doses))
    return Layer("line", "draws", x, y.T, tick=tick, size=1, alpha=0.45)


def _growing_curves(draws: Array) -> Panel:
    rows = _shown_rows(draws)
    return _curve_panel([_curves(draws[rows], rows + 1)])


def _cloud(draws: Array) -> Panel:
    dots = Layer("points", "draws", *draws.T, tick=np.arange(len(draws)) + 1, size=1.4, alpha=0.3)
    return _plane([replace(dots, label="draws"), TRIAL.contours])


def _ed50_pile(draws: Array) -> Layer:
    return Layer("histogram", "draws", TRIAL.ed50(draws), tick=np.arange(len(draws)) + 1, edges=_ED50_EDGES)


def _exact_ed50() -> Layer:
    return Layer("line", "target", *TRIAL.ed50_density(np.linspace(0, 6, 101)), size=2.5, label="exact")


def _ed50_panel(layers: list[Layer], *, title: str) -> Panel:
    axes = replace(_DOSE, label="ED50 (mg)"), Axis("", 0, 1.6, hidden=True)
    return Panel(title, *axes, layers, "A histogram of the dose at which half the patients recover.")
