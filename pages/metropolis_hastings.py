"""Lesson: Metropolis-Hastings."""

from mcmc_lab.lessons.metropolis_hastings import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
