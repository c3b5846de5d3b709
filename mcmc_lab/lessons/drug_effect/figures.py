"""The still pictures and tables that teach the model."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.diagnostics import ess_bulk, ess_text
from mcmc_lab.lesson_kit import number
from mcmc_lab.lessons.drug_effect.scene import curve_panel, curves_layer, dose_grid, plane
from mcmc_lab.lessons.drug_effect.trial import PRIORS, Trial, chosen_trial
from mcmc_lab.lessons.drug_effect.walk import PROPOSALS, Walk, take_walk
from mcmc_lab.scene import Axis, Layer, Panel, Role, vline


@dataclass(frozen=True)
class HandCurve:
    """A curve that the learner sets. `against_peak` are its likelihood, prior and π̃ over the peak's."""

    intercept: float
    slope: float
    panel: Panel
    rows: list[list[str]]
    log_likelihood: float
    against_peak: list[float]


def hand_curve(walk: Walk) -> HandCurve:
    trial, (x, n, responses) = walk.trial, walk.trial.table
    slope = walk.settings["hand_rise"] / np.ptp(x)
    ed50 = x[0] + walk.settings["hand_middle"] / 100 * np.ptp(x)
    point = np.array([[slope * (trial.offset - ed50), slope]])
    xs, p = dose_grid(trial, 120), trial.probability(point, x)[:, 0]
    layers = [
        Layer("segments", "warmup", x, p, x2=x, y2=responses / n, dash=True),
        Layer("line", "proposal", xs, trial.probability(point, xs), label="your curve"),
    ]
    eta = slope * (x - ed50)
    terms = responses * eta - n * np.logaddexp(0, eta)
    rows = [
        [number(dose, 5), f"{yes:,.0f} of {subjects:,.0f}", number(chance), number(term)]
        for dose, subjects, yes, chance, term in zip(x, n, responses, p, terms, strict=True)
    ]
    pair = np.vstack([trial.exact.peak.mode, point])
    (likelihood,), (height,) = np.diff(
        [trial.posterior.log_likelihood(pair), trial.posterior.log_density(pair)]
    )
    ratios = np.exp(np.minimum([likelihood, height - likelihood, height], 700))
    panel = curve_panel(trial, "Fit it by hand", layers, "Your curve, and its gaps from the observed shares.")
    return HandCurve(point[0, 0], slope, panel, rows, terms.sum(), ratios.tolist())


def prior_and_posterior(walk: Walk) -> tuple[Panel, Panel]:
    trial, rng = walk.trial, np.random.default_rng(walk.settings["seed"])
    kept = walk.run.draws[0]
    return (
        _curves_panel(trial, trial.prior_draws(rng, 40), "warmup", "prior"),
        _curves_panel(trial, kept[np.linspace(0, len(kept) - 1, 40).astype(int)], "draws", "posterior"),
    )


def _curves_panel(trial: Trial, points: Array, role: Role, source: str) -> Panel:
    curves = replace(curves_layer(trial, points, dose_grid(trial, 120)), role=role)
    return curve_panel(trial, f"Curves from the {source}", [curves], f"Forty curves drawn from the {source}.")


def prior_table(walk: Walk) -> list[list[str]]:
    """The exact answer under each fixed prior, and under the visitor's own if it is chosen."""
    rows = []
    for prior, label in PRIORS.items():
        if prior == "normal" != walk.settings["prior"]:
            continue
        trial = chosen_trial({**walk.settings, "prior": prior})
        low, median, high = map(number, trial.real_dose(trial.exact_ed50))
        slope = f"{number(trial.exact.mean[1])} ± {number(math.sqrt(trial.exact.covariance[1, 1]), 2)}"
        rows.append([label, slope, f"{median} ({low} to {high})"])
    return rows


def proposals_compared(walk: Walk) -> list[Panel]:
    def first_steps(proposal: str) -> Panel:
        other = take_walk(walk.trial, {**walk.settings, "proposal": proposal})
        start = other.path[:301]
        # A chain can race along one axis while it is stuck on the other.
        ess = float(np.min([ess_bulk(draws) for draws in other.run.draws[0].T]))
        return Panel(
            f"{proposal.capitalize()}: ESS {ess_text(ess)}, {other.run.acceptance:.0%} accepted",
            *plane(walk.trial, start[0]),
            [walk.trial.contours, Layer("line", "draws", *start.T, size=1.2)],
            f"The first {len(start) - 1} {proposal} steps, on the posterior's contours.",
        )

    return [first_steps(proposal) for proposal in reversed(PROPOSALS)]


def ed50_panel(walk: Walk) -> Panel:
    trial = walk.trial
    low, median, high = trial.exact_ed50
    # A long tail is cut, so that the body stays in view.
    reach = 2.5 * min(median - low, high - median)
    edges = np.linspace(
        max(1.7 * low - 0.7 * median, median - 3 * reach),
        min(1.7 * high - 0.7 * median, median + 3 * reach),
        41,
    )
    xs, density = trial.ed50_density(np.linspace(edges[0], edges[-1], 81))
    layers = [
        Layer("histogram", "draws", trial.ed50(walk.run.draws[0]), edges=edges, label="draws"),
        Layer("line", "target", xs, density, label="exact"),
        vline(low, "target", label="exact 95% interval"),
        vline(high, "target"),
    ]
    return Panel(
        "ED50 of each draw",
        Axis(trial.dose_label, edges[0], edges[-1]),
        Axis("density", 0, 1.4 * density.max()),
        layers,
        "The histogram of −β₁/β₂ over the draws, against its exact density.",
    )
