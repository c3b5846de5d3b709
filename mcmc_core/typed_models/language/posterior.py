"""A model compiled to a log density and its gradient on unconstrained coordinates, for all chains at once."""

import copy
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from mcmc_core.base import Array, InputError, Target
from mcmc_core.expressions.gradient import gradient
from mcmc_core.expressions.graph import Value, apply, log, square, total, value
from mcmc_core.expressions.program import Program
from mcmc_core.typed_models.language import transforms
from mcmc_core.typed_models.language.densities import log_density
from mcmc_core.typed_models.language.expressions import evaluator_at
from mcmc_core.typed_models.language.likelihood import log_likelihood
from mcmc_core.typed_models.language.model import Model, Observation, Variable
from mcmc_core.typed_models.language.structure import (
    effects_with_labels,
    saturated_lines,
    units_of_mixed_means,
)

# How hierarchical parameters are sampled. They are always reported as written.
Form = Literal["auto", "centred", "non-centred"]
FORMS = ("auto", "centred", "non-centred")

_LARGEST_SHAPE = 1e12  # beyond it, rounding error in a beta's or a gamma's density makes false modes


def _is_standardised(model: Model, parameter: Variable, form: Form) -> bool:
    """Only an unknown scale makes a funnel, so "auto" leaves a parameter with a known scale as it is."""
    assert parameter.family
    spread = transforms.spread_arguments(parameter.family)
    if form == "centred" or spread is None or parameter.is_constrained or model.is_summed(parameter):
        return False
    return bool(model.needs_of(*parameter.args[spread if form == "auto" else slice(-2, None)]).parameters)


def without_nan(log_densities: Array) -> Array:
    return np.where(log_densities < np.inf, log_densities, -np.inf)


