"""The story: cells that copy their neighbours make a magnet, and the same rule cleans a picture."""

from dataclasses import replace

import numpy as np

from mcmc_core.teaching.ising import Ising, chance_up
from mcmc_lab.lessons.ising.cleaning import NOISE, PRIOR_TEMPERATURE, Cleaning, cleaned_slowly
from mcmc_lab.lessons.ising.magnet import (
    CRITICAL,
    FLIPS,
    TEMPERATURES,
    Sweeps,
    against_the_list,
    blue_trace,
    coin_tosses,
)
from mcmc_lab.lessons.ising.pictures import SIDE, grid_panel
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene, laid_out, vline
from mcmc_lab.scene.story import Beat, Drag, Guess, Play, Predict, Step, Story

SEED, WARM, HOT = 1, 2.6, 5.0
CODE = """import numpy as np

rng = np.random.default_rng(1)
n, temperature = 16, 2.6
s = rng.choice([-1, 1], (n, n))  # blue is 1
for step in range(50_000):
    i, j = rng.integers(n, size=2)
    around = (s[i - 1, j] + s[(i + 1) % n, j]
              + s[i, j - 1] + s[i, (j + 1) % n])
    blue = 1 / (1 + np.exp(-2 * around / temperature))
    s[i, j] = 1 if rng.random() < blue else -1
for row in s:
    print(*np.where(row > 0, "#", "."))"""


def story() -> Story:
    rng, warm = np.random.default_rng(SEED), Ising(WARM)
    yield Beat(
        id="rule",
        heading="Each cell tends to copy its neighbours",
        text="Every cell is blue or gold. Pick one, and draw its colour afresh: the more of its four "
        "neighbours are blue, the likelier is blue. The edges wrap round.\n\nThis is Gibbs sampling, with "
        "one unknown for each cell. Its target is the **Ising model** of a magnet, whose atoms point up or "
        "down.",
        scene=_cell_by_cell(rng, warm),
        action=Step(),
    )

    small = Sweeps.run(rng, Ising(3.0), "single", coin_tosses(rng, 4), 3000)
    panels = laid_out([small.grid("4 × 4 cells"), against_the_list(small)], (5, 2), (7, 2))
    yield Beat(
        id="list",
        heading="On a small grid, we can check the chain",
        text="Sixteen cells make 65,536 pictures. That is few enough to list them all, with the exact "
        "probability of each. The dots come from that list.\n\nThe chain never sees the list. It redraws "
        "every cell once in each sweep, and its bars come to meet the dots.",
        scene=Scene(small.last, panels, [_sweep_count(small)], clock="sweep"),
        action=Play(),
    )

    large = Sweeps.run(rng, warm, "single", coin_tosses(rng, SIDE), 160)
    panels = laid_out([large.grid("64 × 64 cells"), large.energy_trace()], (7, 2), (5, 2))
    yield Beat(
        id="large",
        heading="On a large grid, no list is possible",
        text=f"These {SIDE**2:,} cells make 2⁴⁰⁹⁶ pictures, a number with {len(str(2**SIDE**2)):,} digits. "
        "The same chain samples among them.\n\nIs it right? The **energy** counts the neighbouring pairs "
        "that differ, less those that agree. By rare luck there is a formula for its mean, and the chain "
        "settles there.",
        scene=Scene(large.last, panels, [large.in_words()], clock="sweep"),
        action=Play(speed=20),
    )

    yield Beat(
        id="temperature",
        heading="Order appears at one temperature",
        text="The **temperature** says how freely a cell ignores its neighbours. Drag it down.\n\nThe "
        f"patches grow, yet the colours stay about level. Then, near {CRITICAL}, one colour takes over the "
        "whole grid, though each cell sees only four others. Such a sudden change is a **phase "
        "transition**.",
        action=_temperature_drag(),
    )

    yield Beat(
        id="clusters",
        heading="At that temperature, single flips crawl",
        text="Blue and gold are equally likely, so the lead should keep changing. But a huge patch can "
        "only be worn away at its edge.\n\n**Cluster flips** glue agreeing neighbours together at random, "
        "then toss a coin for the colour of each glued group. The target is the same, and it is explored "
        "far sooner.",
        scene=_race(rng),
        action=Play(speed=5),
    )

    made = cleaned_slowly()
    yield Beat(
        id="cleaning",
        heading="The same rule cleans a noisy picture",
        text="In pictures, too, neighbours mostly agree. So take a cold Ising model as the prior. Noise has "
        f"flipped each cell with a chance of {NOISE:.0%}, which gives the likelihood.\n\nNow each cell "
        "listens to its neighbours and to its own noisy colour. The chain draws pictures from the "
        "posterior. In Explore, you can draw your own.",
        scene=_cleaning_scene(made),
        action=Play(speed=16),
    )

    yield Beat(
        id="code",
        heading="The whole magnet is a few lines",
        text="Blue is 1 and gold is −1, so `around` is how far blue leads among the four neighbours. Paste "
        "this into Python, and change the temperature.",
        code=CODE,
        scene=Scene.at_rest([_chances()]),
    )

    hot = cleaned_slowly(HOT, 60, start=made.chain.spins[-1])
    result = f"{hot.wrong[-1]:.0%} of its cells are wrong, against {made.wrong[-1]:.0%} before."
    yield Beat(
        id="whole",
        heading="Small steps, among countless pictures",
        text="- A chain can sample where no list could.\n- Near a phase transition, flip whole clusters.\n"
        "- As a prior, the model cleans pictures.",
        scene=Scene(hot.chain.last, [hot.chain.grid("The chain")], [hot.in_words()]),
        action=Predict(
            f"Your turn. We heat the prior from {PRIOR_TEMPERATURE} to {HOT:g}. What will a draw look like?",
            [
                Guess("A cleaner cat", f"Heat weakens the neighbours, and they did the cleaning: {result}"),
                Guess("A noisy cat", f"Each cell now heeds its neighbours much less: {result}", right=True),
                Guess("No cat at all", f"Each cell still listens to its own noisy colour: {result}"),
            ],
            speed=16,
        ),
    )


