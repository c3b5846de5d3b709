"""A grid of painted cells as the text that a brush sends and a link carries: one bit a cell, in base 64."""

import base64
import math
import re

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import InputError


def write_cells(grid: NDArray[np.bool_]) -> str:
    return base64.urlsafe_b64encode(np.packbits(grid).tobytes()).decode()


def read_cells(text: str, shape: tuple[int, int]) -> NDArray[np.bool_]:
    """No text is a blank grid."""
    blank = write_cells(np.zeros(shape, bool))
    if text and not re.fullmatch(blank.replace("A", "[-_A-Za-z0-9]"), text):
        raise InputError(f"This is not a whole drawing of {shape[0]} × {shape[1]} cells.")
    packed = np.frombuffer(base64.urlsafe_b64decode(text or blank), np.uint8)
    return np.unpackbits(packed, count=math.prod(shape)).reshape(shape).astype(bool)
