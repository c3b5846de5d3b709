"""Draws from any sampler, in the layouts that docs/draws-files.md lists."""

from mcmc_lab.readers.draws.files import Draws, read_draws
from mcmc_lab.readers.draws.layout import COLUMN_READINGS, NONE, ROW_READINGS, Layout

__all__ = ["COLUMN_READINGS", "NONE", "ROW_READINGS", "Draws", "Layout", "read_draws"]
