"""The peers' figures. Each variant's are kept in a file, since compiling them takes most of the time."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.models.cases import VARIANTS, load
from benchmarks.models.judge import judged
from benchmarks.models.peer import PEERS
from mcmc_core.typed_models.fitting.export_hints import export_hints
from mcmc_core.typed_models.language import read_model
from mcmc_lab.tools.models.pymc import pymc_script

REPEATS = 3


def peer_results(folder: Path, kept: Path) -> list[dict]:
    """For each peer and variant: `cold` seconds, `rate` in ESS a second, and whether they count."""
    results = json.loads(kept.read_text(encoding="utf-8")) if kept.exists() else []
    for peer in PEERS:
        for number, variant in enumerate(VARIANTS):
            identity = {"peer": peer, "model": variant.name, "variant": variant.label}
            if not any(identity.items() <= result.items() for result in results):
                results.append(identity | _measured(folder, peer, number))
                kept.write_text(json.dumps(results, indent=1), encoding="utf-8")
    return results


def _measured(folder: Path, peer: str, number: int) -> dict:
    variant = VARIANTS[number]
    text, data = load(folder, variant.name)
    with TemporaryDirectory() as scratch:
        script, out = Path(scratch, "model.py"), Path(scratch, "runs.pickle")
        model = read_model(variant.text or text, data)
        hints = replace(export_hints(model), non_centred=frozenset(variant.non_centred))
        script.write_text(pymc_script(model, hints), encoding="utf-8")

        def runs(repeats: int) -> list:
            words = "benchmarks.models.peer", peer, folder, number, script, repeats, out
            subprocess.run([sys.executable, "-m", *map(str, words)], check=True)
            return pickle.loads(out.read_bytes())

        (cold, first), *later = runs(REPEATS)
        if peer != "NumPyro":  # PyTensor and numba keep compiled code on disk, and are given that advantage
            cold = min(cold, runs(0)[0][0])
    verdict, verdicts = (
        judged(folder, variant.name, first),
        [judged(folder, variant.name, d) for _, d in later],
    )
    rates = [each.ess / seconds for each, (seconds, _) in zip(verdicts, later, strict=True) if each.matches]
    return {"cold": cold, "passes": verdict.passes, "matches": verdict.matches, "rate": median(rates or [0])}
