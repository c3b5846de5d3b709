"""Lesson: break it."""

from mcmc_lab.lessons.break_it import LESSON
from mcmc_lab.widgets.lesson import show_lesson
from mcmc_lab.widgets.prediction import ask_prediction

show_lesson(LESSON, slots={"predict": ask_prediction})
