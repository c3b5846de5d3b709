"""Arithmetic as a graph, its gradient, both as numpy calls, and the table of distributions."""
