"""Typed models beside NumPyro, nutpie and PyMC: `python -m benchmarks.models FOLDER`."""
