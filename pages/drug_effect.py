"""Lesson: drug effect."""

from mcmc_lab.dashboard.dose_table import edit_dose_table
from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.drug_effect import LESSON

show_lesson(LESSON, slots={"dose-table": edit_dose_table})
