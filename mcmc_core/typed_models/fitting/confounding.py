"""Parameters that the data cannot tell apart: moved together, they leave the likelihood's arguments alone.

Those moves are the null space of the arguments' Jacobian, whose rows are spanned by exact gradients of
random sums of the arguments. Hierarchical effects are held fixed in their non-centred form, since their
prior is what identifies them.
"""

import numpy as np

from mcmc_core.base import Array, Flags, Notice
from mcmc_core.expressions.gradient import gradient
from mcmc_core.expressions.graph import Value, total, value
from mcmc_core.typed_models.fitting.approximation import Approximation, near_the_top
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.coordinates import coordinates_where, flat_coordinates, listed
from mcmc_core.typed_models.language import Posterior
from mcmc_core.typed_models.language.structure import effects_by_row, hidden_from_arguments
from mcmc_core.typed_models.language.syntax import shown

_MOST_WORK = 2e9  # numbers computed, beyond which only single parameters are examined
_PRIOR_RULES = 20  # marginal over conditional standard deviation


def confounded(approximation: Approximation, rng: np.random.Generator, clock: Clock) -> tuple[Flags, Flags]:
    """The coordinates in any such move, and those in a move of coordinates with flat priors alone."""
    posterior, model = approximation.posterior, approximation.posterior.model
    flat = flat_coordinates(posterior)
    hidden = hidden_from_arguments(model)
    if not model.observations:
        return np.zeros_like(flat), flat & coordinates_where(posterior, lambda p: p.name not in hidden)
    # An argument of a prior that is neither its location nor its scale has no gradient here.
    shapes = [
        arg
        for p in posterior.parameters
        for arg in (p.args[:-2] if p.family and p.family.has_location_and_scale else p.args)
    ]
    unseen = model.needs_of(*shapes).parameters | hidden
    fixed = coordinates_where(posterior, lambda p: not model.is_hierarchical(p) and p.name not in unseen)
    single = coordinates_where(posterior, lambda p: p.size == 1)
    if fixed.sum() * (posterior.work + 10 * model.rows) > _MOST_WORK:
        fixed &= single
    point = near_the_top(approximation, 0.3 * rng.standard_normal((1, posterior.dim)))
    jacobian = _jacobian_rows(posterior, point, int(fixed.sum()) + 5, rng, clock)
    found = _in_null_space(jacobian, fixed)
    if (found & ~single).any():
        # An intercept beside group effects that have a modest prior is a common and sound model.
        marginal = np.linalg.norm(approximation.factor, axis=1)
        conditional = 1 / np.linalg.norm(np.linalg.pinv(approximation.factor), axis=0)
        if np.median((marginal / conditional)[found]) < _PRIOR_RULES:
            found = _in_null_space(jacobian, fixed & single)
    return found, _in_null_space(jacobian, fixed & flat)


def unidentified(posterior: Posterior, alike: Flags) -> Notice | None:
    """The warning for a proper posterior. `alike` is the first result of `confounded`."""
    model = posterior.model
    if alike.any():
        names = listed(posterior, alike)
        return Notice(
            "unidentified",
            f"The data cannot tell {names} apart: a change in one is undone by a change in the rest, so only "
            "the priors separate them. Remove a term, or define and report the combination that matters."
            if alike.sum() > 1
            else f"The data say nothing about {names}, so its posterior is only its prior. Use it in the "
            "line of an observed column, or remove it.",
        )
    for line, effects in effects_by_row(model):
        others = [arg for other in model.observations if other is not line for arg in other.args]
        has_unknown_spread = model.needs_of(*effects.args[-1:]).parameters
        if has_unknown_spread and effects.name not in model.needs_of(*others).parameters:
            return Notice(
                "unidentified",
                f"The model has both an effect for each row, {shown(effects.name)}, and a residual sd for "
                f"{shown(line.name)}. The data cannot tell them apart. Use a column whose groups have "
                "several rows, or take the residual sd from a column of known standard errors.",
            )
    return None


def _jacobian_rows(
    posterior: Posterior, point: Array, count: int, rng: np.random.Generator, clock: Clock
) -> Array:
    model = posterior.model
    if any(map(model.is_hierarchical, model.parameters)):
        values, posterior = posterior.by_name(point), Posterior(model, "non-centred")
        point = posterior.coordinates_of(values)
    args = [
        posterior.evaluator.value(arg, np.arange(line.size))
        for line in model.observations
        for arg in line.args
        if model.needs[arg].parameters
    ]
    args = [arg.args[0] if arg.op in ("exp", "inv_logit", "Phi") else arg for arg in args]  # links saturate
    weights = [Value("input", width=arg.width) for arg in args]
    sums = (total(weight * arg, np.ones(arg.width)) for weight, arg in zip(weights, args, strict=True))
    slopes = gradient(sum(sums, value(0.0)), list(posterior.coordinates.values()))
    program = posterior.program(slopes, [p.size for p in posterior.parameters], weights)
    rows = []
    for _ in range(0, count, 4):
        clock.tick()
        random = [rng.random((4, weight.width)) - 0.5 for weight in weights]
        rows.append(program([*posterior.inputs(point.repeat(4, axis=0)), *random]))
    return np.vstack(rows)


def _in_null_space(jacobian: Array, among: Flags) -> Flags:
    result, columns = np.zeros_like(among), jacobian[:, among]
    if among.any() and np.isfinite(columns).all():
        sizes = np.abs(columns).max(axis=0)
        _, singular, directions = np.linalg.svd(columns / np.where(sizes > 0, sizes, 1), full_matrices=False)
        result[among] = np.linalg.norm(directions[singular < 1e-11], axis=0) > 1e-4
    return result
