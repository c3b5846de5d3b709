"""Close-ups of the samplers that draw from a normal or t proposal: where it sits, and how it is learnt."""

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.samplers import FittedIndependence, Kernel, RandomWalk
from mcmc_core.samplers.mala import Langevin
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.close_up import Mechanism, verdict_caption
from mcmc_lab.lesson_kit.layers import frames
from mcmc_lab.lesson_kit.moves import proposal_layers
from mcmc_lab.lesson_kit.stage import Stage
from mcmc_lab.scene import Axis, Layer, Panel, hline, vspan

_TURN = np.linspace(0, 2 * np.pi, 25)
_BELL = np.linspace(-3, 3, 25)
_TEST = ["u < α: move to y", "else stay at x"]


def learning(chain: Chain) -> Mechanism:
    """The random walks and the independence sampler, from the first step of their warm-up."""
    steps, (begins, kernels) = chain.steps, zip(*chain.run.kernels, strict=True)
    in_use = np.searchsorted(begins, steps - 1, side="right") - 1
    factors = np.array([_cholesky(kernel) for kernel in kernels])
    if isinstance(kernels[0], FittedIndependence):
        centres = np.array([kernel.source.centre for kernel in kernels])[in_use]
        code = ["draw y from q, wherever x is", "α = min(1, π̃(y) q(x) / π̃(x) q(y))"]
    else:
        centres = chain.path[:-1]
        code = ["draw y from a normal about x", "α = min(1, π̃(y) / π̃(x))"]
    widths = np.linalg.svd(factors, compute_uv=False)[in_use]
    is_round = np.allclose(widths[:, 0], widths[:, -1], atol=0)
    lines = [
        Layer("line", "proposal", steps, widths[:, 0], tick=steps, label="" if is_round else "longest axis")
    ]
    size = "width {longest}"
    if not is_round:
        lines.append(
            Layer("line", "draws", steps, widths[:, -1], tick=steps, dash=True, label="shortest axis")
        )
        size = "axes {longest} and {shortest}"
    warmup = chain.run.warmup.shape[1]
    side = Panel(
        "The proposal is learnt, then fixed",
        Axis("step", 0, steps[-1]),
        Axis("width", widths.min() / 1.5, widths.max() * 1.5, log=True),
        [vspan(0, warmup, "warmup", label="warm-up"), *lines],
        "The width of the proposal at each step. It changes in warm-up, and never afterwards.",
    )
    columns = {
        "longest": widths[:, 0],
        "shortest": widths[:, -1],
        "phase": np.where(steps <= warmup, "Warm-up", "Tuned"),
    }
    return Mechanism(
        [outline_layer(chain.stage, spread_about(centres, factors[in_use]), steps), *proposal_layers(chain)],
        side,
        verdict_caption(chain, f"{{phase}}: the proposal has {size}.", columns, (0, 1)),
        [*code, *_TEST],
        np.append(0, steps),
    )


def _cholesky(kernel: Kernel) -> Array:
    if isinstance(kernel, FittedIndependence):
        return kernel.source.cholesky
    assert isinstance(kernel, RandomWalk) and kernel.proposal.cholesky is not None
    return kernel.proposal.step_size * kernel.proposal.cholesky


def drifting(chain: Chain) -> Mechanism:
    kernel, stage, steps = chain.run.kernel, chain.stage, chain.steps
    assert isinstance(kernel, Langevin)
    drift, size = chain.records["drift"] @ kernel.metric.cholesky, chain.records["step_size"][:, None]
    centres = kernel.transform.unconstrain(chain.path[:-1]) + size * drift @ kernel.metric.cholesky.T
    around = spread_about(centres, size[..., None] * kernel.metric.cholesky)
    outline = kernel.transform.constrain(around.reshape(-1, centres.shape[1])).reshape(around.shape)
    (x, y), (x2, y2) = stage.place(chain.path[:-1]).T, stage.place(kernel.transform.constrain(centres)).T
    arrow = Layer("arrows", "series4", x, y, x2=x2, y2=y2, tick=steps, show=1, size=2.5, label="drift")
    pull, alpha = np.linalg.norm(drift, axis=1), chain.alpha
    side = Panel(
        "Acceptance against the drift",
        Axis(
            "length of the drift, in widths of the proposal", 0, 1.1 * float(np.quantile(pull, 0.95)) + 1e-9
        ),
        Axis("α", -0.05, 1.05),
        [
            hline(kernel.target_accept, "warmup", label="mean α that tuning seeks"),
            Layer("points", "draws", pull, alpha, tick=steps, size=2.5, alpha=0.6),
            Layer("points", "ink", pull, alpha, tick=steps, show=1, size=7, symbol="ring"),
        ],
        "The chance of acceptance at each step, against how far the gradient pulled the proposal.",
    )
    return Mechanism(
        [outline_layer(stage, outline, steps), arrow, *proposal_layers(chain)],
        side,
        verdict_caption(
            chain, "The gradient pulls the proposal by {pull} widths.", {"pull": pull}, (0, 1, 2)
        ),
        ["drift up the gradient", "draw y about that point", "α, with its Hastings term", *_TEST],
        np.append(0, steps),
    )


def spread_about(centres: Array, factors: Array) -> Array:
    """For each centre and Cholesky factor, points round its ellipse at 1 sd, or along its bell in 1-D."""
    dim = centres.shape[1]
    unit = np.zeros((len(_TURN), dim))
    unit[:, :2] = _BELL[:, None] if dim == 1 else np.column_stack([np.cos(_TURN), np.sin(_TURN)])
    return np.asarray(centres[:, None] + unit @ factors.swapaxes(-1, -2))


def outline_layer(stage: Stage, points: Array, ticks: Indices) -> Layer:
    """The proposal, from the points of `spread_about`."""
    y = points[..., 1] if not stage.on_line else 0.3 * stage.axes[1].high * np.exp(-(_BELL**2) / 2)
    return frames("paths", "proposal", points[..., 0], y, ticks, size=2, label="proposal")