def _cell_by_cell(rng: np.random.Generator, model: Ising, steps: int = 40) -> Scene:
    """Each cell takes two ticks: one to look at its neighbours, and one to draw its colour."""
    grids, (row, column) = [coin_tosses(rng, 4)], rng.integers(4, size=(2, steps))
    for chosen in 4 * row + column:
        grids.append(model.redraw(rng, grids[-1], np.arange(16).reshape(4, 4) == chosen))
    blue, step = np.array(grids) > 0, np.arange(steps)
    rows, columns = (row + np.c_[[1, -1, 0, 0]]) % 4, (column + np.c_[[0, 0, 1, -1]]) % 4
    around = blue[step, rows, columns].sum(axis=0)
    ring = Layer(
        "points", "rejected", column + 0.5, 3.5 - row, tick=2 * step, show="latest", symbol="ring", size=20
    )
    dots = Layer("points", "rejected", columns.T + 0.5, 3.5 - rows.T, tick=2 * step.repeat(4), show=1, size=8)
    panel = grid_panel("4 × 4 cells", blue, np.r_[0, 2 * step + 1])
    told = {
        "around": around.repeat(2),
        "chance": np.round(100 * chance_up((2 * around - 4) / model.temperature)).repeat(2),
        "colour": np.where(blue[step + 1, row, column], "blue", "gold").repeat(2),
    }
    looking = "Blue neighbours: {around} of 4. So its chance of blue is {chance}%."
    caption = Caption([looking, f"{looking} It draws {{colour}}."], told, case=np.arange(2 * steps) % 2)
    marks = replace(ring, label="the chosen cell"), replace(dots, label="its neighbours")
    return Scene(2 * steps - 1, [panel.with_layers(*marks)], [caption])


def _sweep_count(run: Sweeps) -> Caption:
    columns = {"n": run.shown, "blue": run.blue[run.shown] * run.side**2}
    return Caption(["Sweep {n}. Blue cells: {blue} of 16."], columns, tick=run.shown)


def _temperature_drag() -> Drag:
    temperatures, start = TEMPERATURES[2:-1], np.ones((SIDE, SIDE), np.int8)
    runs = {t: Sweeps.run(np.random.default_rng(SEED), Ising(t), "cluster", start, 60) for t in temperatures}
    commoner = {t: 50 + 100 * abs(run.blue - 0.5) for t, run in runs.items()}
    means = [shares[20:].mean() for shares in commoner.values()]
    curve = Panel(
        "The commoner colour's share",
        Axis("temperature", 1.3, 4.2),
        Axis("% of the cells, on average", 45, 108),
        [
            vline(CRITICAL, "target", label=f"critical: {CRITICAL}"),
            Layer("line", "draws", temperatures, means, size=3),
        ],
        f"It is near half when hot, and leaps towards all as the temperature falls past {CRITICAL}.",
    )

    def scene_at(t: float) -> Scene:
        # Both colours are alike, so the commoner is shown blue, and the picture does not flicker.
        blue = (runs[t].spins[-1] > 0) == (runs[t].blue[-1] > 0.5)
        words = f"At temperature {t:g}, the commoner colour has {blue.mean():.0%} of the cells in this draw."
        return Scene.at_rest(laid_out([grid_panel("One draw", blue), curve], (7, 2), (5, 2)), words)

    return Drag("temperature", temperatures, scene_at, start=3.5, x=temperatures, y=means, panel=1)


def _race(rng: np.random.Generator, sweeps: int = 60) -> Scene:
    model = Ising(CRITICAL)
    start = Sweeps.run(rng, model, "cluster", np.ones((SIDE, SIDE), np.int8), 30).spins[-1]
    runs = [Sweeps.run(rng, model, flips, start, sweeps) for flips in FLIPS]
    blue = np.array([run.blue for run in runs])
    grids = [run.grid(name) for run, name in zip(runs, FLIPS.values(), strict=True)]
    panels = laid_out([*grids, blue_trace(blue, labels=[*FLIPS.values()])], (6, 2), (6, 2), (12, 1))
    single, cluster = np.diff(blue > 0.5, prepend=blue[:, :1] > 0.5).cumsum(axis=1)
    words = "Changes of lead so far: {single} with single flips, and {cluster} with cluster flips."
    return Scene(sweeps, panels, [Caption([words], {"single": single, "cluster": cluster})], clock="sweep")


def _cleaning_scene(made: Cleaning) -> Scene:
    panels = [made.chain.grid("The chain"), made.noisy_panel(), grid_panel("The truth", made.clean)]
    return Scene(made.chain.last, laid_out(panels, (8, 2), (4, 1), (4, 1)), [made.in_words()])


def _chances() -> Panel:
    around = np.arange(-4, 5, 2)
    lines = [
        Layer("line", role, around, chance_up(around / t), size=3, label=f"temperature {t:g}")
        for role, t in zip(SERIES, (1, WARM, 10), strict=False)
    ]
    x, y = Axis("around: blue neighbours, less gold ones", -4.3, 4.3), Axis("chance of blue", 0, 1.05)
    return Panel("The rule", x, y, lines, "The chance of blue rises with blue neighbours, steeply when cold.")
