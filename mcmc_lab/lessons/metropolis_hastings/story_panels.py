"""The story's runs and pictures."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, Flags, Indices
from mcmc_core.diagnostics import ess_bulk
from mcmc_core.samplers import IndependentDraw, Metropolis, NormalStep, Run, run_chains
from mcmc_core.teaching.broken import NoHastings
from mcmc_lab.lesson_kit import patients
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.layers import counted_bars, frames, stems
from mcmc_lab.lesson_kit.moves import move_ticks, proposal_layers
from mcmc_lab.lesson_kit.patients import (
    DENSITY_AXIS,
    EXACT_POSTERIOR,
    GRID,
    P_AXIS,
    POSTERIOR,
    LeansLow,
    height,
    height_panel,
)
from mcmc_lab.scene import Axis, Caption, Layer, Panel, Role, Scene, laid_out, vspan

SEED, START = 2, 0.4
TRIED_STEPS, _CHAINS = 1000, 64  # one chain's ESS jumps too much from one step size to the next
SIZES = (0.01, 0.02, 0.04, 0.07, 0.12, 0.2, 0.3, 0.45, 0.6, 0.8, 1.1, 1.5)
LEANS = tuple(np.arange(11) / 4)  # from 3 on the weights are unbounded, and even the right chain sticks
CURVE = Layer("line", "target", GRID, height(GRID), size=2.5, label="posterior")
_EDGES = np.linspace(0, 1, 31)
_BULK = POSTERIOR.ppf(np.array([0.025, 0.975]))


def walk(step_size: float, steps: int) -> Chain:
    return Chain.recorded(Metropolis(patients.TARGET, NormalStep(step_size)), [START], steps, SEED)


def many_walks(step_size: float) -> Run:
    return _from_the_peak(Metropolis(patients.TARGET, NormalStep(step_size)), TRIED_STEPS)


def _from_the_peak(kernel: Metropolis, steps: int) -> Run:
    return run_chains(kernel, draws=steps, start=np.full((_CHAINS, 1), 0.7), seed=SEED)


def height_bars(here: Array, there: Array, **style: Any) -> list[Layer]:
    return [
        stems("ink", here, height(here), size=3, label="old height", **style),
        stems("proposal", there, height(there), size=3, label="new height", **style),
    ]


def moves(chain: Chain, *under: Layer) -> Panel:
    return height_panel([CURVE, *under, *proposal_layers(chain, lambda p: np.hstack([p, height(p)]))])


def _pile(title: str, *layers: Layer) -> Panel:
    description = "The draws as bars, under the exact posterior's curve."
    return Panel(title, P_AXIS, DENSITY_AXIS, [*layers, EXACT_POSTERIOR], description)


def one_at_a_time(chain: Chain) -> Scene:
    here, there = chain.path[:-1], chain.records["proposed"]
    downhill = "Downhill, to {alpha:2} of the old height. So move with chance {alpha:2}: "
    words = Caption.of_steps(
        "The chain starts at p = {here:2}.",
        [
            "From {here:2} to {there:2} is uphill, so the chain moves.",
            "The proposal {there:2} is an impossible p, with height 0. The chain stays.",
            downhill + "this time it moves.",
            downhill + "this time it stays.",
        ],
        {"here": here[:, 0], "there": there[:, 0], "alpha": chain.alpha},
        case=np.select([chain.alpha == 1, chain.alpha == 0, chain.records["accepted"]], [0, 1, 2], 3),
    )
    return Scene(len(here), [moves(chain, *height_bars(here, there, tick=chain.steps, show=1))], [words])


def with_and_without_repeats(chain: Chain, long: Run) -> Scene:
    """The first rejection of `chain`. Then the draws of `long` pile up in both ways."""
    step = int(np.argmin(chain.records["accepted"]))
    x, proposed = chain.path[step, 0], chain.records["proposed"][step, 0]
    rejected = [
        Layer("points", "rejected", proposed, height(proposed), size=7, symbol="cross", label="rejected"),
        Layer("points", "ink", x, height(x), size=5.5, label="chain"),
    ]
    path, lengths = long.path[..., 0], np.geomspace(20, TRIED_STEPS, 12).astype(int)
    draws, moved, ticks = path[:, 1:], np.diff(path) != 0, 1 + np.arange(len(lengths))
    piles = []
    ways: dict[Role, tuple[str, Flags]] = {
        "draws": ("The old point again", np.ones_like(moved)),
        "rejected": ("Nothing written", moved),
    }
    for role, (title, kept) in ways.items():
        heights = [np.histogram(draws[:, :n][kept[:, :n]], _EDGES, density=True)[0] for n in lengths]
        bars = frames("bars", role, _EDGES[:-1] + 1 / 60, heights, ticks, width=0.03, alpha=0.55)
        piles.append(_pile(title, bars).with_y(high=3.4))
    pictures = [height_panel([CURVE, *height_bars(x, proposed), *rejected]), *piles]
    told = {
        0: f"From {x:.2f}, the proposal {proposed:.2f} is rejected.",
        1: "Long runs, written down in both ways.",
    }
    return Scene(len(ticks), laid_out(pictures, (12, 1), (6, 1), (6, 1)), [Caption.from_ticks(told)])


def ten_treatments(n: int) -> Scene:
    blind = patients.proposed_blindly(10, n, SEED)
    chain = Chain.recorded(Metropolis(patients.treatments(10), NormalStep(0.09)), [0.5] * 10, n, SEED)
    rows, arrivals = np.arange(10), move_ticks(chain.records["accepted"])

    def lanes(title: str, draws: Array, ticks: Indices, latest: Layer) -> Panel:
        spread = rows + np.random.default_rng(SEED).uniform(-0.3, 0.3, (len(draws), 1))
        dots = Layer("points", "draws", draws, spread, tick=ticks.repeat(10), size=1.6, alpha=0.5)
        layers = [vspan(_BULK[0], _BULK[1], "target", label="exact 95%"), dots, latest]
        treatments = Axis("treatment", 9.6, -0.6, names=[str(row + 1) for row in rows])
        return Panel(title, P_AXIS, treatments, layers, "A row for each treatment, with a dot for each draw.")

    tried = frames("points", "rejected", blind.x, rows, chain.steps, symbol="cross", size=4, label="proposal")
    now = frames("points", "ink", chain.path[arrivals], rows, arrivals, size=4.5, label="chain")
    pictures = [
        lanes("Rejection sampling", blind.x[blind.accepted], chain.steps[blind.accepted], tried),
        lanes("Metropolis", chain.path[arrivals], arrivals, now),
    ]
    words = Caption.of_steps(
        "No proposals yet.",
        ["Accepted by rejection sampling: {blind} of {n}. By Metropolis: {walk} of {n}."],
        {"blind": blind.accepted.cumsum(), "walk": chain.records["accepted"].cumsum()},
    )
    return Scene(n, laid_out(pictures, (6, 2), (6, 2)), [words], clock="proposal")


def roaming(run: Run) -> Panel:
    low, high = _BULK
    bulk = Layer(
        "rects", "target", -np.inf, low, x2=np.inf, y2=high, alpha=0.15, label="95% of the posterior"
    )
    trace = patients.draws_of(run.path[0, :, 0]).trace(Layer("points", "ink", 0, 0.7, size=4))
    return replace(trace.with_layers(under=[bulk]).with_x(grow=False), span=(12, 1))


def worth(run: Run) -> float:
    """The ESS of one of its chains, on average."""
    return ess_bulk(run.draws[..., 0]) / _CHAINS


def worth_at(size: float, run: Run, worths: Mapping[float, float]) -> Scene:
    best = max(worths, key=worths.__getitem__)
    curve = Panel(
        f"What {TRIED_STEPS:,} draws are worth, averaged over {_CHAINS} runs",
        Axis("step size", 0.008, 2, log=True),
        Axis("ESS", 0, 1.35 * worths[best]),
        [Layer("line", "draws", list(worths), list(worths.values()))],
        "The ESS rises with the step size, and then falls.",
    )
    bars = patients.draws_of(run.path[..., 0]).autocorrelation(updates=1)
    verdict = "This is the best!" if size == best else f"Try {'longer' if size < best else 'shorter'} steps."
    words = (
        f"The ESS is {worths[size]:.0f}, and {run.acceptance:.0%} of the proposals are accepted. {verdict}"
    )
    return Scene.at_rest([curve, bars.with_y(label="1: the same", low=-0.1)], words)


def with_and_without_hastings(lean: float) -> Scene:
    proposal = LeansLow(lean)
    plain, corrected = (
        _from_the_peak(sampler(patients.TARGET, IndependentDraw(proposal)), 300).draws[:, 50:, 0]
        for sampler in (NoHastings, Metropolis)
    )
    pictures = [
        _pile("The plain rule", replace(counted_bars(plain, _EDGES), role="rejected"), proposal.layer),
        _pile("With the Hastings term", counted_bars(corrected, _EDGES), proposal.layer),
    ]
    words = (
        f"The mean is {plain.mean():.2f} by the plain rule, and {corrected.mean():.2f} with the term. "
        f"Exact: {POSTERIOR.mean:.2f}."
    )
    return Scene.at_rest([panel.with_y(high=4.2) for panel in pictures], words)
