"""A hierarchy's parameters in blocks, in coordinates on which its likelihood depends most simply.

A group effect is measured as its deviation from its prior's location. The likelihood then does not depend on
the prior's scale, and a location is one more coefficient of the regression.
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

_FEW = 64  # groups, up to which their scale is uncertain enough to change what the other blocks can do


@dataclass(frozen=True, eq=False)
class ParameterBlock:
    """One parameter with its `scale`, if that is unknown; or several single ones, along a `basis`."""

    names: tuple[str, ...]
    size: int
    scale: Value | None = None
    sets_a_scale: bool = False
    is_heavy: bool = False  # whether its tail is far too heavy for a normal to stand for it
    basis: Array | None = None  # its rows are the moves that one unit of each coordinate makes


class Blocks:
    """In order: what sets a scale, effects of few groups, single parameters, and effects of many groups.

    `posterior` has the effects in their non-centred form. An effect whose location is not linear keeps the
    form that the mode's search gave it, and counts as having no scale.
    """

    def __init__(self, mode: Approximation) -> None:
        self.posterior = posterior = mode.posterior.copy()
        scales = _scales_of_effects(posterior)
        for name in scales:
            posterior.information[name] = np.zeros_like(posterior.information[name])
        setting, inputs = set(walk(*scales.values())), posterior.coordinates
        each = [
            ParameterBlock(
                (p.name,),
                p.size,
                scales.get(p.name),
                inputs[p.name] in setting,
                keeps_its_priors_tail(mode, p),
            )
            for p in posterior.model.parameters
        ]
        first = [block for block in each if block.sets_a_scale or block.is_heavy]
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

    def changed(self, coordinates: Callable[[ParameterBlock, Value | None], Value]) -> dict[Value, Value]:
        """The posterior's inputs, for `substituted`, as they follow from each block's `coordinates`.

        That function is called in order, with the block's scale. It gives an effect in units of that scale.
        """
        replaced = _with_settings(self.posterior)
        for block in self.order:
            x = coordinates(block, block.scale and substituted(block.scale, replaced))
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
        replaced = self.changed(lambda b, scale: self.inputs[b] / scale if scale else self.inputs[b])
        priors = sum((posterior.log_priors[b.names[0]] for b in self.order if b.scale), value(0.0))
        slopes = self.slopes(substituted(posterior.log_posterior - priors, replaced))
        return self.function(self.program(slopes, [block.size for block in self.order]))

    def deviations(self, reported: Array) -> tuple[Array, Array]:
        """For parameters as written: the points in these coordinates, and each coordinate's scale, or inf."""
        points = self.posterior.coordinates_of(split_by_name(self.posterior.model, reported))
        scales = self._scales(self.posterior.inputs(points))

        def parts() -> Iterator[Array]:
            for block, place in self.places.items():
                part = points[:, self._columns(block.names)]
                if block.basis is not None:
                    part = np.asarray(np.linalg.solve(block.basis.T, part.T).T, dtype=float)
                yield part * scales[:, place] if block.scale else part

        return np.hstack(list(parts())), scales

    @cached_property
    def _scales(self) -> Program:
        scales = [block.scale or value(np.inf) for block in self.order]
        return self.posterior.program(scales, [block.size for block in self.order])


def keeps_its_priors_tail(mode: Approximation, parameter: Variable) -> bool:
    """As a coefficient with a Cauchy prior does, if its predictor separates the outcomes."""
    posterior, family = mode.posterior, parameter.family
    if not (family and family.heavy_tailed) or parameter.size > 1 or parameter in posterior.standardised:
        return False
    i = posterior.places[parameter.name].start
    far = FAR_OUT * np.linalg.norm(mode.factor[i]) * (np.arange(posterior.dim) == i)
    heights = posterior.log_density(np.array([mode.mode + far, mode.mode - far]))
    return family.support == "real" and bool(heights.max() > mode.height - SLOW_FALL)


def _with_settings(posterior: Posterior) -> dict[Value, Value]:
    replaced = {}
    for name, (information, estimate) in posterior.settings.items():
        is_used = posterior.information[name].any()
        replaced[information] = value(posterior.information[name] if is_used else 0.0)
        replaced[estimate] = value(posterior.estimate[name] if is_used else 0.0)
    return replaced


def _scales_of_effects(posterior: Posterior) -> dict[str, Value]:
    """For each standardised parameter whose location is linear in coordinates and in other such effects."""
    scales: dict[str, Value] = {}
    non_centred = {setting: value(0.0) for both in posterior.settings.values() for setting in both}

    def is_linear(node: Value, args: list[bool]) -> bool:
        if node.op == "*" and any(posterior.coordinates[name] in node.args for name in scales):
            return True  # that effect's deviation
        is_scaling = node.op == "*" and any(arg.known for arg in node.args)
        return all(args) and (not args or is_scaling or node.op in ("+", "-", "take", "matmul", "join"))

    for parameter in posterior.standardised:
        assert parameter.family
        location, scale = transforms.location_and_scale(
            parameter.family, posterior.evaluator.arguments(parameter)
        )
        if fold(substituted(location, non_centred), is_linear):
            scales[parameter.name] = scale
    return scales
