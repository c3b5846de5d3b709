"""A plan for a course of thirteen weeks."""

from typing import NamedTuple


class Week(NamedTuple):
    """With no `sheet`, the homework is the exercises of the week's lessons."""

    topic: str
    lessons: tuple[str, ...]
    sheet: str = ""


TITLE = "A course of thirteen weeks"
INTRODUCTION = "Show a week's stories in the lecture, and leave Explore for the lab."
EXERCISES = "The exercises, under Explore"
WEEKS = [
    Week("Belief as a distribution", ("why_sample",)),
    Week("Draws from a formula", ("inverse_transform",), "inverse_transform"),
    Week("Draws from a curve's height", ("rejection_importance",), "rejection"),
    Week("More from the same draws", ("variance_reduction",), "importance"),
    Week("Chains and their long run", ("markov_chains",)),
    Week("A chain for a given target", ("chains_to_mcmc",)),
    Week("Propose, then move or stay", ("metropolis_hastings", "break_it"), "hastings"),
    Week("One unknown at a time", ("gibbs",), "gibbs"),
    Week("A real experiment, checked", ("drug_effect", "diagnostics"), "bioassay"),
    Week("Missing data", ("hidden_labels", "monte_carlo_em"), "change_point"),
    Week("Thousands of unknowns", ("ising", "annealing")),
    Week("Samplers for larger models", ("hamiltonian", "compare"), "pumps"),
    Week("Is the model any good?", ("model_checking",)),
]
