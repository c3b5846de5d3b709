"""Dose tables: counts of subjects and responses, one outcome a subject, measurements, or their means.

The shape comes first (`sheet`, `across`, `rows`). Headings then suggest a role for each column (`words`,
`columns`, `side_by_side`), and the numbers check that reading (`checks`). A check that fails is a question.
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
