"""Still pictures for the sections of the Monte Carlo EM lesson."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.teaching import em
from mcmc_core.teaching.em.random_intercept import GROUPS, RESPONSES, X
from mcmc_lab.lessons.monte_carlo_em.runs import PROBLEMS, Runs, top_of
from mcmc_lab.scene import Axis, Layer, Panel

REPEATS = 200


def iterate_table(runs: Runs, rows: int = 8) -> tuple[list[str], list[list[str]]]:
    """The first iterations and the last."""

    def point(path: Array, k: int) -> str:
        return ", ".join(f"{value:.6f}" for value in path[k])

    last, symbols = len(runs.exact) - 1, ", ".join(runs.problem.symbols)
    header = ["Iteration", f"Exact EM: {symbols}", "Fixed m", "Growing m", "Its m"]
    paths = runs.exact, runs.fixed.path, runs.growing.path
    sizes = ["–", *map("{:,}".format, runs.growing.sizes)]
    shown = sorted({*range(min(rows, last)), last})
    return header, [[str(k), *(point(path, k) for path in paths), sizes[k]] for k in shown]


def noise_floor_panel(runs: Runs) -> Panel:
    """Many runs of the linkage model at each fixed m, all started at the maximum itself."""
    problem, rng = PROBLEMS["linkage"], np.random.default_rng(runs.seed)
    sizes, top = 4 ** np.arange(5), top_of(problem)
    ends = [
        em.monte_carlo_em(problem.model, top, np.full(5, m), runs=REPEATS, rng=rng).paths[-1] for m in sizes
    ]
    noise = np.sqrt(np.mean((np.array(ends) - top) ** 2, axis=(1, 2)))
    guide = np.exp(np.mean(np.log(noise * np.sqrt(sizes)))) / np.sqrt(sizes)
    return Panel(
        "Linkage: the noise that a fixed m leaves",
        Axis("draws in an E-step, m", 0.7, 1.4 * sizes[-1], log=True),
        Axis("distance to the top", noise.min() / 2, 2 * noise.max(), log=True),
        [
            Layer("line", "ink", sizes, guide, dash=True, label="slope of 1/√m"),
            Layer("points", "series2", sizes, noise, size=6, label=f"{REPEATS} runs"),
        ],
        "The distance that remains falls as one over the root of m.",
    )


def responses_panel() -> Panel:
    x, group = np.meshgrid(X, np.arange(GROUPS))
    yes = RESPONSES == 1
    return Panel(
        "The data: 10 groups of 15 responses",
        Axis("x", 0, 1.05),
        Axis("group", -0.7, GROUPS - 0.3, names=[str(i + 1) for i in range(GROUPS)]),
        [
            Layer("points", "ink", x[yes], group[yes], size=4, label="yes"),
            Layer("points", "series2", x[~yes], group[~yes], size=5, symbol="cross", label="no"),
        ],
        "Responses grow likelier with x, and some groups respond more readily than others.",
    )


def group_curves_panel() -> Panel:
    (beta, sigma), x = top_of(PROBLEMS["random-intercept"]), np.linspace(0, 1, 60)
    low, middle, high = (1 / (1 + np.exp(-beta * x - u)) for u in (-2 * sigma, 0, 2 * sigma))
    return Panel(
        f"At the maximum: β = {beta:.3f}, σ = {sigma:.3f}",
        Axis("x", 0, 1),
        Axis("chance of a yes", 0, 1.02),
        [
            Layer("band", "target", x, high, y2=low, label="groups with u within ± 2σ"),
            Layer("line", "target", x, middle, label="u = 0"),
        ],
        "The fitted curve of a middling group, in a band that holds the curves of 95% of groups.",
    )
