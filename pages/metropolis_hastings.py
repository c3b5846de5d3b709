"""Lesson: Metropolis-Hastings."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.metropolis_hastings import LESSON

show_lesson(LESSON)
