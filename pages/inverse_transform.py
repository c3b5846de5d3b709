"""Lesson: the inverse transform."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.inverse_transform import LESSON

show_lesson(LESSON)
