"""`estimate`: each method of plain Monte Carlo, on the same budget of draws."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_core.base.frames import Tabular, frame
from mcmc_core.base.wording import listed
from mcmc_core.direct import variance_reduction as reduction
from mcmc_core.direct.rejection import is_accepted
from mcmc_core.inference.options import check_whole
from mcmc_core.integrals import doubts
from mcmc_core.integrals.problem import Integral, Integrand, TypedProposal
from mcmc_core.integrals.space import Density

DEFAULT_DRAWS = 10_000
MAX_DRAWS = 10_000_000
_MAX_DRAWS_IN_A_PLANE = 200_000
# Draws come in hundreds, which every one of these numbers of cuts along an axis divides, in each dimension.
_CUTS = {1: (2, 5, 10, 20), 2: (2, 5)}
_LEAST_GROUPS = 50  # for the standard error to rest on


@dataclass(frozen=True, eq=False)
class Method:
    """`se` is None where no error bar can be trusted, and `estimate` where the method cannot run.

    `variance_ratio` is the variance of `direct` over this method's: how many direct draws each of its own is
    worth. `points` and `terms` are private: the draws as `(group, member, dim)`, and what was averaged.
    """

    estimate: float | None = None
    se: float | None = None
    variance_ratio: float | None = None
    warnings: tuple[Notice, ...] = ()
    points: Array = field(default_factory=lambda: np.empty((0, 1, 1)), repr=False)
    terms: Array = field(default_factory=lambda: np.empty(0), repr=False)


@dataclass(frozen=True, eq=False)
class Estimates(Tabular):
    """What `estimate` finds. `envelope` is rejection's M, and `acceptance` the share that it accepted."""

    exact: float
    methods: Mapping[str, Method]
    draws: int
    strata: int
    figures: int  # of `exact`, that quadrature vouches for
    envelope: float | None = None
    acceptance: float | None = None

    def to_frame(self) -> Any:
        """A pandas frame, with a row for each method."""
        columns = {
            key: np.array([getattr(method, key) for method in self.methods.values()], dtype=float)
            for key in ("estimate", "se", "variance_ratio")
        }
        return frame({**columns, "exact": self.exact}, {"method": list(self.methods)})

    @property
    def warnings(self) -> list[Notice]:
        """Each warning once, opening with the names of the methods that it concerns."""
        names: dict[Notice, list[str]] = {}
        for name, method in self.methods.items():
            for warning in method.warnings:
                names.setdefault(warning, []).append(name)
        return [Notice(each.code, f"For {listed(its)}: {each.message}") for each, its in names.items()]

    def _remarks(self) -> list[str]:
        return [warning.message for warning in self.warnings]


def estimate(
    function: str,
    *,
    under: str | None = None,
    bounds: Sequence[tuple[float, float]] | None = None,
    proposal: str | None = None,
    control: str | None = None,
    whole: Collection[str] = (),
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
) -> Estimates:
    """Estimate the integral of a formula within `bounds`, or its mean `under` a density, in several ways.

    The methods are direct, antithetic and stratified; control, given a `control` variate; and importance
    and rejection, given a `proposal`. Densities need no constant, and `bounds` cut both off. Each method
    makes `draws` draws, rounded up to a multiple of 100. Raises `InputError` if the answer does not exist,
    or the proposal misses part of it.
    """
    check_whole(1, draws=draws)
    check_whole(0, seed=seed)
    integral = Integral(function, under, bounds, whole)
    return run_methods(
        integral,
        None if proposal is None else integral.proposal(proposal),
        None if control is None else integral.control(control),
        draws=draws,
        seed=seed,
    )


