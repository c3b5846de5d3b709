"""Lesson: uniform, rejection and importance sampling."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.rejection_importance import LESSON

show_lesson(LESSON)
