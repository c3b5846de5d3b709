"""The vocabulary that every other part shares."""

from mcmc_core.base.arrays import Array, Flags, Indices, Real
from mcmc_core.base.errors import InputError, NoAnswerError, Notice
from mcmc_core.base.target import Distribution, Target, Truth
from mcmc_core.base.trace import Trace

__all__ = [
    "Array",
    "Distribution",
    "Flags",
    "Indices",
    "InputError",
    "NoAnswerError",
    "Notice",
    "Real",
    "Target",
    "Trace",
    "Truth",
]
