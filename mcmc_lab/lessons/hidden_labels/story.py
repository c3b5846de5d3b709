"""The story: guessing each patient's hidden group makes every other step easy."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_lab.lesson_kit.typed_values import with_value
from mcmc_lab.lessons import settings_of
from mcmc_lab.lessons.hidden_labels.change import SOURCE, find_change
from mcmc_lab.lessons.hidden_labels.groups import DAYS, Grouping, group
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Scene, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

MOVED = 6  # the patient who is dragged
PLACES = np.arange(3, 17.5, 1)
WIDER = 2.6  # a spread at which the groups overlap


def story() -> Story:
    settings = settings_of("hidden_labels")
    found = group(settings)
    y = found.model.y
    patients = Panel(
        f"{len(y)} patients",
        DAYS,
        Axis("", -1, 1, hidden=True),
        [Layer("points", "ink", y, 0, size=8), Layer("text", "ink", y, 0.12, text="?", size=17)],
        "The patients' days to recover, in two loose bunches.",
    )
    yield Beat(
        id="patients",
        heading="Two kinds of patient, and no labels",
        text="Some patients respond to a drug, and recover quickly. Others do not. Nobody recorded who is "
        "which, so we see a **mixture** of two groups.\n\nWith the labels, each group's mean would be easy. "
        "With the means, the labels would be easy. We have neither.",
        scene=Scene.at_rest([patients]),
    )

    yield Beat(
        id="augment",
        heading="So make the labels unknowns too",
        text="Each group has a bell curve round its mean. Given the means, draw each patient's label: the "
        "higher bell there is the likelier. Given the labels, draw each mean near its own "
        "patients.\n\nAdding unknowns to make Gibbs sampling easy is **data augmentation**. Press Step a few "
        "times.",
        scene=Scene(16, [found.lanes(np.arange(17))], [found.in_words()]),
        action=Step(),
    )

    yield Beat(
        id="chances",
        heading="Count the sweeps, and each patient has a chance",
        text="A patient far to one side nearly always gets the same label. One in between keeps hopping."
        f"\n\nDrag a patient, and their chance follows. Our check adds up all {2 ** len(y):,} ways to label "
        "them. With 100 patients no computer could, but the chain would hardly slow down.",
        action=Drag("days", PLACES, _with_patient_at, start=10, x=PLACES, y=0),
    )

    mixed = group({**settings, "spread": WIDER, "sort": False, "steps": 2000})
    means, (low, high) = mixed.run.draws[0, :, 0], mixed.model.exact.sorted_means
    swapped = (
        f"This run gives {means.mean():.1f}, between the groups. A and B traded places {mixed.swaps} times: "
        "**label switching**."
    )
    bars, exact = (pile := mixed.pile()).layers
    # Until the first swap, all the draws lie under one of the two hills, and stand twice as high.
    pile = replace(pile, layers=[bars, replace(exact, tick=mixed.last)]).with_y(high=1.8 * pile.y.high)
    yield Beat(
        id="switching",
        heading="Which group is A?",
        text="Suppose that patients vary more within a group, so that the two bells overlap. The groups' "
        f"means are near {low:.0f} and {high:.0f} days. We run the chain for long, and average its draws of "
        "A's mean.",
        scene=Scene(mixed.last, [mixed.traces(), pile], []),
        action=Predict(
            "What is that average?",
            [
                Guess(
                    f"About {low:.0f}: A starts as the quicker", f"Nothing in the model says so. {swapped}"
                ),
                Guess(f"About {high:.0f}", f"A is the slower only half the time. {swapped}"),
                Guess(f"About {(low + high) / 2:.0f}", swapped, right=True),
            ],
            start=400,  # before the first lasting swap
            speed=500,
        ),
    )

    in_order = replace(mixed, is_sorted=True)
    quick, slow = np.sort(mixed.run.draws[0, :, :2]).mean(axis=0)
    words = (
        f"The quicker mean averages {quick:.1f}, and the slower {slow:.1f}. Exact: {low:.1f} and {high:.1f}."
    )
    yield Beat(
        id="sort",
        heading="Ask a question that needs no names",
        text="The chain is right: swapping the names changes nothing in the model, so both namings deserve "
        "equal time. Our question was wrong.\n\nIn each draw, call the lower mean *quicker*, and the higher "
        "*slower*. The very same draws now give two clear answers.",
        scene=Scene(mixed.last, [in_order.traces(), in_order.pile()], [Caption([words])]),
        action=Play(speed=800),
    )

    change = find_change(settings)
    yield Beat(
        id="change",
        heading="A date can be hidden too",
        text="Disasters in coal mines became rarer. But when? Call that year, the **change point**, one more "
        "unknown.\n\nGiven the year, each rate is nearly an average. Given the rates, weigh every year, and "
        "draw one. The chain soon finds the years around 1890.",
        scene=Scene(change.last, [change.record(), change.pile()], [change.in_words(), Caption([SOURCE])]),
        action=Play(),
    )

    yield _problem(found)


def _with_patient_at(days: float) -> Scene:
    settings = settings_of("hidden_labels", steps=150)
    found = group({**settings, "days": with_value(settings["days"], MOVED, days)}, chains=32)
    share, exact = found.in_higher[:, MOVED].mean(), found.model.exact.chances_of_higher[MOVED]
    words = f"At {days:g} days, {share:.0%} of the sweeps put them in the slower group. Exact: {exact:.0%}."
    return Scene.at_rest([found.chances(growing=False).with_layers(under=[vline(days, "ink")])], words)


def _problem(found: Grouping) -> Beat:
    """A patient where one bell is three times as high as the other."""
    means, sd, days = np.array([7.0, 13.0]), found.model.sd, np.linspace(DAYS.low, DAYS.high, 121)
    at = means.mean() + sd**2 * np.log(3) / np.ptp(means)

    def heights(x: Array) -> Array:
        return np.asarray(
            np.exp(-(((x - means[:, None]) / sd) ** 2) / 2) / np.exp(-(((at - means[0]) / sd) ** 2) / 2)
        )

    (a, b), curves = heights(np.array([at]))[:, 0], heights(days)
    layers = [
        Layer("line", "series2", days, curves[0], size=3, label="A"),
        Layer("line", "series4", days, curves[1], size=3, dash=True, label="B"),
        vline(at, "ink", label="the patient"),
        Layer("points", "ink", at, [a, b], size=5),
        Layer(
            "text",
            "ink",
            at + np.array([0.9, -0.6]),
            [a + 0.2, b + 0.2],
            text=[f"{a:.0f}", f"{b:.0f}"],
            size=17,
        ),
    ]
    reason = f"B has {b:.0f} of the {a + b:.0f} units of height there."
    picture = Panel(
        "The two bells", DAYS, Axis("", 0, 1.1 * curves.max(), hidden=True), layers, "Two bell curves."
    )
    return Beat(
        id="whole",
        heading="Guess what is hidden, and the rest is easy",
        text="- Make each hidden label or date an unknown.\n- Gibbs sampling then needs only simple steps.\n"
        "- Labels can swap, so ask what needs no names.",
        scene=Scene(1, [picture], [Caption.from_ticks({0: "The means are held still.", 1: reason})]),
        action=Predict(
            f"Your turn. At one patient, A's bell has height {a:.0f}, and B's {b:.0f}. What is their chance "
            "of the label B?",
            [
                Guess("3 in 4", f"{reason} So it wins three draws in four.", right=True),
                Guess("Certain: B's is higher", f"A label is drawn, and not just picked. {reason}"),
                Guess("2 in 3", reason),
            ],
        ),
    )
