"""Whole processes, with their imports and compilation."""

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import SEEDS, against_target, figure, print_table, spread
from benchmarks.peers import roster
from benchmarks.peers.judge import judged
from benchmarks.peers.problems import BIOASSAY, SUBJECTS
from benchmarks.peers.samplers import Length

USABLE_ESS = 1000
COLD_SEEDS = SEEDS[:3]  # a peer's compilation takes most of the benchmark's time
COMMAND_DRAWS = 400_000
COMMAND_TARGET = 20


def first_answer() -> None:
    runs = {(entry, problem): [] for problem in (BIOASSAY, SUBJECTS) for entry in roster.FIRST_RUNS}
    with TemporaryDirectory() as folder:
        file = Path(folder, "draws.npy")
        for seed in COLD_SEEDS:
            for (entry, problem), results in runs.items():
                _, wall, cpu = run_python("benchmarks.peers.once", entry.label, problem.name, seed, file)
                results.append((wall, cpu, judged(np.load(file), problem).bulk))
    rows = []
    for (entry, problem), results in runs.items():
        wall, cpu, sizes = zip(*results, strict=True)
        least = figure(min(sizes)) + ("" if min(sizes) >= USABLE_ESS else ", **too few**")
        rows.append(
            [problem.name, entry.label, roster.FIRST_RUNS[entry], spread(wall), figure(median(cpu)), least]
        )
    header = ["Table", "Sampler", "Chains × (warm-up + kept)", "Seconds", "CPU s", "Least ESS"]
    print_table(f"From a cold process to an ESS of {USABLE_ESS:,}", header, rows)


def command() -> None:
    same_fit = roster.FIT.prepared(BIOASSAY, Length(4, 50, COMMAND_DRAWS // 4))
    emcee = roster.EMCEE.prepared(BIOASSAY, roster.LONG_RUNS[BIOASSAY][roster.EMCEE])
    ours, theirs = [], []
    with TemporaryDirectory() as folder:
        file = Path(folder, "bioassay.csv")
        table = np.column_stack([BIOASSAY.z, BIOASSAY.n, BIOASSAY.responses])
        np.savetxt(file, table, fmt="%.17g", delimiter=",", header="dose,n,responses", comments="")
        for seed in SEEDS:
            words = "mcmc_lab", "fit", file, "--draws", COMMAND_DRAWS, "--seed", seed
            _, _, seconds = run_python(*words)
            # Saving the draws is no part of the timed command, so ArviZ gets a repeat of its run.
            draws, _ = same_fit(seed)
            printed = json.loads(run_python(*words, "--json")[0])["parameters"]
            np.testing.assert_allclose(printed["slope"]["mean"], draws[..., 1].mean(), rtol=1e-9)
            ours.append((seconds, judged(draws, BIOASSAY).bulk / seconds))
            draws, seconds = emcee(seed)
            theirs.append((seconds, judged(draws, BIOASSAY).bulk / seconds))
    (our_seconds, our_rates), (their_seconds, their_rates) = np.transpose(ours), np.transpose(theirs)
    ratio = against_target(median(our_rates) / median(their_rates), COMMAND_TARGET)
    rows = [
        [f"`mcmc-lab fit --draws {COMMAND_DRAWS}`", spread(our_seconds), spread(our_rates), ratio],
        ["emcee's loop alone", spread(their_seconds), spread(their_rates), ""],
    ]
    print_table("The whole command, on the bioassay", ["Run", "CPU s", "Bulk ESS/s", "Ratio"], rows)


def run_python(*words: object) -> tuple[str, float, float]:
    """What `python -m` printed, the seconds that it took, and its CPU seconds."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # nobody recompiles their source at each start
    wall, cpu = time.perf_counter(), _children_cpu()
    done = subprocess.run(
        [sys.executable, "-m", *map(str, words)], env=environment, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout, time.perf_counter() - wall, _children_cpu() - cpu


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
