"""ArviZ's verdict on a run, and whether it matches the reference."""

import json
from dataclasses import dataclass
from pathlib import Path

import arviz
import numpy as np

from benchmarks.models.cases import HARD, load
from mcmc_core.typed_models.language import read_model

_TAILS_CUT = ("election",)  # by the divergences of the reference's run, so only its means are compared


@dataclass(frozen=True)
class Verdict:
    ess: float  # the least bulk ESS of any parameter
    passes: bool  # bulk and tail ESS of 400, and R-hat of 1.01
    matches: bool
    singles: dict[str, dict[str, float]]  # the mean and sd of each name that has no index


def judged(folder: Path, name: str, draws: dict[str, np.ndarray]) -> Verdict:
    """`draws` holds `(chain, draw, ...)` by variable. A mean may be off by 4 of its Monte Carlo errors."""
    reference = json.loads((folder / "reference.json").read_text(encoding="utf-8")).get(name, {})
    error = 0.04 if name in HARD else 0.01  # of the reference's own means, in sds
    columns = {}
    for variable in read_model(*load(folder, name)).reported:
        values = np.reshape(draws[variable.name], (*draws[variable.name].shape[:2], variable.size))
        columns |= dict(zip(variable.names, np.moveaxis(values, -1, 0), strict=True))
    bulk = {name: float(arviz.ess(x)) for name, x in columns.items()}
    passes = min(bulk.values()) >= 400 and all(
        arviz.ess(x, method="tail") >= 400 and arviz.rhat(x) <= 1.01 for x in columns.values()
    )

    def agrees(x: np.ndarray, ess: float, mean: float, sd: float) -> bool:
        if name not in HARD:
            return abs(x.std() / sd - 1) < 0.15 and abs(x.mean() - mean) < 4 * sd * np.hypot(ess**-0.5, error)
        sd_agrees = name in _TAILS_CUT or abs(x.std() / sd - 1) < max(0.15, 4 * _error_of_sd(x, ess))
        return sd_agrees and abs(x.mean() - mean) < 4 * np.hypot(x.std() / np.sqrt(ess), error * sd)

    matches = all(
        agrees(columns[each], bulk[each], true["mean"], true["sd"]) for each, true in reference.items()
    )
    singles = {name: {"mean": x.mean(), "sd": x.std()} for name, x in columns.items() if "[" not in name}
    return Verdict(min(bulk.values()), bool(passes), matches, singles)


def _error_of_sd(x: np.ndarray, ess: float) -> float:
    """As a share of it. It is large for the scale of a few groups, whose tail is heavy."""
    return float(np.std(np.square((x - x.mean()) / x.std())) / (2 * np.sqrt(ess)))
