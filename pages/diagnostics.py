"""Lesson: diagnostics."""

from mcmc_lab.lessons.diagnostics import LESSON
from mcmc_lab.widgets.lesson import show_lesson
from mcmc_lab.widgets.own_draws import own_draws_section

show_lesson(LESSON, slots={"own-draws": own_draws_section})
