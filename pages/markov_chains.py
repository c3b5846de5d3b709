"""Lesson: Markov chains."""

from mcmc_lab.dashboard.chain_tables import guard_own_matrix, own_matrix
from mcmc_lab.dashboard.grid_editor import edit_states, pick_state
from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.markov_chains import LESSON

show_lesson(LESSON, slots={"states": edit_states, "state": pick_state, "own-matrix": own_matrix})
guard_own_matrix()
