"""Lesson: uniform, rejection and importance sampling."""

from mcmc_lab.lessons.rejection_importance import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
