"""Dose tables: counts of subjects and responses, one outcome a subject, measurements, or their means.

`layout` finds the shape, and a role for each column as its heading suggests. `entries` reads the numbers.
`pooled` and `left_out` then check the reading by those numbers, and a check that fails is a question.
"""

from mcmc_lab.readers.doses.choices import (
    ALL,
    MEASUREMENTS,
    MISSING,
    NONE,
    RESPONSE_FORMS,
    SIDE_BY_SIDE,
    Choices,
)
from mcmc_lab.readers.doses.reading import DoseTable, read_doses

__all__ = [
    "ALL",
    "MEASUREMENTS",
    "MISSING",
    "NONE",
    "RESPONSE_FORMS",
    "SIDE_BY_SIDE",
    "Choices",
    "DoseTable",
    "read_doses",
]
