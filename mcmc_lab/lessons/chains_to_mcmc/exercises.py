"""Exercises on building a chain for a target."""

import numpy as np

from mcmc_core.markov import metropolis_matrix
from mcmc_lab.lessons.chains_to_mcmc.design import Design, read_proposal
from mcmc_lab.lessons.kit import Answer, Outcome, Quantity, Question, Settings, Task


def _stay_on_the_heaviest() -> float:
    return float(metropolis_matrix(np.array([1.0, 2, 6]), (1 - np.eye(3)) / 2)[2, 2])


def _never_rejects(settings: Settings, outcome: Outcome[Design]) -> str | None:
    if settings["method"] != "metropolis":
        return "Choose the method “Metropolis-Hastings”."
    weights, proposal, _ = read_proposal(settings["weights"])
    if np.ptp(weights) == 0:
        return "Equal weights are too easy. Keep them unequal."
    if not outcome.detail.chain.irreducible:
        return "The chain must be able to reach every state from every other."
    rejected = outcome.detail.distribution @ (outcome.detail.chain.matrix - proposal).diagonal()
    if rejected > 1e-9:
        return f"In the long run, {100 * rejected:.3g}% of the proposals are rejected. Find an α below 1."
    return None


EXERCISES = (
    Quantity(
        id="diagonal",
        kind="predict",
        prompt="States A, B and C weigh 1, 2 and 6. Each proposes either of the others with chance 1/2. What "
        "is the chance that the chain stays in C?",
        hint="C never proposes itself, so it stays only by a rejection.",
        solution="C moves to A with chance 1/2 × 1/6 and to B with 1/2 × 2/6, together 1/4. The rest, 3/4, "
        "is rejected and goes on the diagonal.",
        exact=_stay_on_the_heaviest,
        decimals=2,
        why_wrong="Work out proposal × acceptance for both moves out of C, and take their sum from 1.",
    ),
    Task(
        id="no-rejections",
        kind="try",
        prompt="With unequal weights, edit the proposal so that no move is ever rejected and every state can "
        "still be reached.",
        hint="α is 1 both ways when π̃ᵢ q(j|i) = π̃ⱼ q(i|j). A state may propose itself.",
        solution="Propose from the target itself: for weights 2, 3 and 5, make every row 0.2, 0.3, 0.5. That "
        "needs the weights' sum, which in a real problem is the very thing that we lack.",
        fault=_never_rejects,
        solved_by={"weights": "A,2,0.2,0.3,0.5\nB,3,0.2,0.3,0.5\nC,5,0.2,0.3,0.5"},
    ),
    Question(
        id="systematic",
        kind="explain",
        prompt="Systematic-scan Gibbs fails detailed balance. Why is it still a right sampler?",
        answers=(
            Answer("It is only nearly right.", "The section on balance shows that πP = π holds exactly."),
            Answer("Each of its updates keeps π, so one after the other keeps π too."),
            Answer("Rejections make up for the uneven flows.", "Gibbs never rejects a move."),
        ),
        hint="What does redrawing x alone do to a chain that already follows π?",
        solution="πPₓ = π and πPᵧ = π give πPₓPᵧ = π. Detailed balance is one way to get πP = π, not the "
        "only way. Run backwards, the sweep would redraw y first, which is another matrix.",
    ),
)
