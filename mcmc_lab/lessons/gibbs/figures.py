"""Pictures and tables for the sections of the Gibbs lesson."""

from dataclasses import replace

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Target
from mcmc_core.samplers import Gibbs, run_chains
from mcmc_core.teaching import pumps
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_core.teaching.normal_blocks import block_update, sweep_autocorrelation
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.estimates import to_its_error
from mcmc_lab.lesson_kit.stage import distributions_of
from mcmc_lab.lessons.gibbs.scene import LAGS
from mcmc_lab.lessons.gibbs.sweeps import PUMP_SYMBOLS, Sweeps, take_sweeps
from mcmc_lab.scene import Axis, Layer, Panel, Role, hline

Table = tuple[list[str], list[list[str]]]

PUMP_CHAINS, PUMP_SWEEPS = 4, 500
# x and y lie on a narrow ridge, and z leans on both.
RIDGE = np.array([[1, 0.98, 0.5], [0.98, 1, 0.5], [0.5, 0.5, 1]])
_BLOCKINGS: dict[str, tuple[list[list[int]], Role]] = {
    "one at a time": ([[0], [1], [2]], "draws"),
    "x with z": ([[0, 2], [1]], "series2"),
    "x with y": ([[0, 1], [2]], "series3"),
}
_SCANS: dict[str, tuple[bool, Role]] = {"systematic": (False, "draws"), "random": (True, "series2")}
_LAGS = np.arange(LAGS + 1)


def _autocorrelation_from_truth(kernel: Gibbs, covariance: Array, seed: int) -> Array:
    """Of the first parameter, over many short chains that start at exact draws."""
    rng = np.random.default_rng(seed)
    start = rng.multivariate_normal(np.zeros(len(covariance)), covariance, 10_000)
    x = run_chains(kernel, draws=LAGS, start=start, seed=rng).path[..., 0]
    return np.asarray(np.corrcoef(x.T))[0, :]


def _by_lag(title: str, unit: str, layers: list[Layer], description: str) -> Panel:
    x, y = Axis(f"lag ({unit})", -0.5, LAGS + 0.5), Axis("autocorrelation of x", -0.1, 1.05)
    return Panel(title, x, y, [hline(0, "warmup"), *layers], description)


def scan_panel(sweeps: Sweeps) -> Panel:
    rho, seed, layers = sweeps.settings["rho"], sweeps.settings["seed"], []
    for name, (random_scan, role) in _SCANS.items():
        kernel = Gibbs(correlated(rho), random_scan)
        observed = _autocorrelation_from_truth(kernel, np.array([[1, rho], [rho, 1]]), seed)
        theory = sweep_autocorrelation(rho, _LAGS, random_scan=random_scan)
        dots = Layer("points", role, _LAGS, observed, size=4, symbol="square" if random_scan else "dot")
        layers += [Layer("line", "target", _LAGS, theory, label="theory"), replace(dots, label=name)]
    description = "The autocorrelation of x under both scans, observed and in theory."
    return _by_lag(f"Both scans at ρ = {number(rho)}", "pairs of updates", layers, description)


def efficiency_panel(sweeps: Sweeps) -> Panel:
    def ess(rho: float, random_scan: bool) -> float:
        return float(
            500 / (2 * sweep_autocorrelation(rho, np.arange(1500), random_scan=random_scan).sum() - 1)
        )

    rhos, now = np.linspace(0, 0.99, 45), abs(sweeps.settings["rho"])
    layers = []
    for name, (random_scan, role) in _SCANS.items():
        layers += [
            Layer("line", role, rhos, [ess(rho, random_scan) for rho in rhos], dash=random_scan, label=name),
            Layer("points", role, now, ess(now, random_scan), size=5),
        ]
    return Panel(
        "What 1,000 updates are worth, in theory",
        Axis("size of the correlation ρ", 0, 1),
        Axis("ESS for the mean of x", 0, 520),
        layers,
        "The effective sample size falls to 0 as the correlation nears 1, and is lower for the random scan.",
    )


