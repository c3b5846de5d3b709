"""Lesson: Gibbs sampling."""

from mcmc_lab.lessons.gibbs import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
