"""`sample`: draws from any target, by a sampler that tunes itself."""

from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError, Target, Trace
from mcmc_core.inference.options import check_sampler, check_whole
from mcmc_core.inference.survey import surveyed
from mcmc_core.samplers import run_chains
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.gradient_kernel import GradientKernel
from mcmc_core.samplers.metropolis import Metropolis
from mcmc_core.samplers.proposals import NormalStep
from mcmc_core.samplers.starts import centre_of

DEFAULT_SAMPLER = "adaptive"
DEFAULT_DRAWS = 16_000
MAX_VALUES = 50_000_000  # steps × chains × parameters: 400 MB


def sample(
    target: Target | Callable[[Array], Array],
    *,
    sampler: str = DEFAULT_SAMPLER,
    draws: int = DEFAULT_DRAWS,
    chains: int = 4,
    warmup: int | None = None,
    start: ArrayLike | None = None,
    step_size: ArrayLike | None = None,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Trace:
    """Draw from a `Target`, or from a log density that maps points `(n, dim)` to values `(n,)`.

    `sampler` is random-walk, independence, adaptive, gibbs, slice, mala, hmc, nuts or tempering.
    `draws` counts kept draws over all chains, and is rounded up to fill them equally. `warmup` counts
    the tuning steps of each chain: by default a quarter of its draws, from 1,000 to 10,000.

    `start` is a point in the support, from which the target's mass is sought and the chains are
    scattered; or one row a chain, used as it is. Its length gives a plain function its dimension, which
    is otherwise 1. `progress` is told the share of the run that is done.

    `step_size` fixes the sd of the random-walk sampler's normal proposal, which is then not tuned: one
    number, or one for each parameter.
    """
    check_sampler(sampler)
    check_whole(1, draws=draws, chains=chains)
    each = -(-draws // chains)
    warmup = min(max(each // 4, 1000), 10_000) if warmup is None else warmup
    check_whole(0, warmup=warmup, seed=seed)
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function of one number, the share of the run that is done.")

    starts = None if start is None else _points(start, chains)
    if not isinstance(target, Target) and not callable(target):
        raise InputError(
            "The target must be a Target or a log density function. For a formula, use target_from_formula."
        )
    point = None if starts is None else starts[0].tolist()
    if not isinstance(target, Target):
        target = Target(target, start=point)
    elif point is not None:
        target = replace(target, start=point)
    if (each + warmup) * chains * target.dim > MAX_VALUES:
        raise InputError(f"This run would hold over {MAX_VALUES:,} numbers. Ask for fewer draws or chains.")

    if any(target.whole) and issubclass(SAMPLERS[sampler].kernel, GradientKernel):
        raise InputError(
            f"{sampler} follows a gradient, and whole numbers have none. Choose {DEFAULT_SAMPLER}."
        )

    with np.errstate(all="ignore"):
        _check_functions(target)
        if target.scale is None:
            target = surveyed(target)
    if step_size is None:
        kernel = SAMPLERS[sampler].kernel.on(target)
    else:
        kernel = Metropolis(target, NormalStep(_step_sizes(step_size, sampler, target)))
    run = run_chains(
        kernel,
        draws=each,
        warmup=warmup,
        chains=chains,
        start=start if start is not None and np.ndim(start) == 2 else None,
        seed=seed,
        progress=progress,
    )
    # The chains move continuously over the steps of a density on whole numbers, and each step has its mass.
    trace = Trace(**{field.name: getattr(run, field.name) for field in fields(Trace)})
    return replace(trace, draws=target.rounded(trace.draws), warmup=target.rounded(trace.warmup))


def _step_sizes(step_size: ArrayLike, sampler: str, target: Target) -> Array:
    if sampler != "random-walk":
        raise InputError(f"A step size is for the random-walk sampler. Choose that: {sampler} tunes itself.")
    error = InputError(f"Give one step size above 0, or one for each of {', '.join(target.names)}.")
    try:
        sizes = np.broadcast_to(np.array(step_size, dtype=float), target.dim)
    except (TypeError, ValueError):
        raise error from None
    if not np.all(np.isfinite(sizes) & (sizes > 0)):
        raise error
    return sizes


def _points(start: ArrayLike, chains: int) -> Array:
    error = InputError(
        f"start must be one point, such as [0.0, 1.5], or one row for each of {chains} chains."
    )
    try:
        points = np.array(start, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise error from None
    if not points.size or points.shape[:-1] not in [(), (chains,)]:
        raise error
    return np.atleast_2d(points)


def _check_functions(target: Target) -> None:
    """Try the user's functions on a batch that is not square, so that a wrong axis cannot pass."""
    points = np.tile(centre_of(target), (target.dim + 2, 1))
    rule = "Each row of x is one point: write x[:, 0] for the first parameter, and sum with axis=1."
    for name, function, shape in [
        ("log density", target.log_density, points.shape[:1]),
        ("gradient", target.gradient, points.shape),
    ]:
        if function is None:
            continue
        try:
            values, alone = function(points), function(points[:1])
        except (IndexError, TypeError, ValueError) as error:
            raise InputError(
                f"The {name} failed on an array x of shape (n, {target.dim}): {error}. {rule} "
                "The length of `start` sets the number of parameters."
            ) from error
        if not isinstance(values, np.ndarray) or values.shape != shape or values.dtype.kind != "f":
            given = f"{values.dtype} of shape {values.shape}" if isinstance(values, np.ndarray) else None
            raise InputError(
                f"For x of shape {points.shape}, the {name} must give an array of floats of shape {shape}, "
                f"not {given or type(values).__name__}. {rule}"
            )
        if not np.allclose(values[:1], alone, equal_nan=True):
            raise InputError(f"The {name} of one point changes with the other points in the batch. {rule}")
