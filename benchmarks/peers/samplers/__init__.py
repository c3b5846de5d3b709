"""One module a library, so that a process imports only the library that it runs.

Each function takes a problem and a `Length`, compiles what it must, and gives a `Sampler`.
"""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.peers.problems import Array

# seed -> the kept draws `(chain, draw, parameter)`, and the CPU seconds of warm-up and sampling
Sampler = Callable[[int], tuple[Array, float]]


class Length(NamedTuple):
    """`warmup` and `draws` count the steps of each chain."""

    chains: int
    warmup: int
    draws: int

    def __str__(self) -> str:
        return f"{self.chains:,} × ({self.warmup:,} + {self.draws:,})"
