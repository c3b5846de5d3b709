"""From chains to MCMC: given π, build a matrix that has it as its stationary distribution."""

import numpy as np

from mcmc_core.markov import walk
from mcmc_lab.lessons.chains_to_mcmc.design import METHODS, Design, design, read_joint, read_proposal
from mcmc_lab.lessons.chains_to_mcmc.exercises import EXERCISES
from mcmc_lab.lessons.chains_to_mcmc.scene import building_scene, walking_scene
from mcmc_lab.lessons.kit import Choice, Lesson, Outcome, Scenario, Settings, Text, Verdict, run_length
from mcmc_lab.lessons.states import balance
from mcmc_lab.lessons.states.grid import LONGEST_TEXT
from mcmc_lab.lessons.states.visits import share_estimates

_EITHER_OTHER = "A,2,0,1/2,1/2\nB,3,1/2,0,1/2\nC,5,1/2,1/2,0"

CONTROLS = (
    Choice("method", "Method", "metropolis", METHODS),
    Choice("show", "Show", "building", {"building": "The matrix, entry by entry", "walk": "The walk"}),
    Text("weights", "Weights π̃ and proposal q", _EITHER_OTHER, LONGEST_TEXT, read_proposal, place="page"),
    Text("joint", "Joint weights π̃(x, y)", "x = 0,3,1\nx = 1,1,3", 200, read_joint, place="page"),
    run_length(2000),
)

SCENARIOS = (
    Scenario(
        "walk", "The walk", {"show": "walk"}, "The finished matrix drives the token, and visits approach π."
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
        "A is proposed six times as often as C, so moves to A are mostly refused. π still comes out right.",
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
        "No move could be undone, so all are rejected. πP = π holds, and the chain goes nowhere.",
    ),
    Scenario(
        "random-scan",
        "Gibbs, random scan",
        {"method": "random-scan"},
        "A state is a pair (x, y). Redraw one of the two from its row or column of the table. Flows balance.",
    ),
    Scenario(
        "systematic-scan",
        "Gibbs, systematic scan",
        {"method": "systematic-scan"},
        "Redraw x, then y, each from its column or row of the table. π is kept, yet flows do not balance.",
    ),
)

_SPLIT = Verdict(
    False,
    "Do not trust this chain: it keeps π, but cannot travel between all the states that π gives weight to, "
    "so its visits depend on where it starts.",
)


def run(settings: Settings) -> Outcome[Design]:
    built = design(settings)
    uniforms = np.random.default_rng(settings["seed"]).random(int(settings["steps"]))
    path = walk(built.chain.matrix, int(np.flatnonzero(built.distribution)[0]), uniforms)
    reaches_all = built.chain.absorption[path[0]] @ built.chain.stationary[:, built.distribution > 0]
    return Outcome(
        scene=walking_scene(built, path, uniforms) if settings["show"] == "walk" else building_scene(built),
        estimates=share_estimates(path, built.chain.states, built.distribution),
        draws=path[None, :, None].astype(float) + 1,
        names=["state_row"],
        detail=built,
        remarks=[f"The shares come from a walk of {len(uniforms):,} steps by P.", _exact_checks(built)],
        own_verdict=None if reaches_all.all() else _SPLIT,
    )


def _exact_checks(built: Design) -> str:
    kept, balanced = (
        balance.outcome(table(built.chain, built.distribution))
        for table in (balance.inflow_table, balance.pair_table)
    )
    return f"Checked on the matrix itself: πP = π {kept}, and detailed balance {balanced}."


LESSON = Lesson(route="chains_to_mcmc", controls=CONTROLS, run=run, scenarios=SCENARIOS, exercises=EXERCISES)
