"""What the Monte Carlo EM lesson shows. Iteration k has its E-step at tick 2k − 1 and its M-step at 2k."""

from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.teaching.em import Linkage, RandomIntercept
from mcmc_core.teaching.em.linkage import WITH_THETA, WITHOUT_THETA
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lessons.monte_carlo_em.runs import RUNS, Runs
from mcmc_lab.scene import Axis, Caption, Handle, Layer, Panel, Scene, Stops, contours, hline, vline


def runs_scene(runs: Runs) -> Scene:
    model = runs.problem.model
    if isinstance(model, Linkage):
        steps = [_missing_count(runs, model), _likelihood_curve(runs)]
    else:
        steps = [_missing_intercept(runs, model), _likelihood_contours(runs)]
    return Scene(
        int(_m_ticks(runs)[-1]),
        [*steps, _distances(runs), _iterates(runs)],
        [_step_in_words(runs), _three_iterates(runs)],
        code=["E-step: draw the missing data m times", "M-step: maximise, as if those draws were data"],
    )


def _m_ticks(runs: Runs) -> Indices:
    """The start, and then each M-step."""
    return 2 * np.arange(len(runs.exact))


def _e_step(runs: Runs, name: str, edges: Array, xs: Array, exact: Array) -> Panel:
    """The draws of the first missing value, against its `exact` distribution at `xs` in each iteration."""
    ticks, width = _m_ticks(runs)[1:] - 1, edges[1] - edges[0]
    middles = edges[:-1] + width / 2
    shares = np.array([np.histogram(m[:, 0], edges)[0] / len(m) for m in runs.growing.simulated.missing])
    return Panel(
        "E-step: fill the gap",
        Axis(name, edges[0], edges[-1]),
        Axis("density", 0, max(1.5 * exact[-1].max(), 1.05 * exact.max())),
        [
            frames("bars", "draws", middles, shares / width, ticks, width=0.9 * width, label="m draws"),
            frames("line", "target", xs, exact, np.r_[0, ticks[1:]], label="their exact distribution"),
        ],
        f"The draws of {name} in this iteration of the run with growing m, and their exact distribution.",
        span=(5, 1),
    )


def _missing_count(runs: Runs, model: Linkage) -> Panel:
    z = np.arange(56.0)
    exact = model.missing_distribution(runs.growing.path[:-1])[:, : len(z)]
    return _e_step(runs, "the hidden count z", np.r_[z, len(z)] - 0.5, z, exact)


def _missing_intercept(runs: Runs, model: RandomIntercept) -> Panel:
    u = np.linspace(-5, 3, 97)
    exact = model.missing_density(runs.growing.path[:-1], 0, u)
    return _e_step(runs, "u₁, the first group's intercept", u[::4], u, exact)


def _likelihood_curve(runs: Runs) -> Panel:
    model, ticks, path = runs.problem.model, _m_ticks(runs), runs.growing.path
    heights, top = model.log_likelihood(path), model.log_likelihood(runs.top[None])[0]
    theta = np.linspace(0.02, 0.98, 97)
    # What each M-step maximises, shifted to meet the log likelihood at the iterate that it starts from.
    filled = np.array([[m.mean() + WITH_THETA] for m in runs.growing.simulated.missing])
    hills = filled * np.log(theta / path[:-1]) + WITHOUT_THETA * np.log((1 - theta) / (1 - path[:-1]))
    hill = frames("line", "proposal", theta, hills + heights[:-1, None], ticks[1:] - 1, dash=True)
    depth = max(top - heights.min(), 10)
    starts = np.arange(1, 20) / 20
    # A start that is lower than the picture reaches lies on the picture's floor.
    levels = np.maximum(model.log_likelihood(starts[:, None]), top - 1.1 * depth)
    stops = Stops(starts.tolist(), starts, levels)
    return Panel(
        "M-step: maximise",
        Axis("θ", 0, 1),
        Axis("log likelihood", top - 1.15 * depth, top + 0.15 * depth),
        [
            Layer("line", "target", theta, model.log_likelihood(theta[:, None]), label="exact"),
            vline(runs.top[0], "target"),
            Layer("points", "draws", path, heights, tick=ticks, label="iterates"),
            replace(hill, label="hill from the draws"),
            Layer("points", "ink", path, heights, tick=ticks, show="latest", size=5.5, tween=True),
        ],
        "The log likelihood, and the simpler hill that the draws give. The M-step jumps to that hill's top.",
        span=(7, 1),
        handles=[Handle("start_theta", "start", path[0, 0], heights[0], value=path[0, 0], stops=stops)],
    )


