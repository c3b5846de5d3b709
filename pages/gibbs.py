"""Lesson: Gibbs sampling."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.gibbs import LESSON

show_lesson(LESSON)
