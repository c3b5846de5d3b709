"""Lesson: Markov chains."""

from mcmc_lab.lessons.markov_chains import LESSON
from mcmc_lab.widgets.chain_tables import guard_own_matrix, own_matrix
from mcmc_lab.widgets.grid_editor import edit_states, pick_state
from mcmc_lab.widgets.lesson import show_lesson

show_lesson(LESSON, slots={"states": edit_states, "state": pick_state, "own-matrix": own_matrix})
guard_own_matrix()
