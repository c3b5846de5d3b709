"""A transport map, which takes a round normal nearly onto a hierarchy's posterior, funnels included.

The likelihood is approximated by a normal, with its gradient and Hessian averaged over some draws. Each block
is then standardised given the blocks before it, with those after it integrated out, along the eigenvectors of
what the data say about it. So a contrast between groups can be centred while their mean, which an intercept
undoes, is non-centred. The map's Jacobian is in the target, so a poor map costs time and never accuracy.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, Target
from mcmc_core.expressions.graph import Value, apply, log, matmul, total, value
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.substitution import substituted
from mcmc_core.typed_models.fitting.blocks import Blocks, ParameterBlock
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.language import transforms
from mcmc_core.typed_models.language.posterior import without_nan

_STEP = 1e-4  # of a finite difference, in standard deviations
_HESSIAN_WORK = 1e8  # numbers computed, which sets over how many draws the Hessian is averaged
_LEAST_INFORMATION = 1e-4  # times the precision of the draws
_NEGLIGIBLE = 1e-3  # a correlation
_FURTHEST = 20  # asinh of a heavy tail: it has no mass to speak of beyond, where rounding makes false peaks
_ROUNDING = 0.01  # the error that a gradient may have, where its own size is about 1


@dataclass(frozen=True, eq=False)
class _Conditional:
    """The data say that block @ `axes` ≈ `estimate` + earlier blocks @ `slopes`, with this `information`."""

    information: Array
    estimate: Array
    slopes: dict[ParameterBlock, Array]
    axes: Array | None = None


class Transport:
    """Fitted to `reported`, which holds draws `(n, name)` of the posterior, or a guess at such."""

    def __init__(self, blocks: Blocks, reported: Array, clock: Clock) -> None:
        self.blocks, self.clock = blocks, clock
        conditionals = _conditionals(blocks, *blocks.deviations(reported), clock)
        deviations: dict[ParameterBlock, Value] = {}
        log_jacobians = []

        def coordinates(block: ParameterBlock, origin: Value, scale: Value | None) -> Value:
            given, w = conditionals[block], blocks.inputs[block]
            if block.is_heavy:  # a tail that falls as a power falls exponentially in asinh
                log_jacobians.append(
                    log(apply("cosh", w)) + apply("require_positive", _FURTHEST - apply("abs", w))
                )
                w = apply("sinh", w)
            moves = (matmul(deviations[earlier], slopes) for earlier, slopes in given.slopes.items())
            estimate = sum(moves, value(given.estimate))
            if scale:
                location = origin if given.axes is None else matmul(origin, given.axes)
                x, log_slope = transforms.standardised(w, location, scale, value(given.information), estimate)
                log_jacobians.append(total(log_slope, np.ones(block.size)))
            else:
                x = estimate + w * given.information**-0.5
            x = x if given.axes is None else matmul(x, given.axes.T)
            deviations[block] = origin + scale * x if scale else x
            return x

        posterior, replaced = blocks.posterior, blocks.changed(coordinates)
        output = sum(log_jacobians, substituted(posterior.log_posterior, replaced))
        slopes, sizes = blocks.slopes(output), [block.size for block in blocks.order]
        density = clock.watching(blocks.function(blocks.program([output], [1])))
        both = clock.watching(blocks.function(blocks.program([output, *slopes], [1, *sizes])))

        def value_and_gradient(points: Array) -> tuple[Array, Array]:
            result = both(points)
            return without_nan(result[:, 0]), result[:, 1:]

        self.target = Target(
            lambda points: without_nan(density(points)[:, 0]),
            start=[0.0] * posterior.dim,
            scale=[1.0] * posterior.dim,
            gradient=_quickest(blocks, blocks.program(slopes, sizes)),
            value_and_gradient=value_and_gradient,
        )
        points = [replaced[x] for x in posterior.coordinates.values()]
        self._points = blocks.function(blocks.program(points, [p.size for p in posterior.parameters]))

    def reported(self, draws: Array) -> Array:
        """Draws of the target `(..., dim)`, as the model's reported names."""
        points = self._points(draws.reshape(-1, draws.shape[-1]))
        return self.blocks.posterior.reported(points.reshape(draws.shape))

    @property
    def is_usable(self) -> bool:
        """Not if its centre is beyond a wall, or was fitted to draws that never moved."""
        return bool(np.isfinite(self.target.log_density(np.zeros((1, self.target.dim)))[0]))


