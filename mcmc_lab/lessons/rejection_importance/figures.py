"""The three methods side by side, and the three ways in which they fail."""

from functools import lru_cache

import numpy as np

from mcmc_core import direct
from mcmc_core.diagnostics import ess_text
from mcmc_core.direct.proposal import Proposal
from mcmc_core.numerics.special_functions import LOG_ROOT_2PI
from mcmc_core.teaching import targets
from mcmc_core.teaching.distributions import Normal, StudentT
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.estimates import to_its_error
from mcmc_lab.lessons.rejection_importance.sample import METHODS, Sample, draw_sample
from mcmc_lab.lessons.rejection_importance.scene import curves, envelope_height, histogram, target_height
from mcmc_lab.scene import Axis, Layer, Panel, hline

METHOD_HEADINGS = ("Method", "Estimate", "Monte Carlo error", "Exact", "Worth in independent draws")
LOW_ENVELOPE = 0.3
TRIAL_LENGTH = 5000
_DIMS = np.array([2, 5, 10, 15, 20, 30, 40, 50])


def method_rows(run: Sample) -> list[list[str]]:
    rows = []
    for method, label in METHODS.items():
        other = draw_sample({**run.settings, "method": method})
        e = other.estimate
        value, exact = to_its_error(e.value, e.mcse), to_its_error(e.exact, e.mcse)
        rows.append([label, value, f"± {number(e.mcse, 2)}", exact, ess_text(other.worth)])
    return rows


def low_envelope_panels(run: Sample) -> list[Panel]:
    """The learner's own envelope if it is too low, or else one that is."""
    factor = run.settings["envelope"] if run.settings["envelope"] < 1 else LOW_ENVELOPE
    low = draw_sample({**run.settings, "method": "rejection", "envelope": factor, "steps": 10_000})
    x_axis, y_axis, lines = curves(low)
    xs = np.linspace(x_axis.low, x_axis.high, 400)
    heights = target_height(low, xs)
    floor = np.minimum(heights, envelope_height(low, xs))
    lost = Layer("band", "rejected", xs, heights, y2=floor, alpha=0.35, label="out of reach")
    title = f"{low.missed:.0%} of the target is out of reach"
    cut = Panel(title, x_axis, y_axis, [lost, *lines], "The target's peaks stand above the envelope.")
    return [cut, histogram(low)]


@lru_cache(maxsize=8)
def tail_panels(seed: int) -> list[Panel]:
    """Ten importance runs each with a thin-tailed and a heavy-tailed proposal, on the standard normal."""
    rng, shown = np.random.default_rng(seed), np.arange(19, TRIAL_LENGTH, 20)

    def runs(title: str, q: Proposal, description: str) -> Panel:
        layers = []
        for _ in range(10):
            run = direct.importance_sample(targets.normal(), q, rng, TRIAL_LENGTH)
            running = np.cumsum(run.w * run.x[:, 0] ** 2) / np.cumsum(run.w)
            layers.append(Layer("line", "draws", shown + 1, running[shown], size=1.2, alpha=0.7))
        axes = Axis("proposal", 0, TRIAL_LENGTH), Axis("mean of x² so far", 0.2, 2.2)
        return Panel(title, *axes, [*layers, hline(1, "target", label="exact")], description)

    return [
        runs("Normal proposal, sd 0.5", Normal(0.0, 0.5), "Runs that sit too low, and now and then jump."),
        runs("Student t proposal, scale 0.5", StudentT(3, 0.0, 0.5), "Runs that settle on the exact answer."),
    ]


@lru_cache(maxsize=16)
def dimension_panel(sd: float, seed: int) -> Panel:
    """A standard normal target in d dimensions, with a proposal `sd` times as wide in each."""
    rng, q, accepted, effective = np.random.default_rng(seed), Normal(0.0, sd), [], []
    for dim in _DIMS:
        target, log_m = targets.normal_nd(dim), dim * (np.log(sd) + LOG_ROOT_2PI)
        accepted.append(
            direct.rejection_sample(target, q, log_m, rng, TRIAL_LENGTH).accepted.mean() or np.nan
        )
        effective.append(direct.importance_sample(target, q, rng, TRIAL_LENGTH).ess / TRIAL_LENGTH)
    dims = np.array([1, _DIMS[-1]])
    layers = [
        Layer("line", "draws", dims, (np.sqrt(2 * sd**2 - 1) / sd**2) ** dims, dash=True, label="importance"),
        Layer("points", "draws", _DIMS, effective, size=4, symbol="diamond"),
        Layer("line", "accepted", dims, (1 / sd) ** dims, label="rejection"),
        Layer("points", "accepted", _DIMS, accepted, size=4),
    ]
    return Panel(
        "What one proposal is worth",
        Axis("dimensions", 0, _DIMS[-1] + 1),
        Axis("independent draws", min(1e-4, sd ** -_DIMS[-1] / 3), 2, log=True),
        layers,
        "For both methods, every added dimension cuts what a proposal is worth by the same factor.",
    )
