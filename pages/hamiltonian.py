"""Lesson: Hamiltonian Monte Carlo."""

from mcmc_lab.lessons.hamiltonian import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