def _quickest(blocks: Blocks, gradient: Program) -> Callable[[Array], Array]:
    """In single precision, where that is near enough.

    It only steers HMC between the ends of a trajectory. Any force leaves the leapfrog method reversible, and
    the test at the end takes the density in full precision, so the draws stay exact.
    """
    full, single = blocks.function(gradient), blocks.function(gradient.in_single_precision(), np.float32)
    points = np.cos(np.outer([1, 2], np.arange(blocks.posterior.dim)))
    is_near = np.allclose(single(points), full(points), rtol=0, atol=_ROUNDING)
    return single if is_near and not any(block.is_heavy for block in blocks.order) else full


def _conditionals(
    blocks: Blocks, points: Array, origins: Array, scales: Array, clock: Clock
) -> dict[ParameterBlock, _Conditional]:
    """Gaussian elimination from the last block to the first, with each scale at its median."""
    centre, slope = points.mean(axis=0), _finite_mean(blocks.likelihood_gradient(points))
    location, prior = np.median(origins, axis=0), np.median(scales, axis=0) ** -2.0
    precision, result = _mean_precision(blocks, points, clock), {}
    for own in (own for block, own in blocks.places.items() if block.is_heavy):
        precision[own] = 0  # far out, it would drag the others along
    for block, own in reversed(blocks.places.items()):
        if (block.is_needed or block.is_heavy) and not block.scale:  # its priors say most about it
            low, middle, high = np.quantile(points[:, own], [0.16, 0.5, 0.84], axis=0)
            result[block] = _Conditional(((high - low) / 2) ** -2, middle, {})
            continue
        may_turn = not block.scale or block.scale.width == 1  # which leaves a prior's covariance as it is
        information, axes = _eigen(precision[own, own], may_turn)

        before = slice(own.start)
        draws, coupling, middle, origin, pull = (
            x if axes is None else x @ axes
            for x in (points[:, own], precision[before, own], centre[own], location[own], slope[own])
        )
        information = np.fmax(np.abs(information), _LEAST_INFORMATION / draws.var(axis=0))
        gain = coupling / (information + prior[own])
        is_felt = (gain * coupling).sum(axis=1) * points[:, before].var(axis=0) > _NEGLIGIBLE**2
        slopes = -coupling * is_felt[:, None] / information
        result[block] = _Conditional(
            information,
            middle + pull / information - centre[before] @ slopes,
            {b: slopes[place] for b, place in blocks.places.items() if is_felt[place].any()},
            axes,
        )
        precision[before, before] -= gain @ coupling.T
        slope[before] -= gain @ (pull - prior[own] * (middle - origin))
    return result


def _eigen(matrix: Array, may_turn: bool) -> tuple[Array, Array | None]:
    """Eigenvalues and eigenvectors; or the diagonal and None, if that says as much or must do."""
    diagonal = matrix.diagonal()
    beside = np.abs(matrix).sum(axis=1) - np.abs(diagonal)
    if may_turn and _NEGLIGIBLE * np.abs(diagonal).max() < beside.max() < np.inf:
        values, vectors = np.linalg.eigh(matrix)
        return np.asarray(values, dtype=float), np.asarray(vectors, dtype=float)
    return diagonal, None


def _mean_precision(blocks: Blocks, points: Array, clock: Clock) -> Array:
    """Minus the likelihood's Hessian, by central differences, averaged over as many points as is cheap.

    A row of the table seldom touches two effects of the last and largest block. Then one difference along all
    of them gives its diagonal, and symmetry gives the rest of its rows.
    """
    dim, steps = points.shape[1], _STEP * points.std(axis=0)

    def change(move: Array, among: Array) -> Array:
        clock.tick()
        ahead, behind = np.vsplit(blocks.likelihood_gradient(np.vstack([among + move, among - move])), 2)
        return _finite_mean(behind - ahead) / 2

    last = blocks.places[blocks.order[-1]]
    together = np.where(np.arange(dim) < last.start, 0, steps)
    uneven = together * np.cos(np.arange(dim))
    one, other = (change(move, points[:1])[last] / move[last] for move in (together, uneven))
    count = last.start if np.allclose(one, other, rtol=_NEGLIGIBLE, atol=0) else dim
    affordable = np.clip(_HESSIAN_WORK // (2 * (count + 1) * blocks.posterior.work), 2, 32)
    among = points[:: -(-len(points) // int(affordable))]
    precision = np.diag(change(together, among) / steps)
    for i in range(count):
        precision[i] = precision[:, i] = change(steps[i] * (np.arange(dim) == i), among) / steps[i]
    return precision


def _finite_mean(rows: Array) -> Array:
    is_finite = np.isfinite(rows).all(axis=1)
    return np.asarray(rows[is_finite].sum(axis=0) / max(is_finite.sum(), 1))
