"""The peers' figures. Each variant's are kept in a file, since compiling them takes most of the time."""

import json
import pickle
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.models.cases import HARD, VARIANTS, load
from benchmarks.models.judge import judged
from mcmc_core.typed_models.fitting.export_hints import ExportHints, export_hints
from mcmc_core.typed_models.language import Model, read_model
from mcmc_lab.tools.models.pymc import pymc_script

REPEATS = 3


def peer_results(folder: Path, kept: Path, names: Sequence[str], peers: Sequence[str]) -> list[dict]:
    """For each peer and variant: `cold` seconds, `rate` in ESS a second, and whether they count."""
    results = json.loads(kept.read_text(encoding="utf-8")) if kept.exists() else []
    for number, variant in enumerate(VARIANTS):
        for peer in peers if variant.name in names else ():
            identity = {"peer": peer, "model": variant.name, "variant": variant.label}
            if not any(identity.items() <= result.items() for result in results):
                results.append(identity | _measured(folder, peer, number))
                kept.write_text(json.dumps(results, indent=1), encoding="utf-8")
    return results


def _measured(folder: Path, peer: str, number: int) -> dict:
    """A hard model is run once, from a plain start, and that run gives its rate too."""
    variant = VARIANTS[number]
    is_hard, (text, data) = variant.name in HARD, load(folder, variant.name)
    with TemporaryDirectory() as scratch:
        script, out = Path(scratch, "model.py"), Path(scratch, "runs.pickle")
        model = read_model(variant.text or text, data)
        hints = _plain_start(model) if is_hard else export_hints(model)
        hints = replace(hints, non_centred=frozenset(variant.non_centred))
        script.write_text(pymc_script(model, hints), encoding="utf-8")

        def runs(repeats: int) -> list:
            words = "benchmarks.models.peer", peer, folder, number, script, repeats, out
            subprocess.run([sys.executable, "-m", *map(str, words)], check=True)
            return pickle.loads(out.read_bytes())

        (cold, first), *later = runs(0 if is_hard else REPEATS)
        # PyTensor and numba keep compiled code on disk, and are given that advantage.
        if peer != "NumPyro" and not is_hard:
            cold = min(cold, runs(0)[0][0])
    verdict = judged(folder, variant.name, first)
    verdicts = [verdict if is_hard else judged(folder, variant.name, draws) for _, draws in later]
    rates = [
        each.ess / seconds
        for each, (seconds, _) in zip(verdicts, later, strict=True)
        if each.matches or is_hard
    ]
    return vars(verdict) | {"cold": cold, "rate": median(rates or [0])}


def _plain_start(model: Model) -> ExportHints:
    start = {p.name: np.full((1, p.size), float(p.family.support != "real")) for p in model.parameters}
    return ExportHints(start, frozenset())
