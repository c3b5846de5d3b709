"""How many tables in random layouts are read rightly at once, rightly after a question, or not at all."""

import sys
from collections import Counter
from importlib import import_module

import numpy as np

from benchmarks.layouts import OUTCOMES
from benchmarks.measure import print_table

READERS = ("doses", "draws", "model_tables", "matrices")
TRIALS = 2000


def main(readers):
    """Name readers, as in `python -m benchmarks.layouts draws`, to run only their rows."""
    rows = []
    for reader in readers or READERS:
        trial = import_module(f"benchmarks.layouts.{reader}").trial
        counts = Counter(trial(np.random.default_rng([1, seed])) for seed in range(TRIALS))
        rows.append([reader, *(f"{counts[outcome]:,}" for outcome in OUTCOMES)])
    print_table(f"{TRIALS:,} tables in random layouts", ["Reader", *OUTCOMES], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
