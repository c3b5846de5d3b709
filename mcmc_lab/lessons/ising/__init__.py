"""The Ising model: a magnet of 64 × 64 cells, and a prior that cleans pictures."""

from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.teaching.ising import Ising, chance_up, draw_spins, exact_energy, field_of
from mcmc_lab.lesson_kit import (
    Choice,
    Lesson,
    Outcome,
    Scale,
    Scenario,
    Settings,
    Slider,
    Text,
    chosen,
    estimate_mean,
    judge,
    run_length,
)
from mcmc_lab.lessons.ising.cleaning import NOISE, PRIOR_TEMPERATURE, Cleaning, observe
from mcmc_lab.lessons.ising.exercises import EXERCISES
from mcmc_lab.lessons.ising.magnet import CRITICAL, FLIPS, TEMPERATURES, Sweeps, blue_trace, coin_tosses
from mcmc_lab.lessons.ising.pictures import PICTURES, SIDE, grid_panel
from mcmc_lab.lessons.ising.sections import INTRODUCTION, MATHS, READING, drawing_tools, every_grid
from mcmc_lab.lessons.ising.story import story
from mcmc_lab.scene import Axis, Handle, Layer, Panel, Scene, Stops, laid_out
from mcmc_lab.scene.cells import read_cells

_PICTURES = {"cat": "A cat", "heart": "A heart", "rings": "Thin rings", "own": "Your drawing"}
_SIDES = {str(side): f"{side} × {side}" for side in (4, 16, SIDE)}
_is_magnet, _is_picture = chosen("task", "magnet"), chosen("task", "picture")

CONTROLS = (
    Choice("task", "Show", "magnet", {"magnet": "The magnet", "picture": "Clean a picture"}),
    Scale("temperature", "Temperature T", CRITICAL, TEMPERATURES, help="Cold cells copy their neighbours."),
    Choice("flips", "Kind of flip", "single", FLIPS, help="Both kinds have the same target."),
    Choice("side", "Cells", str(SIDE), _SIDES, when=_is_magnet),
    Choice("picture", "Picture", "cat", _PICTURES, when=_is_picture),
    Slider("noise", "Noise p", NOISE, 0.05, 0.45, 0.05, when=_is_picture, help="Each cell's chance to flip."),
    Text("drawing", "Your drawing", "", 700, lambda text: read_cells(text, (SIDE, SIDE)), place="page"),
    run_length(500, 2000, label="Run length (sweeps)"),
)

_CLEANING = {"task": "picture", "temperature": PRIOR_TEMPERATURE, "steps": 100}
SCENARIOS = (
    Scenario(
        "picture",
        "Clean a picture",
        _CLEANING,
        "The chain sees only the noisy picture. Press Play to watch it clean.",
    ),
    Scenario(
        "crawl",
        "Single flips crawl",
        {"steps": 2000},
        "At the phase transition, the share of blue cells drifts too slowly to average out.",
    ),
    Scenario(
        "clusters",
        "Cluster flips",
        {"flips": "cluster", "steps": 2000},
        "At the same temperature, the lead changes every few sweeps. Played fast, this picture flashes.",
    ),
    Scenario(
        "quench",
        "A sudden frost",
        {"temperature": 1.0},
        "Random cells freeze into patches, which swallow one another ever more slowly.",
    ),
    Scenario(
        "thin",
        "A prior that is wrong",
        {**_CLEANING, "picture": "rings"},
        "The prior expects large patches, so it takes the thin outer rings for noise.",
    ),
)


def run(settings: Settings) -> Outcome[Sweeps | Cleaning]:
    rng = np.random.default_rng(settings["seed"])
    return (_magnet if _is_magnet(settings) else _cleaning)(rng, settings)


def _magnet(rng: np.random.Generator, settings: Settings) -> Outcome[Sweeps | Cleaning]:
    start = coin_tosses(rng, int(settings["side"]))
    made = Sweeps.run(rng, Ising(settings["temperature"]), settings["flips"], start, settings["steps"])
    energies, blue = made.energies[made.first :], made.blue[made.first :]
    panels = [
        made.grid(FLIPS[settings["flips"]]),
        blue_trace(made.blue, made.first),
        _energy_curve(made),
        made.energy_trace(made.first),
    ]
    return Outcome(
        scene=Scene(made.last, panels, [made.in_words()], clock="sweep"),
        estimates=[
            estimate_mean("mean energy per cell", energies, made.exact_energy),
            estimate_mean("mean share of blue cells", blue, 0.5),
        ],
        draws=np.column_stack([energies, blue])[None],
        names=["energy", "blue"],
        detail=made,
        remarks=["The first fifth of the run is left out, while the chain forgets its random start."],
    )


def _energy_curve(made: Sweeps) -> Panel:
    exact, now = [exact_energy(made.side, t) for t in TEMPERATURES], made.model.temperature
    stops = Stops(TEMPERATURES, TEMPERATURES, exact)
    return Panel(
        "The exact mean energy",
        Axis("temperature", 0.8, 5.2),
        Axis("energy", -2.1, 0.1),
        [Layer("line", "target", TEMPERATURES, exact)],
        "The mean energy per cell rises with the temperature, most steeply at the phase transition.",
        handles=[Handle("temperature", "temperature", now, made.exact_energy, value=now, stops=stops)],
    )


def _cleaning(rng: np.random.Generator, settings: Settings) -> Outcome[Sweeps | Cleaning]:
    name = settings["picture"]
    clean = read_cells(settings["drawing"], (SIDE, SIDE)) if name == "own" else PICTURES[name]()
    seen, posterior = observe(rng, clean, settings["noise"], settings["temperature"])
    chain = Sweeps.run(rng, posterior, settings["flips"], seen, settings["steps"])
    made, truth = Cleaning(clean, chain), grid_panel("The clean picture", clean)
    brush = Handle("drawing", "Draw on the picture", 0, 0, look="brush", canvas=truth.layers[-1])
    panels = [
        replace(truth, handles=[brush]),
        made.noisy_panel(),
        made.average_panel(),
        chain.grid("One draw"),
    ]
    wrong = made.wrong[chain.first :]
    estimate = estimate_mean("share of wrong cells in one draw", wrong, None)
    unsettled = "The chain has not yet explored the whole posterior, so a longer run may move the outlines."
    return Outcome(
        scene=Scene(
            chain.last, laid_out(panels, (5, 2), (3, 1), (4, 2), (3, 1)), [made.in_words()], clock="sweep"
        ),
        estimates=[estimate],
        draws=wrong[None, :, None],
        names=["wrong"],
        detail=made,
        remarks=[] if judge([estimate]).trusted else [unsettled],
        own_verdict=made.verdict(),
    )


def _on_drag(settings: Settings, name: str, value: Any) -> Settings:
    return {"picture": "own", "drawing": value} if name == "drawing" else {name: value}


def _source(settings: Settings) -> list[Any]:
    kernel = [Ising.single_flips, Ising.redraw] if settings["flips"] == "single" else [Ising.cluster_flips]
    return [*kernel, draw_spins, chance_up, *([field_of] if _is_picture(settings) else [])]


LESSON = Lesson(
    route="ising",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    opens_on="picture",
    above=drawing_tools,
    run=run,
    short_run=lambda settings: {"steps": 50} if settings["steps"] > 100 else {},
    sections=[every_grid],
    maths=MATHS,
    source=_source,
    exercises=EXERCISES,
    reading=READING,
    on_drag=_on_drag,
)
