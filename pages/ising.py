"""Lesson: the Ising model."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.ising import LESSON

show_lesson(LESSON)
