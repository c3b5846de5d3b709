"""Lesson: Hamiltonian Monte Carlo."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.hamiltonian import LESSON

show_lesson(LESSON)
