"""Lesson: why sample?"""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.why_sample import LESSON

show_lesson(LESSON)
