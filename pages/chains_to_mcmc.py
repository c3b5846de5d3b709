"""Lesson: from chains to MCMC."""

from mcmc_lab.dashboard.chain_tables import open_matrix
from mcmc_lab.dashboard.grid_editor import edit_states, edit_table
from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.chains_to_mcmc import LESSON

show_lesson(LESSON, slots={"states": edit_states, "table": edit_table, "open": open_matrix})
