"""The close-up of parallel tempering: the ladder and its swaps."""

import numpy as np

from mcmc_core.samplers.tempering import Tempering
from mcmc_lab.lesson_kit import number
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.close_up import Mechanism
from mcmc_lab.lesson_kit.layers import chain_layer
from mcmc_lab.scene import Axis, Caption, Layer, Panel


def swaps(chain: Chain) -> Mechanism:
    """A step takes two ticks: every rung walks, and then neighbours swap."""
    kernel, stage = chain.run.kernel, chain.stage
    assert isinstance(kernel, Tempering)
    walked, swapped = chain.records["rungs"], chain.records["swapped"]
    steps, rungs, dim = walked.shape
    step, lower = np.nonzero(swapped)
    after = walked.copy()
    after[step, lower], after[step, lower + 1] = walked[step, lower + 1], walked[step, lower]
    ladder = np.stack([walked, after], axis=1).reshape(-1, rungs, dim)
    ticks = np.arange(1, 2 * steps + 1)

    x, level, tick = np.broadcast_arrays(ladder[..., 0], np.arange(rungs), ticks[:, None])
    ends = np.concatenate([lower, lower + 1]), np.concatenate([lower + 1, lower])
    order = np.argsort(np.tile(step, 2), kind="stable")
    when, source, goal = np.tile(step, 2)[order], ends[0][order], ends[1][order]
    moved = walked[when, source, 0]
    low, high = np.quantile(x, [0.02, 0.98])
    side = Panel(
        "The ladder: hotter rungs roam further",
        Axis(stage.target.names[0], min(low, stage.windows[0][0]), max(high, stage.windows[0][1])),
        Axis("T", -0.5, rungs - 0.5, names=[number(1 / beta, 2) for beta in kernel.betas]),
        [
            Layer("points", "warmup", x[::2], level[::2], tick=tick[::2], size=1.5, alpha=0.4),
            Layer(
                "arrows",
                "accepted",
                moved,
                source,
                x2=moved,
                y2=goal,
                tick=2 * when + 2,
                show=1,
                label="swap",
            ),
            Layer("points", "proposal", x[:, 1:], level[:, 1:], tick=tick[:, 1:], show=1, size=4.5),
            Layer("points", "ink", x[:, 0], 0, tick=ticks, show=1, size=5.5),
        ],
        "Where each rung's copy stands. The bottom rung, with T = 1, is the chain that is kept.",
    )
    hot = stage.place(ladder[:, 1:]).reshape(-1, 2).T
    layers = [
        Layer("points", "proposal", *hot, tick=tick[:, 1:], show=1, size=4.5, label="hotter copies"),
        chain_layer(stage.place(np.concatenate([chain.path[:1], ladder[:, 0]])), np.append(0, ticks)),
    ]
    cases = np.column_stack([np.ones(steps, dtype=int), np.where(swapped[:, 0], 4, 2 + swapped.any(axis=1))])
    caption = Caption(
        [
            "Every rung holds a copy of the chain at its start.",
            "Each rung tries a random-walk step on its own flattened target.",
            "Neighbours are offered a swap, and every pair refuses.",
            "Hotter rungs swap their points. The cold chain keeps its own.",
            "The cold chain swaps with the rung above, and so jumps to {x}.",
        ],
        {"x": np.append(0, ladder[:, 0, 0])},
        case=np.append(0, cases),
        lines=[(), (0,), (1,), (1, 2), (1, 2)],
    )
    code = ["each rung walks on π̃ to the power 1/T", "offer neighbours a swap", "swap with chance α"]
    return Mechanism(layers, side, caption, code, 2 * np.arange(steps + 1), "move")
