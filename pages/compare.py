"""Lesson: compare samplers."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.compare import LESSON

show_lesson(LESSON)
