"""Lesson: compare samplers."""

from mcmc_lab.lessons.compare import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
