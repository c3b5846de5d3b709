"""Lesson: drug effect."""

from mcmc_lab.lessons.drug_effect import LESSON
from mcmc_lab.widgets.dose_table import edit_dose_table
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON, slots={"dose-table": edit_dose_table})
