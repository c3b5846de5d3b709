"""Still pictures for the sections of the first lesson."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions.counts import binomial
from mcmc_core.teaching.distributions import Beta
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.patients import P_AXIS
from mcmc_lab.lessons.why_sample.trial import NEXT_PATIENTS, PRIORS, Trial
from mcmc_lab.scene import SERIES, Axis, Layer, Panel, vline

REPEATS = 100
BUDGET = 10_000
_SECONDS = (("years", 365.25 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1))


def priors_panels(trial: Trial) -> list[Panel]:
    """What every prior on offer makes of these data, and of twenty times as much."""
    p, figures = np.linspace(0, 1, 401), []
    for times, title in ((1, "Four priors"), (20, "Twenty times the data")):
        data = replace(
            trial.model, successes=times * trial.model.successes, failures=times * trial.model.failures
        )
        curves = {name: replace(data, prior=prior).posterior.pdf(p) for name, (_, prior) in PRIORS.items()}
        figures.append(
            Panel(
                f"{title}: {data.successes:,} of {data.successes + data.failures:,} recovered",
                P_AXIS,
                Axis("how plausible", 0, 1.1 * max(curve.max() for curve in curves.values())),
                [
                    Layer("line", role, p, curve, label=name, dash=name in ("flat", "sceptical"))
                    for (name, curve), role in zip(curves.items(), SERIES, strict=True)
                ],
                "The posterior under each of four priors. They draw together as the data grow.",
            )
        )
    return figures


def error_panel(trial: Trial) -> Panel:
    """How far the average of p lands from the exact mean, over repeated runs."""
    posterior, n = trial.model.posterior, 4 ** np.arange(7)
    draws = np.random.default_rng(trial.seed).beta(posterior.a, posterior.b, (REPEATS, n[-1]))
    errors = np.abs(draws.cumsum(axis=1)[:, n - 1] / n - posterior.mean)
    expected = posterior.sd / np.sqrt(n)
    return Panel(
        "Four times the draws, half the error",
        Axis("number of draws, n", 0.7, 1.4 * n[-1], log=True),
        Axis("error in the average of p", expected[-1] / 10, 4 * expected[0], log=True),
        [
            Layer("points", "warmup", np.tile(n, REPEATS), errors, size=2, alpha=0.4, label="one run"),
            Layer("line", "target", n, expected, label="sd / √n"),
            Layer("points", "draws", n, np.sqrt(np.mean(errors**2, axis=0)), size=6, label="typical error"),
        ],
        f"The errors of {REPEATS} runs against the number of draws. They fall along the line sd over root n.",
    )


def prediction_panel(trial: Trial) -> Panel:
    counts, mean = np.arange(NEXT_PATIENTS + 1), trial.model.posterior.mean
    sure = np.exp(binomial.logpdf(counts, NEXT_PATIENTS, mean))
    exact = trial.model.predictive(NEXT_PATIENTS)
    drawn = np.bincount(trial.recoveries.astype(int), minlength=len(counts)) / len(trial.recoveries)
    return Panel(
        "One best guess is too sure of itself",
        Axis(
            f"how many of the next {NEXT_PATIENTS} recover",
            -0.6,
            NEXT_PATIENTS + 0.6,
            names=[*map(str, counts)],
        ),
        Axis("chance", 0, 1.1 * max(*sure, *exact, *drawn)),
        [
            Layer("bars", "draws", counts, drawn, label="a new p for each draw"),
            Layer("points", "target", counts, exact, symbol="diamond", size=5, label="exact"),
            Layer("line", "ink", counts, sure, dash=True, label=f"as if p were surely {mean:.2f}"),
        ],
        "The prediction that allows for doubt about p is wider than the one from a single value of p.",
    )


def grid_cost_panel(points: int, unknowns: int) -> Panel:
    sizes = np.arange(1, 31)
    return Panel(
        "The cost of a grid explodes",
        Axis("number of unknowns", 0.5, sizes[-1] + 0.5),
        Axis("points to compute", 1, 100 * float(points) ** sizes[-1], log=True),
        [
            Layer("line", "series2", sizes, float(points) ** sizes, label="grid"),
            Layer("line", "draws", sizes, BUDGET, dash=True, label=f"{BUDGET:,} draws"),
            Layer("points", "series2", unknowns, float(points) ** unknowns, size=7),
        ],
        "The number of grid points multiplies with every unknown, while the number of draws stays level.",
    )


def grid_cost_in_words(points: int, unknowns: int) -> str:
    seconds = float(points) ** unknowns / 1e9
    times = [f"{number(seconds / length, 2)} {unit}" for unit, length in _SECONDS if seconds >= 2 * length]
    time = times[0] if times else "under two seconds"
    return f"That grid has ${points}^{{{unknowns}}}$ points. At a billion points a second, it takes {time}."


def equal_budget_panel(trial: Trial) -> Panel:
    """The unknowns are independent, so the error for one depends only on the points along its axis."""
    posterior, sizes = trial.model.posterior, np.arange(1, 14)
    grid = np.maximum([grid_error(posterior, int(BUDGET ** (1 / size) + 1e-9)) for size in sizes], 1e-8)
    draws = np.random.default_rng(trial.seed).beta(posterior.a, posterior.b, (len(sizes), BUDGET))
    levels = posterior.cdf(np.sort(draws))
    sampled = np.abs(levels - (np.arange(BUDGET) + 0.5) / BUDGET).max(axis=1) + 0.5 / BUDGET
    return Panel(
        f"The same {BUDGET:,} points for both",
        Axis("number of unknowns", 0.5, sizes[-1] + 0.5),
        Axis("worst error in a chance", 5e-9, 2, log=True),
        [
            Layer("line", "series2", sizes, grid, label="grid"),
            Layer("line", "draws", sizes, sampled, dash=True, label="draws"),
            *(
                [vline(sizes[grid > sampled][0], "ink", label="draws win from here")]
                if any(grid > sampled)
                else []
            ),
        ],
        "With a fixed number of points, a grid's error grows with the unknowns and that of draws does not.",
    )


def grid_error(distribution: Beta, cells: int) -> float:
    """The largest error in any P(p ≤ t), when each cell is given the height at its middle."""
    edges: Array = np.linspace(0, 1, cells + 1)
    heights = distribution.pdf((edges[1:] + edges[:-1]) / 2)
    t = np.linspace(0, 1, 3001)
    return float(
        np.abs(np.interp(t, edges, np.r_[0, heights.cumsum() / heights.sum()]) - distribution.cdf(t)).max()
    )
