"""Exercises on building a chain for a target."""

import numpy as np

from mcmc_core.markov import metropolis_matrix
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task
from mcmc_lab.lessons.chains_to_mcmc.design import Design, read_proposal


def _stay_on_the_heaviest() -> float:
    return float(metropolis_matrix(np.array([1.0, 2, 6]), (1 - np.eye(3)) / 2)[2, 2])


def _never_rejects(settings: Settings, outcome: Outcome[Design]) -> str | None:
    if settings["method"] != "metropolis":
        return "Press Reset first, to get back the proposal."
    weights, proposal, _ = read_proposal(settings["weights"])
    if np.ptp(weights) == 0:
        return "Equal weights are too easy. Keep them unequal."
    if not outcome.detail.chain.irreducible:
        return "The chain must be able to reach every state from every other."
    rejected = outcome.detail.distribution @ (outcome.detail.chain.matrix - proposal).diagonal()
    if rejected > 1e-9:
        return f"In the long run, {100 * rejected:.3g}% of the proposals are rejected. Even out the flows."
    return None


EXERCISES = (
    Quantity(
        id="diagonal",
        kind="predict",
        prompt="States A, B and C weigh 1, 2 and 6. Each proposes either of the others with chance 1/2. What "
        "is the chance that the chain stays in C, to two decimals?",
        hint="C never proposes itself, so it stays only by a rejection.",
        solution="C moves to A with chance 1/2 × 1/6 and to B with 1/2 × 2/6, together 1/4. The rest, 3/4 or "
        "0.75, is rejected and stays in C.",
        exact=_stay_on_the_heaviest,
        decimals=2,
        why_wrong="Work out proposal × acceptance for both moves out of C, and take their sum from 1.",
    ),
    Task(
        id="no-rejections",
        kind="try",
        prompt="With unequal weights, edit the proposal so that no move is ever rejected and every state can "
        "still be reached.",
        hint="Nothing need be rejected if weight × chance of proposing is the same both ways, for each pair "
        "of states. A state may propose itself.",
        solution="Propose from the target itself: for weights 2, 3 and 5, make every row 0.2, 0.3, 0.5. That "
        "needs the weights' sum, which in a real problem is the very thing that we lack.",
        fault=_never_rejects,
        solved_by={"weights": "A,2,0.2,0.3,0.5\nB,3,0.2,0.3,0.5\nC,5,0.2,0.3,0.5"},
    ),
    Question(
        id="one-way",
        kind="explain",
        prompt="In the scenario “A proposal with no way back”, detailed balance holds, yet the "
        "visits miss the "
        "target. Why?",
        answers=(
            Answer("The run is too short.", "Every move is rejected, however long it runs."),
            Answer("Balance keeps the target, but the chain must also be able to reach every state."),
            Answer("The weights do not add up to 1.", "They never need to: only their ratios are used."),
        ),
        hint="How much flows each way between A and B?",
        solution="Nothing flows either way, which is balanced. A crowd spread as the target would stay so, "
        "but one token stays where it began.",
    ),
)
