"""Lesson: diagnostics."""

from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.dashboard.own_draws import own_draws_section
from mcmc_lab.lessons.diagnostics import LESSON

show_lesson(LESSON, slots={"own-draws": own_draws_section})
