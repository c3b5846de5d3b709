"""The lessons in teaching order."""

from importlib import import_module
from typing import Any, NamedTuple

from mcmc_lab.lessons.kit import Lesson


class Entry(NamedTuple):
    title: str
    part: str
    question: str


_DIRECT, _CHAINS, _TRUST = "Sampling", "Markov chain Monte Carlo", "Trust and beyond"

SYLLABUS = {
    "why_sample": Entry("Why sample?", _DIRECT, "How can random draws answer an exact question?"),
    "inverse_transform": Entry("Inverse transform", _DIRECT, "How does a uniform number become any other?"),
    "rejection_importance": Entry(
        "Rejection and importance", _DIRECT, "What if you can only draw from the wrong distribution?"
    ),
    "markov_chains": Entry("Markov chains", _DIRECT, "Where does a walk with no memory spend its time?"),
    "chains_to_mcmc": Entry("From chains to MCMC", _CHAINS, "How do you build a chain for a given target?"),
    "metropolis_hastings": Entry("Metropolis-Hastings", _CHAINS, "Propose, then accept or stay. How far?"),
    "gibbs": Entry("Gibbs sampling", _CHAINS, "What if you move one coordinate at a time?"),
    "drug_effect": Entry("Drug effect", _CHAINS, "Which dose works for half the subjects? Bring your data."),
    "break_it": Entry("Break it", _TRUST, "What does one wrong line do to a sampler?"),
    "diagnostics": Entry("Diagnostics", _TRUST, "When can a chain be trusted? Bring your draws."),
    "compare": Entry("Compare samplers", _TRUST, "Which of nine samplers wins at equal cost?"),
    "monte_carlo_em": Entry("Monte Carlo EM", _TRUST, "Can sampling help to find a maximum?"),
}


def load(route: str) -> Lesson[Any]:
    """Imported on demand, so that a page pays only for its own lesson."""
    lesson: Lesson[Any] = import_module(f"mcmc_lab.lessons.{route}").LESSON
    return lesson
