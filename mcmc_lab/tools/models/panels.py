"""Pictures of the posterior: intervals, prior against posterior, and the chains as they ran."""

from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array, Indices, Trace
from mcmc_core.expressions.distributions import within
from mcmc_core.expressions.graph import value
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.densities import log_density
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.simulate import draw_prior
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.scene import SERIES, Axis, Caption, Layer, Panel, Scene, padded
from mcmc_lab.tools.models.chances import bars, has_bars
from mcmc_lab.tools.models.simulations import bin_edges
from mcmc_lab.tools.models.words import subject

_MOST_NAMED = 30
_MOST_POINTS = 6400  # in the player


def draws_of(trace: Trace, name: str) -> Array:
    """Finite, so that they can be drawn. Any that were not have a warning of their own."""
    return np.nan_to_num(trace.draws[..., trace.names.index(name)]).clip(-1e150, 1e150)


def interval_panels(fit: ModelFit) -> list[Panel]:
    """Some for the single parameters, and one for each that has a value in every group."""
    shown = [variable for variable in fit.in_trace if not has_bars(fit, variable.name)]
    singles = [variable.name for variable in shown if not variable.groups]
    sets = [(f"Intervals of {_some(names)}", names) for names in _by_size(fit, singles)]
    sets += [(f"Intervals of {v.name}", v.names) for v in shown if v.groups]
    return [_intervals(fit, title, names) for title, names in sets[:6]]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + ", ..." * (len(names) > 3)


def _by_size(fit: ModelFit, names: Sequence[str]) -> list[list[str]]:
    """Up to three sets, so that no interval is a speck on an axis that a much larger one has stretched."""
    ends = {name: np.quantile(draws_of(fit.trace, name), [0.025, 0.975]) for name in names}
    sets: list[list[str]] = []
    for name in sorted(names, key=lambda name: -np.ptp(ends[name])):
        is_speck = sets and 50 * np.ptp(ends[name]) < np.ptp([ends[other] for other in [*sets[-1], name]])
        if not sets or (is_speck and len(sets) < 3):
            sets.append([])
        sets[-1].append(name)
    return [sorted(members, key=names.index) for members in sets]


def _intervals(fit: ModelFit, title: str, names: Sequence[str]) -> Panel:
    draws = np.stack([draws_of(fit.trace, name) for name in names], axis=-1)
    low, lower, median, upper, high = np.quantile(draws, [0.025, 0.25, 0.5, 0.75, 0.975], axis=(0, 1))
    is_named = len(names) <= _MOST_NAMED
    y = np.arange(len(names))[::-1] if is_named else np.argsort(np.argsort(median))
    layers = [
        Layer("segments", "draws", low, y, x2=high, y2=y, size=2 if is_named else 1, label="95%"),
        Layer("segments", "draws", lower, y, x2=upper, y2=y, size=7 if is_named else 2, label="50%"),
        Layer("points", "ink", median, y, size=4 if is_named else 1.5, label="median"),
    ]
    labels = [name[:28] for name in reversed(names)] if is_named else []
    rows = Axis("" if is_named else "in order of their medians", -0.7, len(names) - 0.3, names=labels)
    words = (
        f"Each thin line holds 95% of a parameter's {subject(fit.model)}, and its thick part 50%. "
        "The dot is the median."
    )
    return Panel(title, Axis("value", *padded(low, high)), rows, layers, words)


def prior_posterior_panel(fit: ModelFit, name: str) -> Panel:
    variable = next(variable for variable in fit.in_trace if name in variable.names)
    draws, prior = draws_of(fit.trace, name).ravel(), _prior_draws(fit, variable, name)
    if variable.name in fit.chances:
        values, chances = fit.chances[variable.name]
        return _prior_posterior_bars(name, values, chances[variable.names.index(name)], prior)
    low, high = padded(np.quantile(draws, [0.005, 0.995]))
    if prior.size:  # show the prior's bulk too, as far as the posterior stays visible
        wide = np.quantile(prior, [0.05, 0.95], method="nearest").clip(2 * low - high, 2 * high - low)
        low, high = min(low, wide[0]), max(high, wide[1])
    if low < 0 <= min(draws.min(), prior.min(initial=0)):  # no bar should straddle the limit
        low = 0.0
    edges = np.linspace(low, high, 51)
    step = edges[1] - edges[0]
    heights = np.histogram(draws, edges)[0] / len(draws) / step
    layers = [Layer("bars", "draws", edges[1:] - step / 2, heights, width=step, label="posterior")]
    words = f"The prior of {name} cannot be drawn from, so only the posterior is drawn."
    top = float(heights.max())
    if prior.size:
        x = np.linspace(low, high, 301)
        density = _prior_density(fit, variable, name, x)
        if density is None:
            x, density = edges[1::2], np.histogram(prior, edges[::2])[0] / len(prior) / (2 * step)
        layers.append(Layer("line", "series2", x, density, dash=True, label="prior"))
        top = max(top, min(float(np.nanmax(density)), 2 * top))
        words = (
            f"What was believed of {name} before the data, and after. The more they differ, the more the "
            "data said."
        )
    return Panel(
        f"{name}: prior and posterior", Axis(name, low, high), Axis("density", 0, 1.1 * top), layers, words
    )


