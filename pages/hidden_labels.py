"""Lesson: hidden labels."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.hidden_labels import LESSON

show_lesson(LESSON)
