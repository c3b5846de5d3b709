"""Lesson: Markov chains."""

from mcmc_lab.dashboard.chain_tables import own_matrix
from mcmc_lab.dashboard.lesson import show_lesson
from mcmc_lab.lessons.markov_chains import LESSON

show_lesson(LESSON, slots={"own-matrix": own_matrix})
