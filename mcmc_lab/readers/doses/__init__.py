"""Dose tables: counts of subjects and responses, one outcome a subject, or measurements."""

from mcmc_lab.readers.doses.choices import (
    ALL,
    MEASUREMENTS,
    MISSING,
    N_COUNTS,
    NONE,
    RESPONSE_FORMS,
    SIDE_BY_SIDE,
    THIRD_OUTCOME,
    Choices,
)
from mcmc_lab.readers.doses.header import find_header
from mcmc_lab.readers.doses.reading import DoseTable, read_doses

__all__ = [
    "ALL",
    "MEASUREMENTS",
    "MISSING",
    "NONE",
    "N_COUNTS",
    "RESPONSE_FORMS",
    "SIDE_BY_SIDE",
    "THIRD_OUTCOME",
    "Choices",
    "DoseTable",
    "find_header",
    "read_doses",
]