def run_methods(
    integral: Integral, proposal: TypedProposal | None, control: Integrand | None, *, draws: int, seed: int
) -> Estimates:
    dim, n = len(integral.space.names), -(-draws // 100) * 100
    if n > (most := MAX_DRAWS if dim == 1 else _MAX_DRAWS_IN_A_PLANE):
        raise InputError(f"Ask for at most {most:,} draws.")
    if integral.source is None and proposal is None:
        raise InputError(
            "No draws are uniform on an infinite range. Give finite bounds, or a proposal to draw from."
        )
    cuts = max(k for k in _CUTS[dim] if k == 2 or n >= _LEAST_GROUPS * k**dim)
    # Each method has its own stream, so that adding one leaves the others as they were.
    rngs = np.random.default_rng(seed).spawn(4)
    layouts = {
        "direct": reduction.independent(rngs[0], n, dim),
        "antithetic": reduction.antithetic(rngs[1], n, dim),
        "stratified": reduction.stratified(rngs[2], n, dim, cuts),
    }
    envelope = acceptance = None
    with np.errstate(over="ignore", invalid="ignore"):
        methods = {name: averaged(integral, u) for name, u in layouts.items()}
        if control:
            methods["control"] = _controlled(integral, control, methods["direct"])
        if proposal:
            methods["importance"] = importance(integral, proposal, reduction.independent(rngs[3], n, dim))
            x = methods["importance"].points
            methods["rejection"], envelope, acceptance = _rejection(integral, proposal, x, rngs[3].random(n))
    # Where the direct draws show no variance of their own, as for a rare event, quadrature gives it.
    direct_se = methods["direct"].se or integral.function.spread * integral.function.scale / math.sqrt(n)
    for name, method in methods.items():
        if method.se and 0 < direct_se < math.inf:
            methods[name] = replace(method, variance_ratio=(direct_se / method.se) ** 2)
    function = integral.function
    return Estimates(function.exact, methods, n, cuts**dim, function.figures, envelope, acceptance)


def _draws(density: Density, u: Array) -> Array:
    return density.truth.from_uniforms(u.reshape(-1, u.shape[2])).reshape(u.shape)


def averaged(integral: Integral, u: Array) -> Method:
    if integral.source is None:
        return Method(warnings=(doubts.INFINITE_RANGE,))
    x = _draws(integral.source, u)
    values = integral.volume * integral.function(x.reshape(-1, x.shape[2]))
    terms = values.reshape(len(x), -1).mean(axis=1)
    return _judged(integral.function, x, terms, values, integral.function.spread, is_plain=True)


def _controlled(integral: Integral, control: Integrand, direct: Method) -> Method:
    if direct.estimate is None:
        return direct
    scale, c = integral.function.scale, integral.volume * control(direct.points[:, 0])
    terms = scale * reduction.controlled(
        direct.terms / scale, c / control.scale, control.exact / control.scale
    )
    spread = integral.function.spread if control.spread < math.inf else math.inf
    return _judged(integral.function, direct.points, terms, direct.terms, spread)


def importance(integral: Integral, proposal: TypedProposal, u: Array) -> Method:
    x = _draws(proposal.density, u)
    points = x[:, 0]
    terms = reduction.weighted(
        integral.function(points), integral.log_p(points), proposal.density.log(points)
    )
    return _judged(integral.function, x, terms, terms, proposal.spread, if_infinite=doubts.HEAVY_WEIGHTS)


def _rejection(
    integral: Integral, proposal: TypedProposal, x: Array, u: Array
) -> tuple[Method, float | None, float | None]:
    """With M and the share accepted. For an integral, that share of the envelope's area is the estimate."""
    if proposal.log_envelope is None:
        return Method(warnings=(doubts.NO_ENVELOPE,)), None, None
    function, points, m = integral.function, x[:, 0], float(np.exp(proposal.log_envelope))
    log_target = (integral.p or function.size).log(points)
    accepted = is_accepted(u, proposal.log_envelope + proposal.density.log(points), log_target)
    m *= 1 if integral.p else function.scale
    if (count := int(accepted.sum())) < doubts.LEAST_ACCEPTED:
        method = Method(warnings=(doubts.too_few_accepted(count, len(x)),))
    elif integral.p:
        terms = function(points[accepted])
        method = _judged(function, x[accepted], terms, terms, function.spread, is_plain=True)
    else:
        terms = m * np.sign(function(points)) * accepted
        method = _judged(function, x, terms, terms, 0.0)
    return method, m, float(accepted.mean())


def _judged(
    function: Integrand,
    points: Array,
    terms: Array,
    values: Array,
    spread: float,
    *,
    if_infinite: Notice = doubts.INFINITE_VARIANCE,
    is_plain: bool = False,
) -> Method:
    """`values` are the single draws' own, and `spread` is the sd that they should show.

    A plain average of h uses no constant from quadrature, so its numerical error shrinks with its sd.
    """
    scale = function.scale  # as the unit, so that no square overflows
    floor = function.accuracy * (min(float(np.std(values / scale)) + 0.01, 1) if is_plain else 1)
    error, exact = reduction.standard_error(terms / scale), function.exact / scale
    is_near = abs(terms.mean() / scale - exact) <= doubts.FAR_OFF * math.hypot(error, floor) + function.error
    doubt: Notice | None = if_infinite
    if spread < math.inf:
        is_exact = is_near and error < floor  # as mirrored pairs are on a straight line
        doubt = None if is_exact else doubts.of_error(terms / scale, values / scale, spread, is_near=is_near)
    se, warnings = (None, (doubt,)) if doubt else (math.hypot(error, floor) * scale, ())
    return Method(float(terms.mean()), se, None, warnings, points, terms)
