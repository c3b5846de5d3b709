"""The story: a perfect chain for a poor model. Simulated tables show that it is poor."""

from dataclasses import replace

import numpy as np

from mcmc_core.diagnostics import ess_bulk, ess_text, rhat, rhat_text
from mcmc_core.inference.leave_one_out import PARETO_K_LIMIT
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.typed_values import with_value
from mcmc_lab.lessons import settings_of
from mcmc_lab.lessons.model_checking import pictures
from mcmc_lab.lessons.model_checking.field import KGS, PRICE, STATISTICS, Fit, fit, scaled
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

MOVED, TABLES, WIGGLY = 20, 12, 9
HEIGHTS, COSTS = np.arange(6.0, 14.5), np.arange(9.0)
_ROLES: dict[int, Role] = {1: "series2", 2: "series4", WIGGLY: "series3"}


def story() -> Story:
    settings = settings_of("model_checking")
    line, curve, wiggly = (fit(settings, degree) for degree in _ROLES)
    steps, noise, bend = settings["steps"], line.run.draws[..., -1], STATISTICS["bend"]
    checks = f"R-hat is {rhat_text(rhat(noise))}, and the ESS is {ess_text(ess_bulk(noise))}."
    yield Beat(
        id="line",
        heading="A perfect run",
        text=f"How much fertiliser should a farmer use? Imagine a trial on {len(line.kg)} fields. Our model "
        "is a straight line, with random scatter round it: a **regression**.\n\nEach draw is one line. The "
        f"four chains agree: {checks}",
        scene=Scene(
            steps, [pictures.field(line, "The trial", pictures.curves(line)), pictures.traces(line)], []
        ),
        action=Play(),
    )

    invented = replace(
        pictures.field(line, "A table that the line simulates"),
        layers=[pictures.simulated(line, np.arange(1, TABLES + 1))],
    )
    seen = "The real fields rise, and then level off. Tables that the line simulates keep on rising."
    yield Beat(
        id="simulate",
        heading="Let the model invent data",
        text="Take one draw, and simulate a whole trial from it: the line, plus fresh scatter. If the model "
        "is good, such tables should look like the real one.",
        scene=Scene(TABLES, [pictures.field(line, "The real table"), invented], []),
        action=Predict(
            "The chains converged perfectly. Will the simulated tables look real?",
            [
                Guess("Yes: the checks passed", f"They say that we computed *this model's* answer. {seen}"),
                Guess("Yes, after a longer run", f"More draws of a line are still lines. {seen}"),
                Guess("Not necessarily", f"Convergence says nothing of the model. {seen}", right=True),
            ],
            speed=1.5,
        ),
    )

    shares = [f"{each.p_value(bend):.1%}" for each in (line, curve)]
    both = [pictures.check(each, bend, f"The {each.name}'s simulated tables") for each in (line, curve)]
    low, high = min(panel.x.low for panel in both), max(panel.x.high for panel in both)
    words = "Tables with as much bend as the real one: {} of the line's, and {} of the curve's.".format(
        *shares
    )
    yield Beat(
        id="check",
        heading="Put a number on what looks wrong",
        text="Measure a table's *bend*: how far its middle third lies above its ends. Do that for every "
        "simulated table, and for the real one. This is a **posterior predictive check**.\n\nThe line almost "
        "never bends so much. A second model, a curve, often does.",
        scene=Scene(steps, [panel.with_x(low=low, high=high) for panel in both], [Caption([words])]),
        action=Play(speed=100),
    )

    yield Beat(
        id="leave-one-out",
        heading="Hide one field, and ask each model to predict it",
        text="Fit each model without one field. Score it by how likely it finds that field's yield: the log "
        "of its density there. Add up over all fields. This is **leave-one-out**.\n\nEach bar holds 95% "
        "of a prediction. Narrow bars that hit score best. Press Step.",
        scene=_leaving_out(line, curve),
        action=Step(1),
    )

    yield Beat(
        id="outlier",
        heading="One odd field can change the verdict",
        text="We need not fit again for each field: the draws that we have can be weighted, as in importance "
        "sampling.\n\nDrag the last field up. The curve loses its lead. And one field now matters so much "
        "that the weights are uneven: a **Pareto k** above 0.7 warns of that.",
        action=Drag("yield", HEIGHTS, _with_outlier_at, start=7, x=line.kg[MOVED], y=HEIGHTS),
    )

    yield Beat(
        id="decide",
        heading="Now decide, with every draw",
        text=f"A tonne sells for {PRICE}, and fertiliser costs money. So each of the curve's draws gives a "
        "profit at every amount. Average them, and choose the amount with the highest **expected profit**."
        "\n\nDrag the cost. The line would always say all or nothing.",
        action=Drag("a kg costs", COSTS, lambda cost: _decision(curve, line, cost), start=2),
    )

    worse = number(wiggly.model.exact_loo.sum())
    reason = f"It follows the scatter, so it predicts hidden fields worse. Its exact score is {worse}."
    yield Beat(
        id="whole",
        heading="A converged chain is only the start",
        text="- Simulate tables, and compare them with the real one.\n- Compare models on fields that they "
        "have not seen.\n- Decide by averaging over the draws.",
        scene=Scene(
            1,
            [
                pictures.field(curve, "Two models", _mean(curve), _mean(wiggly)).with_y(low=2, high=9),
                _scores([curve, wiggly], tick=1),
            ],
            [],
        ),
        action=Predict(
            "Your turn. A wiggly model passes closer to the fields than the curve does. Which wins on "
            "leave-one-out?",
            [
                Guess("The curve", f"The wiggly one is too free. {reason}", right=True),
                Guess("The wiggly one: it fits better", f"Only on fields that it has seen. {reason}"),
            ],
        ),
    )


