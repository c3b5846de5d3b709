"""Distributions and quadrature. Only this part uses scipy, imported where it is called."""
