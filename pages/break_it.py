"""Lesson: break it."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.dashboard.prediction import ask_prediction
from mcmc_lab.lessons.break_it import LESSON

show_lesson(LESSON, slots={"predict": ask_prediction})
