"""Lesson: simulated annealing."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.annealing import LESSON

show_lesson(LESSON)
