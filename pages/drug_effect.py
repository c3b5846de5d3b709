"""Lesson: drug effect."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.drug_effect import LESSON

show_lesson(LESSON)