class Posterior:
    """Points are `(n, dim)`. Call its methods under `np.errstate(all="ignore")`, as the samplers do.

    Discrete unknowns are summed out, and every constant is kept.

    In the form "auto", `information` and `estimate` hold the settings of `transforms.standardised` for
    each parameter in `standardised`. They begin at 0, and must not change while draws are kept.
    """

    def __init__(self, model: Model, form: Form = "auto") -> None:
        if form not in FORMS:
            raise InputError(f"form must be one of {', '.join(FORMS)}, not {form!r}.")
        self.model, self.form = model, form
        self.parameters = sorted(
            model.parameters, key=lambda parameter: (parameter.size > 1, parameter.position)
        )
        ends = np.cumsum([parameter.size for parameter in self.parameters]).tolist()
        self.places = {p.name: slice(end - p.size, end) for p, end in zip(self.parameters, ends, strict=True)}
        self.dim: int = ends[-1]
        self.single = sum(parameter.size == 1 for parameter in self.parameters)  # these come first
        self.standardised = [p for p in model.parameters if _is_standardised(model, p, form)]
        tuned = self.standardised if form == "auto" else []
        self.information = {parameter.name: np.zeros((1, parameter.size)) for parameter in tuned}
        self.estimate = {parameter.name: np.zeros((1, parameter.size)) for parameter in tuned}

        self.coordinates = {p.name: Value("input", width=p.size) for p in self.parameters}
        self.settings = {p.name: (Value("input", width=p.size), Value("input", width=p.size)) for p in tuned}
        self.evaluator = evaluator_at(model, {})
        self.units = {
            name: unit
            for name, unit in units_of_mixed_means(model).items()
            if model.variables[name] not in self.standardised
        }
        self._unbounded: dict[str, Value] = {}  # a standardised parameter, or its log or logit
        self.log_priors = {parameter.name: self._add(parameter) for parameter in model.parameters}
        self.log_posterior = sum(self.log_priors.values(), log_likelihood(self.evaluator))
        self._density = self.program([self.log_posterior], [1])
        self._both = self._with_gradient(self.log_posterior)
        widths = [self._log_width(line) for line in saturated_lines(model)]
        widths += [self._log_width_of_effects(effects) for effects in effects_with_labels(model)]
        self._for_search = self._with_gradient(sum(widths, self.log_posterior)) if widths else self._both
        self.calls, self.work = self._both.calls, max(self._both.work, 1)

    def _with_gradient(self, output: Value) -> Program:
        slopes = gradient(output, list(self.coordinates.values()))
        return self.program([output, *slopes], [1, *(p.size for p in self.parameters)])

    def _log_width(self, line: Observation) -> Value:
        """Roughly how the room left for one effect in each row shrinks with the line's scatter."""
        variance, scale = self._variance_of_data(line), self.evaluator.value(line.args[-1], line.rows)
        return total(-0.5 * apply("log1p", variance / square(scale)), np.ones(len(line.rows)))

    def _log_width_of_effects(self, effects: Variable) -> Value:
        """The same for group effects whose prior holds a label, and which therefore stay centred."""
        variances = [4.0]  # of one yes or no, on the logit scale
        for line in self.model.observations:
            if line.family.has_location_and_scale and effects.name in self.model.continuous_in(line.args[-2]):
                variances.append(self._variance_of_data(line))
        variance = variances[-1] * effects.size / self.model.size_of(effects.left)
        scale = self.evaluator.arguments(effects)[-1]
        return total(-0.5 * apply("log1p", variance / square(scale)), np.ones(effects.size))

    def _variance_of_data(self, line: Observation) -> float:
        data = self.evaluator.value(line.left, line.rows)
        return float(np.var((log(data) if line.family.exp_of else data).array))

    def copy(self) -> "Posterior":
        """The same compiled model, with settings of its own."""
        twin = copy.copy(self)
        twin.information, twin.estimate = dict(self.information), dict(self.estimate)
        return twin

    def _add(self, parameter: Variable) -> Value:
        """Put a parameter in the graph. Gives the log density of its coordinates: prior and Jacobian."""
        family, name = parameter.family, parameter.name
        assert family
        u, args = self.coordinates[name], self.evaluator.arguments(parameter)
        if parameter in self.standardised:
            location, scale = transforms.location_and_scale(family, args)
            z, log_jacobian = u, value(0.0)
            if name in self.settings:
                z, log_jacobian = transforms.standardised(u, location, scale, *self.settings[name])
            x = self._unbounded[name] = location + scale * z
            if not family.shapes:
                x = apply("exp", x) if family.exp_of else x
                prior = log_density(family.exp_of or family, z, [*args[:-2], value(0.0), value(1.0)])
            else:
                x, log_slope = transforms.constrain(family, x, args)
                shapes = sum(args[: family.shapes.number], value(0.0))
                log_jacobian += log_slope + log(scale) + apply("require_positive", _LARGEST_SHAPE - shapes)
                prior = log_density(family, x, args, inside=True)
            if not scale.positive:
                prior += apply("require_positive", scale)
        else:
            x, log_jacobian = transforms.constrain(
                family, u, args, self.evaluator.constraints(parameter), self.units.get(name)
            )
            prior = (
                value(0.0) if self.model.is_summed(parameter) else log_density(family, x, args, inside=True)
            )
        self.evaluator.values[name] = x
        return total(prior + log_jacobian, np.ones(parameter.size))

    def program(
        self, outputs: Sequence[Value], widths: Sequence[int], extra: Sequence[Value] = ()
    ) -> Program:
        settings = [setting for both in self.settings.values() for setting in both]
        return Program([*self.coordinates.values(), *settings, *extra], outputs, widths)

    def inputs(self, points: Array) -> list[Array]:
        inputs = [points[:, place] for place in self.places.values()]
        for name in self.settings:
            inputs += self.information[name], self.estimate[name]
        return inputs

    def log_density(self, points: Array) -> Array:
        return without_nan(self._density(self.inputs(points))[:, 0])

    def value_and_gradient(self, points: Array) -> tuple[Array, Array]:
        both = self._both(self.inputs(points))
        return without_nan(both[:, 0]), both[:, 1:]

    def for_search(self, points: Array) -> tuple[Array, Array]:
        """The value and gradient for the optimiser, which are nearly always the posterior's.

        With a parameter for every row, the density has a spike of no mass at a scatter of 0. This has none.
        """
        both = self._for_search(self.inputs(points))
        return without_nan(both[:, 0]), both[:, 1:]

    @cached_property
    def _reported(self) -> Program:
        reported = self.model.reported
        return self.program([self.evaluator.variable(v.name) for v in reported], [v.size for v in reported])

    def reported(self, points: Array) -> Array:
        """`(..., dim)` to `(..., name)`: the parameters as written and what is defined from them."""
        with np.errstate(all="ignore"):
            values = self._reported(self.inputs(points.reshape(-1, self.dim)))
        return values.reshape(*points.shape[:-1], values.shape[1])

    def by_name(self, points: Array) -> dict[str, Array]:
        return split_by_name(self.model, self.reported(points))

    def coordinates_of(self, values: Mapping[str, Array]) -> Array:
        """The inverse of `by_name`."""
        evaluator = evaluator_at(self.model, {p.name: values[p.name] for p in self.parameters})
        parts = []
        for parameter in self.parameters:
            assert parameter.family
            args = evaluator.arguments(parameter)
            x = transforms.unconstrain(
                parameter.family,
                values[parameter.name],
                args,
                evaluator.constraints(parameter),
                self.units.get(parameter.name),
            )
            if parameter not in self.standardised:
                parts.append(x)
                continue
            location, scale = transforms.location_and_scale(parameter.family, args)
            z = (x - location.array) / scale.array
            if parameter.name in self.settings:
                settings = value(self.information[parameter.name]), value(self.estimate[parameter.name])
                at_zero, log_slope = transforms.standardised(value(0.0), location, scale, *settings)
                z = (z - at_zero.array) / np.exp(log_slope.array)
            parts.append(z)
        return np.hstack(parts)

    @cached_property
    def _pulls(self) -> dict[str, Program]:
        programs = {}
        for name in self.settings:
            u, x = self.coordinates[name], self._unbounded[name]
            (of_all,), (of_prior,), (of_x,) = (
                gradient(output, [u])
                for output in (self.log_posterior, self.log_priors[name], total(x, np.ones(u.width)))
            )
            programs[name] = self.program([x, (of_all - of_prior) / of_x], [u.width] * 2)
        return programs

    def pull(self, name: str, points: Array) -> tuple[Array, Array]:
        """A standardised parameter's values x, and the derivative in x of all but its own prior."""
        x, pull = np.hsplit(self._pulls[name](self.inputs(points)), 2)
        return x, pull

    def target(self) -> Target:
        names = [f"u{i + 1}" for i in range(self.dim)]
        return Target(self.log_density, names=names, value_and_gradient=self.value_and_gradient)


def split_by_name(model: Model, reported: Array) -> dict[str, Array]:
    """`(n, name)` to `(n, size)` for each reported variable."""
    ends = np.cumsum([variable.size for variable in model.reported])
    return {v.name: reported[:, end - v.size : end] for v, end in zip(model.reported, ends, strict=True)}