def blocking_panel(sweeps: Sweeps) -> Panel:
    precision, layers = np.linalg.inv(RIDGE), []
    target = Target(lambda points: -(points.dot(precision) * points).sum(axis=1) / 2, names=("x", "y", "z"))
    for name, (blocks, role) in _BLOCKINGS.items():
        kernel = Gibbs(target, blocks=[block_update(RIDGE, block) for block in blocks])
        observed = _autocorrelation_from_truth(kernel, RIDGE, sweeps.settings["seed"])
        if len(blocks) == len(RIDGE):
            layers.append(Layer("points", role, _LAGS, observed, size=4, label=name))
        else:
            layers.append(Layer("line", role, _LAGS, observed, dash=name.endswith("z"), label=name))
    description = (
        "Blocking x with y removes nearly all the autocorrelation. Blocking x with z removes hardly any."
    )
    return _by_lag("Only the right block helps", "sweeps", layers, description)


def alpha_table(sweeps: Sweeps, rows: int = 5) -> Table:
    """The Metropolis-Hastings ratio of the first single-coordinate updates."""
    plain = take_sweeps({**sweeps.settings, "blocked": False, "steps": rows, "burn_in": 0})
    table = []
    for t, i in enumerate(plain.updated[:rows].tolist()):
        pair = plain.points[t : t + 2]
        old, new = pair[:, i]
        height = float(np.exp(np.diff(plain.target.log_density(pair))[0]))
        back, forth = plain.conditional(i, pair).pdf(pair[:, i])
        move = f"{t + 1}. {plain.symbols[i]}: {number(old)} → {number(new)}"
        table.append([move, number(height, 4), number(back / forth, 4), f"{height * back / forth:.6f}"])
    return ["Update", "π̃(new) / π̃(old)", "q(old) / q(new)", "Product"], table


def pump_results(sweeps: Sweeps) -> tuple[Panel, Table]:
    """A run of its own, so that the section stands whatever the player shows."""
    target = TARGETS["pumps"].build()
    distributions, raw = distributions_of(target), pumps.FAILURES / pumps.TIMES
    draws = run_chains(
        Gibbs(target),
        draws=PUMP_SWEEPS,
        chains=PUMP_CHAINS,
        warmup=20,
        start=target.start,
        seed=sweeps.settings["seed"],
    ).draws
    data = [
        [f"{failures:g}", f"{time:g}"] for failures, time in zip(pumps.FAILURES, pumps.TIMES, strict=True)
    ]
    rows = []
    for i, (symbol, given, distribution) in enumerate(
        zip(PUMP_SYMBOLS, [*data, ["–", "–"]], distributions, strict=True)
    ):
        error = diagnostics.mcse_mean(draws[..., i])
        mean = to_its_error(draws[..., i].mean(), error)
        rows.append([symbol, *given, f"{mean} ± {number(error, 2)}", to_its_error(distribution.mean, error)])
    rates, places = draws[..., : pumps.PUMPS], np.arange(pumps.PUMPS)
    low, high = np.quantile(rates, [0.025, 0.975], axis=(0, 1))
    panel = Panel(
        "Each rate is pulled towards the rest",
        Axis("pump", -0.6, pumps.PUMPS - 0.4, names=[str(i + 1) for i in places]),
        Axis("failures per 1,000 hours", 0, 1.05 * high.max()),
        [
            Layer("segments", "draws", places, low, x2=places, y2=high, label="Gibbs: mean and 95% range"),
            Layer("points", "draws", places, rates.mean(axis=(0, 1)), size=4.5),
            Layer("points", "ink", places + 0.2, raw, symbol="cross", size=4, label="failures / time"),
        ],
        "Each pump's posterior rate beside its raw rate. The lowest are pulled up, and the highest down.",
    )
    return panel, (["Parameter", "Failures", "Time (1,000 hours)", "Mean by Gibbs", "Exact"], rows)
