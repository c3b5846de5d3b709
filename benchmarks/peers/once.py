"""One run in a fresh process: `python -m benchmarks.peers.once LABEL PROBLEM SEED FILE.npy`."""

import sys

import numpy as np

from benchmarks.peers.problems import BIOASSAY, SUBJECTS
from benchmarks.peers.roster import FIRST_RUNS

if __name__ == "__main__":
    label, name, seed, file = sys.argv[1:]
    problem = {problem.name: problem for problem in (BIOASSAY, SUBJECTS)}[name]
    entry = {entry.label: entry for entry in FIRST_RUNS}[label]
    draws, _ = entry.prepared(problem, FIRST_RUNS[entry])(int(seed))
    np.save(file, draws)
