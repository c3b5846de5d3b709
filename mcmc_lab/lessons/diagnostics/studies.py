"""Experiments that need the exact answer: moving the burn-in, repeating the run, and thinning it."""

from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.estimates import Centre
from mcmc_lab.lessons.diagnostics.chains import LEAST_KEPT, Chains, repeated
from mcmc_lab.scene import Axis, Layer, Panel, Role, hline, padded, vline

REPEATS = 100
THINNINGS = (1, 2, 5, 10, 20, 50)
_NOTABLE_CHANGE = 0.05


def burn_in_plot(chains: Chains) -> Panel:
    path, centre = chains.path, Centre(chains.distribution)
    longest = max(min(path.shape[1] // 2, path.shape[1] - 1 - LEAST_KEPT), chains.first - 1)
    cuts = np.unique((np.linspace(0, 1, 30) ** 2 * longest).astype(int))
    value, error = np.array(
        [(centre.estimate(d), centre.error(d)) for d in (path[:, c + 1 :] for c in cuts)]
    ).T
    low, high = value - 2 * error, value + 2 * error
    return Panel(
        f"The {centre.word} of {chains.name}, by length of burn-in",
        Axis("steps discarded", -0.02 * longest, 1.02 * longest),
        Axis(f"estimated {centre.word}", *padded(value, low, high, centre.exact)),
        [
            Layer("band", "draws", cuts, high, y2=low, label="± 2 errors"),
            Layer("line", "draws", cuts, value, label="estimate"),
            hline(centre.exact, "target", label="exact"),
            vline(chains.first - 1, "warmup", label="your burn-in"),
        ],
        "The estimate for each length of burn-in. It levels out once the walk in from the starts is cut off.",
    )


@dataclass(frozen=True, eq=False)
class Repeats:
    """One entry a run. `naive_errors` treat the draws as independent."""

    centre: Centre
    values: Array
    errors: Array
    naive_errors: Array
    thinned: dict[int, float]  # keep 1 draw in k -> the root mean square error over the runs

    def covered(self, errors: Array) -> Flags:
        return np.abs(self.values - self.centre.exact) <= 2 * errors


def repeat(chains: Chains) -> Repeats:
    runs, centre = repeated(chains, REPEATS), Centre(chains.distribution)
    rng = np.random.default_rng(chains.settings["seed"])
    shuffle = rng.permutation(runs[0].size).reshape(runs[0].shape)  # shuffled draws have no autocorrelation
    estimates = {
        k: np.array([centre.estimate(run[:, ::k]) for run in runs]) for k in THINNINGS if k < runs.shape[2]
    }
    return Repeats(
        centre,
        estimates[1],
        np.array([centre.error(run) for run in runs]),
        np.array([centre.error(run.ravel()[shuffle]) for run in runs]),
        {k: float(np.sqrt(np.mean((values - centre.exact) ** 2))) for k, values in estimates.items()},
    )


def coverage_plots(repeats: Repeats) -> tuple[Panel, Panel]:
    return (
        _intervals(repeats, repeats.errors, "± 2 MCSE"),
        _intervals(repeats, repeats.naive_errors, "As if independent"),
    )


def _intervals(repeats: Repeats, errors: Array, title: str) -> Panel:
    covered, runs, values = repeats.covered(errors), np.arange(1, REPEATS + 1), repeats.values
    layers = [hline(repeats.centre.exact, "target", label="exact")]
    kinds: list[tuple[Flags, Role, str]] = [(covered, "draws", "covers it"), (~covered, "rejected", "misses")]
    for rows, role, label in kinds:
        x, y, reach = runs[rows], values[rows], 2 * errors[rows]
        layers.append(Layer("segments", role, x, y - reach, x2=x, y2=y + reach, size=1.5))
        dots = Layer("points", role, x, y, size=2, label=label)
        layers.append(dots if role == "draws" else replace(dots, size=3.5, symbol="cross"))
    widest = 2 * repeats.errors
    return Panel(
        f"{title}: {covered.sum()} of {REPEATS} cover the truth",
        Axis("run", 0, REPEATS + 1),
        Axis(
            f"estimated {repeats.centre.word}",
            *padded(values, values - widest, values + widest, repeats.centre.exact),
        ),
        layers,
        "Each run's estimate, with two errors either side. About 95 in 100 should cover the exact answer.",
    )


def thinning_in_words(repeats: Repeats) -> str:
    """What the bars of `thinning_plot` show."""
    whole, sparsest = repeats.thinned[1], max(repeats.thinned)
    best = min(repeats.thinned, key=repeats.thinned.__getitem__)
    said = (
        f"the error is {number(whole, 2)} with every draw, and {number(repeats.thinned[sparsest], 2)} "
        f"with 1 in {sparsest}."
    )
    if repeats.thinned[best] < (1 - _NOTABLE_CHANGE) * whole:
        return f"{said} Keeping 1 in {best} did better here, at {number(repeats.thinned[best], 2)}."
    if repeats.thinned[sparsest] > (1 + _NOTABLE_CHANGE) * whole:
        return f"{said} No thinning did clearly better than keeping every draw."
    return f"{said} Thinning made little difference: the discarded draws added next to nothing."


def thinning_plot(repeats: Repeats) -> Panel:
    errors, places = np.array(list(repeats.thinned.values())), np.arange(len(repeats.thinned))
    names = ["all" if k == 1 else f"1 in {k}" for k in repeats.thinned]
    return Panel(
        f"True error of the {repeats.centre.word}, over {REPEATS} runs",
        Axis("draws kept", -0.6, len(names) - 0.4, names=names),
        Axis("root mean square error", 0, 1.15 * errors.max() or 1),
        [Layer("bars", "draws", places, errors), hline(errors[0], "ink", label="with every draw")],
        "The typical distance from the exact answer at each thinning.",
    )
