"""Lesson: model checking."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.model_checking import LESSON

show_lesson(LESSON)
