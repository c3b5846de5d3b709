"""Lesson: why sample?"""

from mcmc_lab.lessons.why_sample import LESSON
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON)
