"""Lesson: Monte Carlo EM."""

from mcmc_lab.lessons.monte_carlo_em import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
