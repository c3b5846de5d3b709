"""Draws from any sampler: `chain,draw,<parameter>,...`, plain columns, or CmdStan's output."""

from mcmc_lab.readers.draws.files import Draws, read_draws

__all__ = ["Draws", "read_draws"]
