"""Lesson: variance reduction."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.variance_reduction import LESSON

show_lesson(LESSON)
