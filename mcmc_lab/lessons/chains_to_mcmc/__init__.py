"""From chains to MCMC: given a target, build a matrix that has it as its stationary distribution."""

import numpy as np

from mcmc_core.markov import acceptance, gibbs_updates, metropolis_matrix, walk, with_rejections
from mcmc_lab.lesson_kit import Choice, Lesson, Outcome, Scenario, Settings, Verdict, chosen, run_length
from mcmc_lab.lesson_kit.states import balance
from mcmc_lab.lesson_kit.states.candidates import COIN, VALUES, WEIGHTS
from mcmc_lab.lesson_kit.states.grid import LONGEST_TEXT, Cells, Grid
from mcmc_lab.lesson_kit.states.visits import judged_without_ess, out_of_reach, share_estimates
from mcmc_lab.lessons.chains_to_mcmc import sections
from mcmc_lab.lessons.chains_to_mcmc.design import METHODS, Design, design, joint_grid, proposal_grid
from mcmc_lab.lessons.chains_to_mcmc.editing import add_state, on_drag, remove_state
from mcmc_lab.lessons.chains_to_mcmc.exercises import EXERCISES
from mcmc_lab.lessons.chains_to_mcmc.scene import building_scene, walking_scene
from mcmc_lab.lessons.chains_to_mcmc.story import story

_PATIENTS = Grid.of([f"p = {p}" for p in VALUES], np.column_stack([WEIGHTS, COIN])).text
_EITHER_OTHER = "A,2,0,1/2,1/2\nB,3,1/2,0,1/2\nC,5,1/2,1/2,0"
# King Markov's islands, from McElreath's Statistical Rethinking: island k has weight k.
_NEIGHBOURS = (np.roll(np.eye(10), 1, axis=1) + np.roll(np.eye(10), -1, axis=1)) / 2
_ISLANDS = Grid.of(list("ABCDEFGHIJ"), np.column_stack([np.arange(1, 11), _NEIGHBOURS])).text

CONTROLS = (
    Choice("method", "Method", "metropolis", METHODS, place="more"),
    Choice("show", "Show", "building", {"building": "The matrix, entry by entry", "walk": "The walk"}),
    Cells(
        "weights",
        "Weights, and proposal q",
        _EITHER_OTHER,
        LONGEST_TEXT,
        proposal_grid,
        rows="states",
        columns=("weight",),
        add=add_state,
        remove=remove_state,
        when=chosen("method", "metropolis"),
    ),
    Cells(
        "joint",
        "Weight of each pair (x, y)",
        "x = 0,3,1\nx = 1,1,3",
        300,
        joint_grid,
        rows="fixed",
        columns=("y = 0", "y = 1"),
        when=lambda settings: settings["method"] != "metropolis",
    ),
    run_length(2000),
)

SCENARIOS = (
    Scenario(
        "patients",
        "The story's three values of p",
        {"weights": _PATIENTS, "show": "walk"},
        "A coin proposes left or right. Choose “The matrix, entry by entry” to see each arrow worked out.",
    ),
    Scenario(
        "building",
        "Build a matrix, entry by entry",
        {},
        "Each entry is the chance of proposing a move, times the chance of accepting it.",
    ),
    Scenario(
        "walk",
        "The walk",
        {"show": "walk"},
        "The finished matrix drives the token, and its visits near the target.",
    ),
    Scenario(
        "constant",
        "Weights 100 times as large",
        {"weights": "A,200,0,1/2,1/2\nB,300,1/2,0,1/2\nC,500,1/2,1/2,0"},
        "α uses only ratios of weights, so P is just what it was for 2, 3 and 5.",
    ),
    Scenario(
        "lopsided",
        "A lopsided proposal",
        {"weights": "A,2,0.6,0.3,0.1\nB,3,0.6,0.3,0.1\nC,5,0.6,0.3,0.1", "steps": 5000},
        "A is proposed six times as often as C, so moves to A are mostly refused. The shares come out "
        "right all the same.",
    ),
    Scenario(
        "islands",
        "A ring of ten islands",
        {"weights": _ISLANDS, "show": "walk", "steps": 10_000},
        "The islands weigh 1 to 10, and a coin proposes either neighbour. Comparing two islands at a time is "
        "enough to give all ten their due.",
    ),
    Scenario(
        "valley",
        "A valley between two peaks",
        {"weights": "A,100,1/2,1/2,0\nB,1,1/2,0,1/2\nC,100,0,1/2,1/2", "show": "walk"},
        "Balance holds exactly, but the only road leads through a rare state. Right is not the same as "
        "quick.",
    ),
    Scenario(
        "one-way",
        "A proposal with no way back",
        {"weights": "A,2,0,1,0\nB,3,0,0,1\nC,5,1,0,0"},
        "No move could be undone, so all are rejected. The flows balance, and the chain goes nowhere.",
    ),
    Scenario(
        "random-scan",
        "Two unknowns, in random order",
        {"method": "random-scan"},
        "A coin picks x or y to redraw. The flows balance.",
    ),
    Scenario(
        "systematic-scan",
        "Two unknowns, in turn",
        {"method": "systematic-scan"},
        "Redraw x, then y. The target is stationary, yet the flows do not balance.",
    ),
)


def run(settings: Settings) -> Outcome[Design]:
    built = design(settings)
    uniforms = np.random.default_rng(settings["seed"]).random(int(settings["steps"]))
    path = walk(built.chain.matrix, int(np.flatnonzero(built.distribution)[0]), uniforms)
    estimates, verdict = judged_without_ess(share_estimates(path, built.chain.states, built.distribution))
    return Outcome(
        scene=walking_scene(built, path, uniforms) if settings["show"] == "walk" else building_scene(built),
        estimates=estimates,
        draws=path[None, :, None] + 1,
        names=["state_row"],
        detail=built,
        remarks=[f"The shares come from a walk of {len(uniforms):,} steps by P.", _exact_checks(built)],
        own_verdict=_cut_off(built, path[0]) or verdict,
    )


def _cut_off(built: Design, start: int) -> Verdict | None:
    names = built.chain.states
    missed = [names[i] for i in out_of_reach(built.chain.matrix, start) if built.weights[i]]
    if not missed:
        return None
    return Verdict(
        False,
        f"Do not trust this chain: it cannot travel from {names[start]} to {' or '.join(missed)}, so its "
        "visits miss the target however long it runs. Two states are linked only if both have weight, and "
        "each can propose the other.",
    )


def _exact_checks(built: Design) -> str:
    kept = balance.outcome(balance.inflow_table(built.chain, built.distribution)) == "holds"
    balanced = balance.outcome(balance.pair_table(built.chain, built.distribution))
    stationary = "is stationary" if kept else "is not stationary"
    return f"Checked on the matrix itself: the target {stationary}, and detailed balance {balanced}."


LESSON = Lesson(
    route="chains_to_mcmc",
    story=story,
    introduction=sections.INTRODUCTION,
    controls=CONTROLS,
    scenarios=SCENARIOS,
    above=sections.above,
    opens_on="patients",
    run=run,
    below=sections.below,
    sections=sections.SECTIONS,
    maths=sections.MATHS,
    source=lambda settings: (
        [acceptance, with_rejections, metropolis_matrix]
        if settings["method"] == "metropolis"
        else [gibbs_updates]
    ),
    exercises=EXERCISES,
    reading=sections.READING,
    on_drag=on_drag,
)
