"""What lessons on Metropolis-Hastings steps share. Row t of a record is tick t + 1."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mcmc_core.base import Array, Flags, Indices, InputError
from mcmc_core.samplers import Metropolis, Run, run_chains
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.controls import Scale, Settings
from mcmc_lab.lesson_kit.layers import chain_layer
from mcmc_lab.scene import Layer

BURN_IN = Scale(
    "burn_in",
    "Burn-in (steps)",
    50,
    (0, 10, 20, 50, 100, 200, 500, 1000, 2000),
    help="The first steps are set aside, while the chain forgets where it started.",
)
_FEWEST_KEPT = 20


def recorded_run(kernel: Metropolis, start: Array, settings: Settings) -> Run:
    """One untuned chain, with the learner's run length, burn-in and seed."""
    burn_in, kept = settings["burn_in"], settings["steps"] - settings["burn_in"]
    if kept < _FEWEST_KEPT:
        raise InputError("The burn-in leaves too few steps to keep. Shorten it, or make the run longer.")
    return run_chains(
        kernel,
        draws=kept,
        warmup=burn_in,
        chains=1,
        start=start,
        seed=settings["seed"],
        tune=False,
        records=True,
    )


def move_ticks(accepted: Flags) -> Indices:
    """When the chain arrives somewhere. What stands still between moves is sent only then."""
    return np.flatnonzero(np.r_[True, accepted])


def proposal_layers(chain: Chain, place: Callable[[Array], Array] | None = None) -> list[Layer]:
    """The chain, and the fate of each proposal. Points lie where `place` puts them, or else its stage."""
    place, accepted = place or chain.stage.place, chain.records["accepted"]
    path, proposed, moves = place(chain.path), place(chain.records["proposed"]), move_ticks(accepted)
    (x2, y2), ticks = proposed.T, chain.steps
    return [
        Layer("segments", "proposal", *path[:-1].T, x2=x2, y2=y2, tick=ticks, show=1, dash=True, size=1.5),
        *fate_marks(proposed.T, ticks, accepted),
        chain_layer(path[moves], moves),
    ]


def fate_marks(
    points: Array, ticks: Indices, accepted: Flags, labels: tuple[str, str] = ("accepted", "rejected")
) -> list[Layer]:
    """For its own tick, a ring or a cross on each of `points`, `(2, n)`."""
    rings = Layer("points", "accepted", *points, tick=ticks, show=1, size=9, symbol="ring", label=labels[0])
    crosses = replace(rings, role="rejected", size=6, symbol="cross", label=labels[1])
    return [rings.where(accepted), crosses.where(~accepted)]