def _mean(each: Fit) -> Layer:
    y, degree = each.model.terms(scaled(KGS)) @ each.model.centre, each.model.degree
    return Layer("line", _ROLES[degree], KGS, y, size=2.5, dash=degree != 2, label=each.name)


def _leaving_out(*fits: Fit) -> Scene:
    kg, y = fits[0].kg, fits[0].model.y
    ticks, layers = np.arange(1, len(y) + 1), []
    for each, side in zip(fits, (-2, 2), strict=True):
        rest, role = [each.model.without(i) for i in range(len(y))], _ROLES[each.model.degree]
        low, high = np.transpose(
            [m.predictive(scaled(kg[[i]])).ppf(np.array([0.025, 0.975])) for i, m in enumerate(rest)]
        )
        means = [model.terms(scaled(KGS)) @ model.centre for model in rest]
        layers += [
            frames("paths", role, KGS, means, ticks, size=1.5, dash=side < 0),
            Layer(
                "segments",
                role,
                kg + side,
                low,
                x2=kg + side,
                y2=high,
                tick=ticks,
                size=5,
                alpha=0.7,
                label=each.name,
            ),
        ]
    hidden = Layer("points", "rejected", kg, y, tick=ticks, show=1, size=11, symbol="ring", label="hidden")
    columns = {each.name: each.model.exact_loo.cumsum() for each in fits}
    told = Caption.of_steps(
        "No field is hidden yet.",
        ["Fields tried: {n}. The line scores {line}, and the curve {curve}. Higher is better."],
        columns,
    )
    return Scene(
        len(y),
        [pictures.field(fits[0], "Predictions for a hidden field", *layers, hidden).with_y(low=1, high=12)],
        [told],
    )


def _scores(fits: list[Fit], tick: int | None = None) -> Panel:
    rows, exact = np.arange(len(fits)), [each.model.exact_loo.sum() for each in fits]
    found = [each.loo[0].sum() for each in fits]
    layers = [
        Layer("points", "draws", found, rows, size=8, tick=tick, label="from the draws"),
        Layer("points", "target", exact, rows, size=4, symbol="diamond", tick=tick, label="exact"),
    ]
    axes = (
        Axis("score (higher is better)", min(*found, *exact) - 3, 0),
        Axis("", len(fits) - 0.4, -0.6, names=[each.name for each in fits]),
    )
    return Panel("Leave-one-out", *axes, layers, "Each model's total score.")


def _with_outlier_at(tonnes: float) -> Scene:
    settings = settings_of("model_checking")
    line, curve = fits = [
        fit({**settings, "yields": with_value(settings["yields"], MOVED, tonnes)}, d) for d in (1, 2)
    ]
    lead, k = (
        curve.model.exact_loo.sum() - line.model.exact_loo.sum(),
        curve.loo[1][MOVED],
    )
    warning = "Do not rely on its weights." if k > PARETO_K_LIMIT else "Its weights can be trusted."
    leader = "curve" if lead > 0 else "line"
    words = (
        f"The {leader}'s exact score leads by {abs(lead):.1f}. This field's Pareto k is {k:.2f}. {warning}"
    )
    return Scene.at_rest(
        [pictures.field(line, "The trial", _mean(line), _mean(curve)).with_y(high=17), _scores(fits)], words
    )


def _decision(curve: Fit, line: Fit, cost: float) -> Scene:
    best, by_line = (KGS[each.profits(cost).mean(axis=(0, 1)).argmax()] for each in (curve, line))
    words = f"At a cost of {cost:g}, use {best:g} kg. The line would say {by_line:g} kg."
    return Scene.at_rest(
        [pictures.profit(curve, cost).with_layers(vline(best, "accepted", label="best"))], words
    )
