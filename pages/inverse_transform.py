"""Lesson: the inverse transform."""

from mcmc_lab.lessons.inverse_transform import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