def _likelihood_contours(runs: Runs) -> Panel:
    ticks, paths = _m_ticks(runs), np.concatenate([runs.exact, *(s.path for s in runs.schedules)])
    betas = np.linspace(min(1.5, paths[:, 0].min() - 0.5), max(11, paths[:, 0].max() + 0.5), 36)
    sigmas = np.linspace(0.02, max(3.5, paths[:, 1].max() + 0.2), 30)
    rows = [np.column_stack(np.broadcast_arrays(betas, sigma)) for sigma in sigmas]
    surface = np.array([runs.problem.model.log_likelihood(row) for row in rows])
    return Panel(
        "M-step: maximise",
        Axis("β", betas[0], betas[-1]),
        Axis("σ", 0, sigmas[-1]),
        [
            contours(betas, sigmas, surface, masses=(0.1, 0.4, 0.7, 0.9), label="likelihood"),
            *(Layer("line", s.role, *s.path.T, tick=ticks, size=1.5, label=s.name) for s in runs.schedules),
            Layer("points", "ink", *runs.growing.path.T, tick=ticks, show="latest", size=4.5, tween=True),
            Layer("points", "target", *runs.top, symbol="cross", size=6, label="maximum"),
        ],
        "Contours of the likelihood, found by quadrature, and the paths of two runs towards its maximum.",
        span=(7, 1),
        handles=[Handle("start", "start", *runs.exact[0], step=(0.5, 0.25))],
    )


def _iterates(runs: Runs) -> Panel:
    """The last parameter, in every run."""
    ticks, symbol, top = _m_ticks(runs), runs.problem.symbols[-1], runs.top[-1]
    k = ticks // 2
    lines = [
        Layer("line", s.role, k, path, tick=ticks, size=1, alpha=0.35 if i else 1, label=s.name * (i == 0))
        for s in runs.schedules
        for i, path in enumerate(s.simulated.paths[..., -1].T)
    ]
    near = np.concatenate([s.simulated.paths[2:, :, -1].ravel() for s in runs.schedules] + [[top]])
    margin = 0.1 * np.ptp(near)
    return Panel(
        f"{RUNS} runs of each",
        Axis("iteration", 0, k[-1]),
        Axis(symbol, near.min() - margin, near.max() + margin),
        [hline(top, "target"), *lines, Layer("line", "target", k, runs.exact[:, -1], tick=ticks, size=1.5)],
        f"{symbol} at each iteration, close to the maximum. Fixed m keeps a wide band; growing m narrows.",
        span=(7, 1),
    )


def _distances(runs: Runs) -> Panel:
    ticks = _m_ticks(runs)
    typical = [np.sqrt(np.mean(runs.distance(s.simulated.paths) ** 2, axis=1)) for s in runs.schedules]
    floor = np.min(typical) / 5
    exact = np.maximum(runs.distance(runs.exact), floor / 1000)
    return Panel(
        "Distance to the top",
        Axis("iteration", 0, ticks[-1] // 2),
        Axis("", floor, 1.5 * np.max(typical), log=True),
        [
            Layer("line", "target", ticks // 2, exact, tick=ticks, label="exact EM"),
            Layer("line", runs.fixed.role, ticks // 2, typical[0], tick=ticks, dash=True, label="fixed"),
            Layer("line", runs.growing.role, ticks // 2, typical[1], tick=ticks, label="growing"),
        ],
        "The typical distance over the runs. It keeps falling for exact EM and growing m, but not fixed m.",
        span=(5, 1),
    )


def _point(runs: Runs, name: str, path: Array) -> tuple[str, dict[str, Array]]:
    """A template for one iterate, and its columns."""
    columns = {f"{name}{i}": column for i, column in enumerate(path.T)}
    text = ", ".join(
        f"{symbol} = {{{key}:4}}" for symbol, key in zip(runs.problem.symbols, columns, strict=True)
    )
    return text, columns


def _step_in_words(runs: Runs) -> Caption:
    ticks, schedule = np.arange(_m_ticks(runs)[-1] + 1), runs.growing
    k = (ticks + 1) // 2
    now, columns = _point(runs, "now", schedule.path[ticks // 2])
    columns |= {"k": k, "m": np.r_[0, schedule.sizes][k]}
    columns["mean"] = np.array([0, *(draws.mean() for draws in schedule.simulated.missing)])[k]
    if isinstance(runs.problem.model, Linkage):
        e_step = "z is drawn m = {m} times, and averages {mean:4}"
        m_step = f"θ = ({{mean:4}} + {WITH_THETA}) / ({{mean:4}} + {WITH_THETA + WITHOUT_THETA}) = {{now0:4}}"
    else:
        e_step = "a Metropolis-Hastings chain for each group's intercept takes m = {m} steps"
        m_step = f"with the drawn intercepts treated as data, the best fit is {now}"
    return Caption(
        [
            f"Every run starts from the guess {now}. We follow one whose m grows.",
            f"Iteration {{k}}, E-step: given {now}, {e_step}.",
            f"Iteration {{k}}, M-step: {m_step}.",
        ],
        columns,
        case=np.where(ticks == 0, 0, 2 - ticks % 2),
        lines=[(), (0,), (1,)],
    )


def _three_iterates(runs: Runs) -> Caption:
    paths = {
        "Fixed m": runs.fixed.path,
        "Exact EM": runs.exact,
        "Maximum": np.broadcast_to(runs.top, runs.exact.shape),
    }
    sentences: list[str] = []
    columns: dict[str, Array] = {}
    for i, (label, path) in enumerate(paths.items()):
        text, values = _point(runs, f"path{i}_", path)
        sentences.append(f"{label}: {text}.")
        columns |= values
    return Caption([" ".join(sentences)], columns, tick=_m_ticks(runs))
