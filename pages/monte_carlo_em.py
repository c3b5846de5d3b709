"""Lesson: Monte Carlo EM."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.monte_carlo_em import LESSON

show_lesson(LESSON)
