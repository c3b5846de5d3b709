"""Our figures: the whole command from cold, `fit_model` in a warm process, and growth with the rows."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import figure, print_table, timed
from benchmarks.models.cases import load
from benchmarks.models.judge import judged
from benchmarks.models.peer import LONG_DRAWS
from mcmc_core import ModelFit, fit_model

SEEDS = range(3)
# Runs the command, and then reports this process's CPU seconds and peak memory.
_MEASURED = "benchmarks.models.command"


def our_result(folder: Path, name: str, sampler: str | None = None) -> dict:
    text, data = load(folder, name)
    colds, rates, verdicts = [], [], []
    for seed in SEEDS[: 1 if sampler else None]:  # a forced sampler is shown only for comparison
        flags = ["--seed", seed] + ["--sampler", sampler] * bool(sampler)
        printed, seconds, _ = command(folder / f"{name}.txt", folder / f"{name}.csv", *flags)
        # Saving the draws is no part of the timed command, so ArviZ gets a repeat of its run.
        repeat = fit_model(text, data, seed=seed, sampler=sampler)
        first = repeat.trace.names[0]
        np.testing.assert_allclose(
            printed["parameters"][first]["mean"], repeat.summary.parameters[first].mean
        )
        colds.append(seconds)
        verdicts.append(judged(folder, name, _by_name(repeat)))
        fit, seconds = timed(
            lambda s: fit_model(text, data, seed=s, sampler=sampler, draws=4 * LONG_DRAWS), seed
        )
        verdict = judged(folder, name, _by_name(fit))
        rates.append(verdict.ess / seconds * verdict.matches)
    passes, matches = all(v.passes for v in verdicts), all(v.matches for v in verdicts)
    return {
        "cold": median(colds),
        "rate": median(rates),
        "passes": passes,
        "matches": matches,
        "sampler": fit.sampler,
    }


def our_hard_result(folder: Path, name: str) -> dict:
    """As for the peers, the default run gives both figures. Ours counts all of `fit_model` as sampling."""
    text, data = load(folder, name)
    _, cold, _ = command(folder / f"{name}.txt", folder / f"{name}.csv")
    runs = [timed(lambda s: fit_model(text, data, seed=s), seed) for seed in SEEDS]
    verdicts = [judged(folder, name, _by_name(fit)) for fit, _ in runs]
    seconds = [each for _, each in runs]
    return {
        "cold": [cold - seconds[0] + each for each in seconds],  # the command made the first of these runs
        "rate": [verdict.ess / each for verdict, each in zip(verdicts, seconds, strict=True)],
        "matches": all(verdict.matches for verdict in verdicts),
    }


def _by_name(fit: ModelFit) -> dict[str, np.ndarray]:
    ends = np.cumsum([variable.size for variable in fit.model.reported])
    return {
        v.name: fit.trace.draws[..., end - v.size : end]
        for v, end in zip(fit.model.reported, ends, strict=True)
    }


def command(*words: object) -> tuple[dict, float, float]:
    """The JSON of `mcmc-lab model`, its CPU seconds from the start of Python, and its peak megabytes."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}  # nobody recompiles their source at each start
    line = [sys.executable, "-m", _MEASURED, "model", *map(str, words), "--json"]
    done = subprocess.run(line, env=environment, capture_output=True, text=True, check=True)
    seconds, megabytes = map(float, done.stderr.split()[-2:])
    return json.loads(done.stdout), seconds, megabytes


def growth(folder: Path) -> None:
    """Copies of radon's rows, with noise so that no two are alike; and large simulated tables."""
    rng, (text, data) = np.random.default_rng(0), load(folder, "radon")
    radon = np.array(list(data.values()), dtype=float).T
    cases = []
    for copies in (1, 10, 100):
        rows = np.tile(radon, (copies, 1))
        rows[:, 2] += rng.normal(0, 0.1, len(rows)) * (copies > 1)
        cases.append((f"Radon × {copies}", text, rows))
    county, floor = rng.integers(0, 1000, 100_000), rng.normal(size=100_000)
    level = rng.normal(0, 0.5, 1000)[county] - 0.6 * floor
    cases.append(("Radon's model, simulated", text, np.column_stack([county, floor, rng.normal(level)])))
    logistic = "log_radon ~ bernoulli(p); logit(p) = a + b*floor; a ~ normal(0, 5); b ~ normal(0, 5)"
    cases.append(
        (
            "A logistic regression, simulated",
            logistic,
            np.column_stack([county, floor, rng.logistic(level) > 0]),
        )
    )
    lines = []
    with TemporaryDirectory() as scratch:
        model, table = Path(scratch, "model.txt"), Path(scratch, "table.csv")
        for label, text, rows in cases:
            model.write_text(text, encoding="utf-8")
            np.savetxt(table, rows, fmt="%.8g", delimiter=",", header=",".join(data), comments="")
            printed, seconds, megabytes = command(model, table)
            warnings = ", ".join(warning["code"] for warning in printed["warnings"]) or "none"
            counts = f"{len(rows):,}", f"{len(printed['parameters']):,}"
            lines.append([label, *counts, printed["sampler"], figure(seconds), figure(megabytes), warnings])
    header = ["Table", "Rows", "Parameters", "Sampler", "CPU s", "Peak MB", "Warnings"]
    print_table("The whole command, as the table grows", header, lines)