def _prior_posterior_bars(name: str, values: Array, chances: Array, prior: Array) -> Panel:
    before = np.array([np.mean(prior == each) for each in values]) if prior.size else None
    return bars(name, values, chances, before).titled(f"{name}: prior and posterior")


def _prior_draws(fit: ModelFit, variable: Variable, name: str) -> Array:
    count = min(20_000, 2_000_000 // sum(each.size for each in (*fit.model.reported, *fit.model.drawn)))
    draws = draw_prior(fit.model, np.random.default_rng(0), count)[variable.name][
        :, variable.names.index(name)
    ]
    return draws[~np.isnan(draws)]


def _prior_density(fit: ModelFit, variable: Variable, name: str, x: Array) -> Array | None:
    """Exact for a parameter whose prior has known arguments, where no constraint changes it."""
    if not variable.family or fit.model.is_hierarchical(variable) or not fit.model.is_normalised:
        return None
    row = variable.rows[[variable.names.index(name)]]
    args = [value(np.asarray(known(fit.model, arg, row))) for arg in variable.args]
    with np.errstate(all="ignore"):
        density = np.exp(log_density(variable.family, value(x), args).array).ravel()
    return np.where(within(variable.family.support, x), density, 0.0)


def chain_scene(trace: Trace, first: str, second: str | None = None) -> Scene:
    """The kept draws of one or two parameters, step by step. Every divergence is marked by the end."""
    chains, length, _ = trace.draws.shape
    steps = min(length, max(_MOST_POINTS // chains, 20), 1000)
    names = [first] if second in (None, first) else [first, str(second)]
    paths = [draws_of(trace, name) for name in names]
    diverged = np.zeros((chains, length), bool) if trace.diverged is None else trace.diverged
    when, which = np.nonzero(diverged.T)
    axes = [
        Axis(name, *padded(np.quantile(path, [0.001, 0.999]), path[which, when]))
        for name, path in zip(names, paths, strict=True)
    ]
    ticks, tick_of_draw = np.arange(steps), np.repeat(np.arange(steps), chains)

    def crosses(x: Array | Indices, y: Array, at: Indices) -> list[Layer]:
        layer = Layer("points", "rejected", x, y, tick=at, symbol="cross", size=4, label="divergence")
        return [layer] if len(x) else []

    panels = []
    for name, path, axis in zip(names, paths, axes, strict=True):
        lines = [
            Layer("line", role, ticks, chain[:steps], tick=ticks, size=1, label=f"chain {i}")
            for i, (chain, role) in enumerate(zip(path, SERIES, strict=False), 1)
        ]
        here = (when < steps) & (which < len(lines))
        lines += crosses(when[here], path[which[here], when[here]], when[here])
        words = f"{name} at each step. Good chains overlap in an even band, with no drift."
        panels.append(
            Panel(f"Trace of {name}", Axis("step", 0, max(steps - 1, 1), grow=True), axis, lines, words)
        )
    shown, marked = [path[:, :steps].T for path in paths], [path[which, when] for path in paths]
    edges = np.linspace(axes[0].low, axes[0].high, 41)
    if np.array_equal(shown[0], shown[0].round()):
        edges = bin_edges(shown[0], shown[0])
        axes[0] = Axis(first, *padded(edges))
    tallest = np.histogram(shown[0], edges)[0].max() / shown[0].size / (edges[1] - edges[0])
    pile = [Layer("histogram", "draws", shown[0], tick=tick_of_draw, edges=edges, label="draws")]
    pile += crosses(marked[0], np.full(len(when), 0.04 * tallest), when.clip(max=steps - 1))
    words = f"The draws of {first} so far, from all chains."
    panels.append(
        Panel(f"Histogram of {first}", axes[0], Axis("density", 0, 1.3 * tallest or 1), pile, words)
    )
    if len(names) == 2:
        cloud = [
            Layer(
                "points", "draws", shown[0], shown[1], tick=tick_of_draw, size=1.6, alpha=0.4, label="draws"
            )
        ]
        cloud += crosses(marked[0], marked[1], when.clip(max=steps - 1))
        words = "Each dot is a draw. Crosses, if any, mark where a trajectory diverged."
        panels.insert(0, Panel(f"{names[1]} against {first}", axes[0], axes[1], cloud, words))
    columns = {"n": chains * (ticks + 1), "all": chains * length}
    return Scene(steps - 1, panels, [Caption(["Showing {n} of the {all} draws."], columns)])
