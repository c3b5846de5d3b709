"""A substitution cipher, and how unlike English a reading of it is.

Letters are the numbers 0 to 25, and a gap between words is 26. A key says what each letter stands for.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching.annealing import Cost

LETTERS = GAP = 26


def plain(message: str) -> str:
    """In lower case without accents. Whatever else a keyboard in English lacks becomes a space."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", message).casefold())
    return " ".join(re.sub("[^!-~]", " ", bare.replace("’", "'")).split())


def symbols_of(text: str) -> Indices:
    """Of `plain` text, with a gap before and after each word."""
    words = re.findall("[a-z]+", text.replace("'", ""))
    return np.array([f"{ascii_lowercase} ".index(symbol) for symbol in f" {' '.join(words)} "])


def substitute(text: str, key: Indices) -> str:
    return text.translate(str.maketrans(ascii_lowercase, "".join(ascii_lowercase[k] for k in key)))


@cache
def _counts() -> Array:
    return np.loadtxt(Path(__file__).with_name("english_counts.txt")).reshape(27, 27, 27)


def chance_after_one() -> Array:
    """P(c | b) at [b, c]. Every pair is counted once more than it was seen, so that none is impossible."""
    pairs = _counts().sum(axis=0) + 1
    return np.asarray(pairs / pairs.sum(axis=1, keepdims=True))


def chance_after_two() -> Array:
    """P(c | a, b) at [a, b, c]. The pairs have a share in it, so that a nearly right key gets some credit."""
    triples = _counts() + chance_after_one()
    return np.asarray(0.7 * triples / triples.sum(axis=2, keepdims=True) + 0.3 * chance_after_one())


def reading_cost(cipher: Indices) -> Cost:
    """For each key, minus the log likelihood of what it makes of the symbols `cipher`."""
    surprise = -np.log(chance_after_two())

    def cost(keys: Indices) -> Array:
        read = np.column_stack([keys, np.full(len(keys), GAP)])[:, cipher]
        return np.asarray(surprise[read[:, :-2], read[:, 1:-1], read[:, 2:]].sum(axis=1))

    return cost
