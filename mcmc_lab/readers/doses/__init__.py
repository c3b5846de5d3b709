"""Dose tables: one row a dose (subjects and responses) or one row a subject (an outcome)."""

from mcmc_lab.readers.doses.choices import MISSING, NONE, RESPONSE_FORMS, Choices
from mcmc_lab.readers.doses.header import find_header
from mcmc_lab.readers.doses.reading import DoseTable, read_doses

__all__ = ["MISSING", "NONE", "RESPONSE_FORMS", "Choices", "DoseTable", "find_header", "read_doses"]
