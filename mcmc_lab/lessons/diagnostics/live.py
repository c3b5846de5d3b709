"""The live picture, and the estimates under it."""

from dataclasses import replace

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.base import Array, Indices
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_text, rhat_text
from mcmc_lab.lesson_kit import Outcome, Settings, panels
from mcmc_lab.lesson_kit.estimates import Centre
from mcmc_lab.lesson_kit.stage import Stage, distributions_of
from mcmc_lab.lesson_kit.views import Draws
from mcmc_lab.lessons.diagnostics import handles
from mcmc_lab.lessons.diagnostics.chains import Chains, four_chains
from mcmc_lab.lessons.diagnostics.findings import NOTABLE_MASS, estimates, remarks, unvisited, verdict
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Role, Scene, hline, vline, vspan

_FEWEST_DRAWS = 12  # a chain, below which R-hat and ESS are mostly noise
# R-hat matters by the order of magnitude of its excess over 1.
_RHAT_MARKS = ("1.001", "1.01", "1.1", "2")


def run(settings: Settings) -> Outcome[Chains]:
    chains = four_chains(settings)
    found = estimates(chains)
    return Outcome(
        scene=_scene(chains),
        estimates=found,
        draws=chains.run.draws,
        names=chains.run.names,
        detail=chains,
        remarks=remarks(chains, found),
        own_verdict=verdict(chains, found),
    )


class Progress:
    """R-hat and bulk ESS of the draws from tick `first` on, as the run grows."""

    def __init__(self, path: Array, first: int, frames: int) -> None:
        lengths = np.geomspace(_FEWEST_DRAWS, path.shape[1] - first, frames).round()
        self.ticks = np.unique(lengths.astype(np.intp)) + first - 1
        figures = [diagnostics.ess_bulk_and_rhat(path[:, first : tick + 1]) for tick in self.ticks]
        self.ess, self.rhat = np.transpose(figures)


