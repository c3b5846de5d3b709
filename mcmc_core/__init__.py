"""Markov chain Monte Carlo in plain numpy."""
