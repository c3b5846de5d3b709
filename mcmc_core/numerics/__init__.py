"""Quadrature, mixtures and special functions. Only this part uses scipy, imported where it is called."""
