"""A hierarchy's parameters in blocks, in coordinates on which its likelihood depends most simply.

A group effect is measured as its deviation from its prior's location. The likelihood then does not depend on
the prior's scale, and a location is one more coefficient of the regression. A location that is not linear in
the coordinates cannot be one, so it stays in the effect, as its origin.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, Indices
from mcmc_core.expressions.gradient import gradient
from mcmc_core.expressions.graph import Value, matmul, take, value
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.substitution import substituted
from mcmc_core.expressions.tree import fold, walk
from mcmc_core.typed_models.fitting.approximation import Approximation
from mcmc_core.typed_models.fitting.whitened import FAR_OUT, SLOW_FALL
from mcmc_core.typed_models.language import Posterior, transforms
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.posterior import split_by_name

_ZERO = value(0.0)
_FEW = 64  # groups, up to which their scale is uncertain enough to change what the other blocks can do


@dataclass(frozen=True, eq=False)
class ParameterBlock:
    """One parameter with its `scale`, if that is unknown; or several single ones, along a `basis`."""

    names: tuple[str, ...]
    size: int
    origin: Value = _ZERO
    scale: Value | None = None
    is_needed: bool = False  # by another's origin or scale
    is_heavy: bool = False  # whether its tail is far too heavy for a normal to stand for it
    basis: Array | None = None  # its rows are the moves that one unit of each coordinate makes


class Blocks:
    """In order: what sets a scale, effects of few groups, single parameters, and effects of many groups.

    `posterior` has the effects in their non-centred form.
    """

    def __init__(self, mode: Approximation) -> None:
        self.posterior = posterior = mode.posterior.copy()
        posterior.information = {name: np.zeros_like(old) for name, old in posterior.information.items()}
        effects = _origins_and_scales(posterior)
        needed = set(walk(*(part for both in effects.values() for part in both)))
        each = [
            ParameterBlock(
                (p.name,),
                p.size,
                origin,
                scale,
                is_needed=posterior.coordinates[p.name] in needed,
                is_heavy=keeps_its_priors_tail(mode, p),
            )
            for p in posterior.model.parameters
            for origin, scale in [effects.get(p.name, (_ZERO, None))]
        ]
        first = [block for block in each if block.is_needed or block.is_heavy]
        rest = [block for block in each if block not in first and (block.size > 1 or block.scale)]
        if names := tuple(block.names[0] for block in each if block not in first + rest):
            basis = np.asarray(np.linalg.qr(mode.factor[self._columns(names)].T, mode="r"))
            rest.append(ParameterBlock(names, len(names), basis=basis))
        self.order = first + sorted(rest, key=lambda block: (block.size > _FEW, not block.scale, block.size))
        ends = np.cumsum([block.size for block in self.order]).tolist()
        self.places = {b: slice(end - b.size, end) for b, end in zip(self.order, ends, strict=True)}
        self.inputs = {block: Value("input", width=block.size) for block in self.order}

    def _columns(self, names: tuple[str, ...]) -> Indices:
        return np.concatenate([np.arange(self.posterior.dim)[self.posterior.places[name]] for name in names])

    def changed(
        self, coordinates: Callable[[ParameterBlock, Value, Value | None], Value]
    ) -> dict[Value, Value]:
        """The posterior's inputs, for `substituted`, as they follow from each block's `coordinates`.

        That function is called in order, with the block's origin and scale, and gives an effect non-centred.
        """
        replaced = _non_centred(self.posterior)
        for block in self.order:
            scale = block.scale and substituted(block.scale, replaced)
            x = coordinates(block, substituted(block.origin, replaced), scale)
            inputs = [self.posterior.coordinates[name] for name in block.names]
            if block.basis is None:
                replaced[inputs[0]] = x
            else:
                along = matmul(x, block.basis)
                replaced |= {single: take(along, np.array([i])) for i, single in enumerate(inputs)}
        return replaced

    def program(self, outputs: list[Value], widths: list[int]) -> Program:
        return Program(list(self.inputs.values()), outputs, widths)

    def function(self, program: Program, dtype: type = float) -> Callable[[Array], Array]:
        """Of points that hold the blocks' `inputs` side by side."""
        return lambda points: program([points[:, place].astype(dtype) for place in self.places.values()])

    def slopes(self, output: Value) -> list[Value]:
        return gradient(output, list(self.inputs.values()))

    @cached_property
    def likelihood_gradient(self) -> Callable[[Array], Array]:
        """At deviations: the gradient of all but the priors that have a scale."""
        posterior = self.posterior
        replaced = self.changed(lambda b, origin, scale: (self.inputs[b] - origin) / (scale or 1.0))
        priors = sum((posterior.log_priors[b.names[0]] for b in self.order if b.scale), value(0.0))
        slopes = self.slopes(substituted(posterior.log_posterior - priors, replaced))
        return self.function(self.program(slopes, [block.size for block in self.order]))

    def deviations(self, reported: Array) -> tuple[Array, Array, Array]:
        """For parameters as written: the points in these coordinates, their origins, and scales or inf."""
        points = self.posterior.coordinates_of(split_by_name(self.posterior.model, reported))
        origins, scales = np.hsplit(self._priors(self.posterior.inputs(points)), 2)

        def parts() -> Iterator[Array]:
            for block, place in self.places.items():
                part = points[:, self._columns(block.names)]
                if block.basis is not None:
                    part = np.asarray(np.linalg.solve(block.basis.T, part.T).T, dtype=float)
                yield part * scales[:, place] if block.scale else part

        return origins + np.hstack(list(parts())), origins, scales

    @cached_property
    def _priors(self) -> Program:
        outputs = [b.origin for b in self.order] + [b.scale or value(np.inf) for b in self.order]
        return self.posterior.program(outputs, 2 * [block.size for block in self.order])


def keeps_its_priors_tail(mode: Approximation, parameter: Variable) -> bool:
    """As a coefficient with a Cauchy prior does, if its predictor separates the outcomes."""
    posterior, family = mode.posterior, parameter.family
    if not (family and family.heavy_tailed) or parameter.size > 1 or parameter in posterior.standardised:
        return False
    i = posterior.places[parameter.name].start
    far = FAR_OUT * np.linalg.norm(mode.factor[i]) * (np.arange(posterior.dim) == i)
    heights = posterior.log_density(np.array([mode.mode + far, mode.mode - far]))
    return family.support == "real" and bool(heights.max() > mode.height - SLOW_FALL)


def _non_centred(posterior: Posterior) -> dict[Value, Value]:
    return {setting: value(0.0) for both in posterior.settings.values() for setting in both}


def _origins_and_scales(posterior: Posterior) -> dict[str, tuple[Value, Value]]:
    """For each standardised parameter. The origin is its location, or 0 if that is linear."""
    result: dict[str, tuple[Value, Value]] = {}
    non_centred = _non_centred(posterior)

    def is_linear(node: Value, args: list[bool]) -> bool:
        if node.op == "*" and any(posterior.coordinates[name] in node.args for name in result):
            return True  # that effect's deviation
        is_scaling = node.op == "*" and any(arg.known for arg in node.args)
        return all(args) and (not args or is_scaling or node.op in ("+", "-", "take", "matmul", "join"))

    for parameter in posterior.standardised:
        assert parameter.family
        args = posterior.evaluator.arguments(parameter)
        location, scale = transforms.location_and_scale(parameter.family, args)
        is_absorbed = fold(substituted(location, non_centred), is_linear)
        result[parameter.name] = value(0.0) if is_absorbed else location, scale
    return result