def _scene(chains: Chains) -> Scene:
    path, first, name, distribution = chains.path, chains.first, chains.name, chains.distribution
    kept = Progress(path, first, 16)
    lines: list[tuple[Progress, Role, str]] = [(kept, "draws", "kept draws")]
    if first > 1:
        lines.insert(0, (Progress(path, 1, 16), "warmup", "all draws"))
    reach = np.quantile(chains.kept, [0.002, 0.998])
    draws = Draws(path, name, distribution, panels.window(distribution, *path[:, 0], *reach), first=first)
    trace = draws.trace()
    lower = [rhat_panel(lines, trace.x), _ess_panel(lines, trace.x)]
    if chains.target.dim == 2:
        lower.insert(0, _plane_panel(chains))
    histogram = histogram_panel(chains)
    laid_out = [
        replace(trace, span=(8, 1), handles=handles.on_trace(chains, trace)),
        replace(histogram, span=(4, 1), handles=[handles.step_ruler(chains, histogram)]),
    ]
    laid_out += [replace(panel, span=(12 // len(lower), 1)) for panel in lower]
    captions = [_step_caption(path, name, first), _checks_caption(kept, lines[0][0]), draws.in_words()]
    return Scene(path.shape[1] - 1, laid_out, captions)


def histogram_panel(chains: Chains) -> Panel:
    """The histogram, with the estimated centre beside the exact one, so that a bias shows as a gap."""
    path, first, distribution = chains.path, chains.first, chains.distribution
    centre = Centre(distribution)
    # Wide enough to show a burn-in that was wrongly kept, yet not so wide that the target is a sliver.
    low, high = panels.window(distribution)
    reach = np.clip(np.quantile(chains.kept, [0.01, 0.99]), low - (high - low) / 2, high + (high - low) / 2)
    limits = panels.window(distribution, *reach)
    ticks = panels.keyframes(first, path.shape[1] - 1)
    x = [centre.estimate(path[:, first : tick + 1]) for tick in ticks]
    marks = [
        vline(centre.exact, "target"),
        Layer("segments", "ink", x, -np.inf, x2=x, y2=np.inf, tick=ticks, show="latest", label=centre.word),
    ]
    ends = (limits[0], chains.kept.min()), (chains.kept.max(), limits[1])
    marks += [
        vspan(start, stop, "rejected", label="never reached")
        for (start, stop), mass in zip(ends, unvisited(chains), strict=True)
        if mass > NOTABLE_MASS and start < stop
    ]
    panel = Draws(path, chains.name, distribution, limits, first=first).histogram(*marks)
    counts, edges = np.histogram(chains.kept, np.asarray(panel.layers[0].edges))
    tallest = 1.05 * counts.max() / chains.kept.size / (edges[1] - edges[0])
    return panel.with_y(high=np.clip(tallest, panel.y.high, 3 * panel.y.high))


def _curve(ticks: Indices, values: Array, role: Role, label: str) -> list[Layer]:
    return [
        Layer("line", role, ticks, values, tick=ticks, label=label, dash=role == "warmup"),
        Layer("points", role, ticks, values, tick=ticks, show="latest", size=4),
    ]


def rhat_panel(lines: list[tuple[Progress, Role, str]], clock: Axis) -> Panel:
    def height(rhat: Array) -> Array:
        return np.log10(np.clip(rhat - 1, 0.001, 3)) + 3

    layers = [hline(float(height(np.array(RHAT_LIMIT))), "accepted", label="aim below")]
    for progress, role, label in lines:
        layers += _curve(progress.ticks, height(progress.rhat), role, label)
    return Panel(
        "R-hat: do the chains agree?",
        clock,
        Axis("R-hat", -0.2, 3.7, names=_RHAT_MARKS),
        layers,
        f"R-hat of the draws so far. It should fall below {RHAT_LIMIT} once the chains have met.",
    )


def _ess_panel(lines: list[tuple[Progress, Role, str]], clock: Axis) -> Panel:
    layers = [hline(ESS_LIMIT, "accepted", label="aim above")]
    for progress, role, _ in lines:
        layers += _curve(progress.ticks, progress.ess, role, "")
    highest = np.nanmax([ESS_LIMIT, *(size for progress, _, _ in lines for size in progress.ess)])
    return Panel(
        "ESS: are there enough draws?",
        clock,
        Axis("ESS", 0, 1.15 * highest),
        layers,
        f"The effective sample size so far. It should grow in step with the run, and pass {ESS_LIMIT}.",
    )


def _plane_panel(chains: Chains) -> Panel:
    path, (x, y) = chains.run.path, chains.target.names
    medians = np.median(chains.run.draws, axis=1)  # a chain may still be far from the target
    limits = [panels.window(*each) for each in zip(distributions_of(chains.target), *medians, strict=True)]
    ticks = np.arange(chains.first, path.shape[1], path.shape[1] // 500 + 1)
    layers = [Stage(chains.target).exact_layer]
    for chain, role in zip(path, SERIES, strict=True):
        layers.append(Layer("points", role, *chain[ticks].T, tick=ticks, size=1.5, alpha=0.5))
    if "diverged" in chains.run.records:
        steps, which = np.nonzero(chains.run.records["diverged"].T)
        crosses = Layer("points", "rejected", *path[which, steps].T, symbol="cross", label="just diverged")
        layers.append(replace(crosses, tick=steps + 1, show=100))
    return Panel(
        "Both parameters",
        Axis(x, *limits[0]),
        Axis(y, *limits[1]),
        layers,
        "Kept draws of the four chains on the target's contours, which they should come to fill.",
    )


def _step_caption(path: Array, name: str, first: int) -> Caption:
    ticks = np.arange(path.shape[1])
    places = "{name} = {a}, {b}, {c} and {d}"
    return Caption(
        [
            f"The four chains start at {places}.",
            f"Burn-in, not kept. The chains are at {places}.",
            f"The chains are at {places}, and these four draws are kept.",
        ],
        {"name": name, **dict(zip("abcd", path, strict=True))},
        case=(ticks > 0).astype(int) + (ticks >= first),
    )


def _checks_caption(kept: Progress, everything: Progress) -> Caption:
    """Until enough draws are kept, the figures are those of all draws."""
    early = everything.ticks < kept.ticks[0]
    ticks = np.concatenate([[0], everything.ticks[early], kept.ticks])
    rhat = np.concatenate([[np.nan], everything.rhat[early], kept.rhat])
    ess = np.concatenate([[np.nan], everything.ess[early], kept.ess])
    figures = "R-hat is {rhat} and ESS is {ess}"
    cases = {
        "R-hat and ESS need a few draws from each chain.": ticks == 0,
        "R-hat and ESS are undefined: no chain has moved.": np.isnan(rhat),
        f"Counting the burn-in, {figures}.": ticks < kept.ticks[0],
        f"{figures}: the chains do not agree yet.": rhat > RHAT_LIMIT,
        f"{figures}: the chains agree, but are worth too few draws.": ess < ESS_LIMIT,
        f"{figures}: both checks pass.": ess >= ESS_LIMIT,
    }
    columns = {"rhat": [*map(rhat_text, rhat)], "ess": [*map(ess_text, ess)]}
    return Caption(list(cases), columns, case=np.argmax([*cases.values()], axis=0), tick=ticks)
