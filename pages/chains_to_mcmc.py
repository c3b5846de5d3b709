"""Lesson: from chains to MCMC."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.chains_to_mcmc import LESSON

show_lesson(LESSON)
