"""A short list of numbers that the learner types, and whose members can be dragged."""

import re

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_lab.readers.numbers import parse_number
from mcmc_lab.readers.table import quoted


def read_values(text: str) -> Array:
    """Spaces, semicolons or commas part them. Where spaces or semicolons do, a comma is a decimal comma."""
    words = re.split(r"[,;]?\s+|;", text.strip().rstrip(",;"))
    words = words[0].split(",") if len(words) == 1 else words
    values = [parse_number(word, "comma" if "," in word else "point") for word in words]
    for word, value in zip(words, values, strict=True):
        if value is None or not abs(value) < 1e9:
            raise InputError(f"{quoted(word)} is not a usable number. Type numbers with spaces between them.")
    return np.array(values)


def write_values(values: Array) -> str:
    return " ".join(f"{value:.10g}" for value in values)


def with_value(text: str, index: int, value: float) -> str:
    values = read_values(text)
    return write_values(np.where(np.arange(len(values)) == index, value, values))
