"""The lessons in teaching order, and the tools that they lead to."""

from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from mcmc_lab.lesson_kit import Lesson, Settings
from mcmc_lab.lesson_kit.exercises import for_browser
from mcmc_lab.scene.story import Beat
from mcmc_lab.scene.wire import encode_story


class Entry(NamedTuple):
    title: str
    question: str


CORE_PATH = {
    "why_sample": Entry("Why sample?", "Seven of ten patients recovered. What should we believe?"),
    "inverse_transform": Entry("Inverse transform", "Where do random draws come from?"),
    "rejection_importance": Entry("Rejection and importance", "What if you know only a curve's height?"),
    "markov_chains": Entry("Markov chains", "Where does a walk with no memory spend its time?"),
    "chains_to_mcmc": Entry("From chains to MCMC", "Can we choose where a walk spends its time?"),
    "metropolis_hastings": Entry("Metropolis-Hastings", "Propose a step, then move or stay. How far?"),
    "gibbs": Entry("Gibbs sampling", "Can a chain do without tuning and rejections?"),
    "drug_effect": Entry("Drug effect", "Which dose works for half the patients?"),
}
HARD_PROBLEMS = {
    "ising": Entry("Magnets and noisy pictures", "Can a chain handle 4,096 unknowns? Draw a picture for it."),
    "annealing": Entry("Breaking a cipher", "Can a chain read your secret message?"),
    "hidden_labels": Entry("Hidden labels", "Who is in which group, and when did things change?"),
}
CHECKS = {
    "break_it": Entry("Break it", "What does one wrong line do?"),
    "diagnostics": Entry("Diagnostics", "When can a run be trusted? Bring your own."),
    "model_checking": Entry("Checking a model", "The chain is right. Is the model?"),
}
METHODS = {
    "variance_reduction": Entry("Variance reduction", "Can the same draws give more digits?"),
    "hamiltonian": Entry("Hamiltonian Monte Carlo", "Can a chain glide instead of staggering?"),
    "compare": Entry("Compare samplers", "Which of nine methods wins at equal cost?"),
    "monte_carlo_em": Entry("Monte Carlo EM", "Can sampling help to find a maximum?"),
}
SYLLABUS = CORE_PATH | HARD_PROBLEMS | CHECKS | METHODS
FURTHER_LESSONS = {
    "Problems that need MCMC": HARD_PROBLEMS,
    "Can you trust it?": CHECKS,
    "Better methods": METHODS,
}
TOOLS = {
    "dose_response": Entry("Dose response", "Fit a curve to your table, with a figure and a report."),
    "own_model": Entry("Your own model", "Type a model as on a blackboard, and get its posterior."),
    "workshop": Entry("Workshop and glossary", "A class that is ready to teach, with handouts."),
}
PAGES = SYLLABUS | TOOLS
STORIES = [*SYLLABUS, "own_model"]


def menu_title(route: str) -> str:
    """Only the core path is numbered, so that a newcomer sees one short path."""
    number = f"{list(CORE_PATH).index(route) + 1}. " if route in CORE_PATH else ""
    return number + PAGES[route].title


def load(route: str) -> Lesson[Any]:
    """Imported on demand, so that a page pays only for its own lesson."""
    lesson: Lesson[Any] = import_module(f"mcmc_lab.lessons.{route}").LESSON
    return lesson


def settings_of(route: str, **changes: Any) -> Settings:
    """A lesson's defaults with `changes`, so that its story can make the runs that its Explore does."""
    return load(route).settings(changes)


@cache
def story_of(route: str) -> tuple[Beat, ...]:
    """A tool may have a story without being a lesson."""
    return tuple((load(route) if route in SYLLABUS else import_module(f"mcmc_lab.lessons.{route}")).story())


def encoded_story(route: str) -> bytes:
    return encode_story(story_of(route))


def onward(route: str) -> tuple[str, str]:
    """The route that a story's last beat leads to, and the words of its link."""
    if route not in SYLLABUS:
        return route, ""  # a tool's story leads to that tool, by its button Explore
    routes = [*SYLLABUS, "own_model"]
    following = routes[routes.index(route) + 1]
    return following, f"Go on: {PAGES[following].title} →"


@cache
def exercise_sheet(route: str, *, solutions: bool) -> dict[str, Any]:
    exercises = [for_browser(exercise, solutions=solutions) for exercise in load(route).exercises]
    place = list(SYLLABUS).index(route)
    return {"route": route, "title": SYLLABUS[route].title, "place": place, "exercises": exercises}
