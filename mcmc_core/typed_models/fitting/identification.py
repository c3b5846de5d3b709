"""What R-hat cannot tell: that a posterior is improper or unidentified, or has a mode that was missed."""

from collections.abc import Iterator, Sequence

import numpy as np

from mcmc_core.base import Array, Flags, Notice
from mcmc_core.inference.modes import find_mode, restricted
from mcmc_core.typed_models.fitting.approximation import Approximation
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.fitting.confounding import confounded
from mcmc_core.typed_models.fitting.coordinates import coordinates_where, listed
from mcmc_core.typed_models.language import Model, Posterior
from mcmc_core.typed_models.language.structure import effects_by_row
from mcmc_core.typed_models.language.syntax import shown

_RUN_AWAY = 200.0  # the log of a positive parameter, at a "mode" where only overflow ended the search
_MOST_TAILS = 50


def posterior_warnings(approximation: Approximation, rng: np.random.Generator, clock: Clock) -> list[Notice]:
    posterior = approximation.posterior
    flat = coordinates_where(posterior, lambda p: p.family and p.family.is_flat)
    alike, among_flat = confounded(approximation, flat, rng, clock)
    if among_flat.any():
        cause = "the data " + ("cannot tell them apart" if among_flat.sum() > 1 else "say nothing about it")
        return [_improper(posterior, among_flat, cause)]
    if (endless := _never_falling(approximation, flat) | _spreading(approximation, clock)).any():
        cause = (
            "the data fit about as well however far out the values go (too few rows or groups, perfect "
            "separation, or a df or phi that may be infinite)"
        )
        return [_improper(posterior, endless, cause)]
    if (collapsed := _collapsed(approximation)).any():
        message = (
            "The posterior is improper: the model fits the data exactly, so the density grows without "
            f"limit as {listed(posterior, collapsed)} shrinks to 0. The figures mean nothing. Check whether "
            "the observed column is constant or a copy of a predictor, or use a prior that avoids 0, such "
            "as a lognormal."
        )
        return [Notice("improper_posterior", message)]
    if alike.any():
        names = listed(posterior, alike)
        message = (
            f"The data cannot tell {names} apart: a change in one is undone by a change in the rest, so only "
            "the priors separate them. Remove a term, or define and report the combination that matters."
            if alike.sum() > 1
            else f"The data say nothing about {names}, so its posterior is only its prior. Use it in the "
            "line of an observed column, or remove it."
        )
        return [Notice("unidentified", message)]
    if notices := list(_second_scatters(posterior.model)):
        return notices[:1]
    if (level := _levelling_off(approximation, flat, clock)).any():
        message = (
            f"Strictly, the posterior is improper: the prior of {listed(posterior, level)} is flat, and far "
            "from the peak the likelihood levels off above 0. The figures describe at best the peak. Use a "
            "proper prior, such as gamma(2, 0.1) for a df or phi."
        )
        return [Notice("improper_tail", message)]
    return []


def missed_modes(modes: Sequence[Approximation], values: dict[str, Array]) -> Iterator[Notice]:
    """`values` are draws by name. A mode counts if it has at least a hundredth of the first one's mass."""
    best = modes[0]
    for other in modes[1:]:
        if other.log_mass < best.log_mass - np.log(100) or other.height < best.height - 10:
            continue
        distances = np.linalg.norm(other.whitened(other.posterior.coordinates_of(values)), axis=1)
        if np.nanmin(distances, initial=np.inf) > np.sqrt(len(other.mode)) + 3:
            there = other.posterior.reported(other.mode)
            drawn = np.hstack(list(values.values()))
            i = int(np.nanargmax(np.abs(there - np.median(drawn, axis=0)) / (drawn.std(axis=0) + 1e-300)))
            yield Notice(
                "several_modes",
                f"The posterior has another mode, near {shown(best.posterior.model.names[i])} = "
                f"{there[i]:.4g}, which fits about as well and which the draws never visit. If the two "
                "differ only by a sign or an order, use a prior that allows just one of them.",
            )
            return


def _second_scatters(model: Model) -> Iterator[Notice]:
    """An effect for every row, of unknown spread, which no other line measures."""
    for line, effects in effects_by_row(model):
        others = [arg for other in model.observations if other is not line for arg in other.args]
        if (
            model.needs_of(*effects.args[-1:]).parameters
            and effects.name not in model.needs_of(*others).parameters
        ):
            yield Notice(
                "unidentified",
                f"{shown(effects.name)} has a parameter for every row, so the data cannot tell its spread "
                f"from the scatter of {shown(line.name)}, and only the priors separate them. Use a column "
                "whose groups have several rows, or take the scatter from a column of known standard errors.",
            )


def _improper(posterior: Posterior, which: Flags, cause: str) -> Notice:
    return Notice(
        "improper_posterior",
        f"The posterior is improper, so the figures mean nothing: the prior of {listed(posterior, which)} is "
        f"flat, and {cause}. Use a proper prior, such as normal(0, 10) or half_normal(10) in the data's "
        "units.",
    )


def _never_falling(approximation: Approximation, flat: Flags) -> Flags:
    """Flat coordinates that can go 30 standard deviations out, the rest following, at almost no loss."""
    factor, result = approximation.factor, np.zeros_like(flat)
    if flat.any():
        moves = 30 * (factor[flat] / np.linalg.norm(factor[flat], axis=1, keepdims=True)) @ factor.T
        # Under separation it is scaling all coefficients up together that never fits worse.
        outwards = 100 * approximation.mode * flat
        points = approximation.mode + np.vstack([moves, -moves, outwards])
        level = approximation.posterior.log_density(points) > approximation.height - 2
        result[flat] = level[:-1].reshape(2, -1).any(axis=0)
        if level[-1] and np.abs(approximation.whitened(points[-1])).max() > 10:
            return flat
    return result


def _spreading(approximation: Approximation, clock: Clock) -> Flags:
    """Scales with a flat prior whose marginal density, by Laplace's method, does not fall as they grow."""
    posterior = approximation.posterior
    scales = _half_flat(posterior)
    if (result := scales & (approximation.mode > _RUN_AWAY)).any():
        return result
    scales &= np.linalg.norm(approximation.factor, axis=1) > 0.2
    for i in np.flatnonzero(scales)[: 4 if posterior.dim <= 200 else 0]:
        near, far = (_log_marginal(approximation, int(i), shift, clock) for shift in (5.0, 8.0))
        result[i] = far > near - 0.5
    return result


def _half_flat(posterior: Posterior) -> Flags:
    return coordinates_where(posterior, lambda p: p.family and p.family.name == "half_flat")


def _levelling_off(approximation: Approximation, flat: Flags, clock: Clock) -> Flags:
    """Flat coordinates along which the density, well below its peak and very far from it, stops falling."""
    posterior, result = approximation.posterior, np.zeros_like(flat)
    is_log = _half_flat(posterior)
    widths = np.linalg.norm(approximation.factor, axis=1)
    beside = approximation.points(np.full(posterior.dim, 0.3))  # the mode itself may lie on a ridge
    for i in np.flatnonzero(flat)[:_MOST_TAILS]:
        clock.tick()
        moves = np.array([40.0, 80.0]) if is_log[i] else widths[i] * np.array([1e6, 1e8, -1e6, -1e8])
        points = beside + np.outer(moves, np.arange(posterior.dim) == i)
        near, far = (posterior.log_density(points) - is_log[i] * moves).reshape(-1, 2).T  # less the Jacobian
        result[i] = np.any((np.abs(far - near) < 0.01) & (near < approximation.height - 2))
    return result


def _log_marginal(approximation: Approximation, i: int, shift: float, clock: Clock) -> float:
    others = np.arange(len(approximation.mode)) != i
    whole = clock.watching(approximation.posterior.for_search)
    function = restricted(whole, approximation.mode + shift * ~others, others)
    point, basis = approximation.mode[others], np.diag(approximation.factor.diagonal()[others])
    if not len(point):
        return float(function(point[None])[0][0])
    found = find_mode(function, point, basis, rounds=8)
    return found.height + float(np.log(found.laplace.factor.diagonal()).sum())


def _collapsed(approximation: Approximation) -> Flags:
    """The parameters of a scale that the search for the mode drove down to the data's rounding error."""
    posterior, model = approximation.posterior, approximation.posterior.model
    names: set[str] = set()
    for line in (line for line in model.observations if line.family.has_location_and_scale):
        data, scale = (
            posterior.evaluator.value(node, np.arange(line.size)) for node in (line.left, line.args[-1])
        )
        size = 1.0 if line.family.name == "lognormal" else np.abs(data.array).max() or 1.0
        at_mode = posterior.program([scale], [scale.width])(posterior.inputs(approximation.mode[None]))
        if at_mode.min() < 1e-12 * size:
            names |= model.needs[line.args[-1]].parameters
    return coordinates_where(posterior, lambda p: p.name in names)
