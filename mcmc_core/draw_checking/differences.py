"""How far draws lie from a reference, in Monte Carlo errors: mean, spread, quantiles and correlation."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist

import numpy as np

from mcmc_core.base import Array, Distribution
from mcmc_core.diagnostics import ess_bulk, ess_mean
from mcmc_core.draw_checking.reference import Reference
from mcmc_core.numerics.whole_numbers import WholeNumbers

# The chance of any false alarm, shared among all the checks of a run, if their errors were normal.
FALSE_ALARMS = 0.003
_LEVELS = (0.05, 0.95, 0.5, 0.25, 0.75)
_EVEN_LEVELS = (np.arange(4000) + 0.5) / 4000
_MOST_CORRELATED = 5


@dataclass(frozen=True)
class Check:
    """One statistic of the draws: its distance from the reference in Monte Carlo errors, and both values."""

    kind: str
    name: str
    errors_off: float
    text: str


def run_checks(draws: Array, reference: Reference) -> list[Check]:
    """`draws` is `(chain, draw, parameter)`, in the reference's order. Constant draws give no check."""
    sizes = [ess_bulk(draws[:, :, i]) for i in range(draws.shape[2])]
    usable = [i for i, size in enumerate(sizes) if not math.isnan(size) and reference.marginals[i].sd != 0]
    checks: list[Check] = []
    for i in usable:
        checks += _marginal_checks(draws[:, :, i], reference, i, sizes[i])
    if reference.covariance is not None and len(sizes) <= _MOST_CORRELATED:
        # A label that is nearly always the same has too few changes for its correlation to be normal.
        for i, j in combinations([i for i, _, _ in reference.continuous if i in usable], 2):
            checks.append(_correlation_check(draws, reference, i, j, min(sizes[i], sizes[j])))
    return checks


def failed(checks: Sequence[Check]) -> list[Check]:
    """Those that chance does not explain, by Bonferroni's rule."""
    limit = -NormalDist().inv_cdf(FALSE_ALARMS / (2 * max(len(checks), 1)))
    return [check for check in checks if check.errors_off > limit]


def _errors_off(gap: float, sd: float, ess: float, reference: Reference) -> float:
    """A small ESS is itself a rough estimate, and tends to be too high, so it is trusted less."""
    return abs(gap) / (sd * math.sqrt(1 / ess + 1 / reference.ess) * (1 + 15 / ess))


def _ess(values: Array, otherwise: float) -> float:
    size = ess_mean(values)
    return otherwise if math.isnan(size) else size


def _marginal_checks(x: Array, reference: Reference, i: int, bulk: float) -> Iterator[Check]:
    """Each error rests on the larger of the draws' sd and the exact one: draws may have missed a tail."""
    name, exact = reference.names[i], reference.marginals[i]
    if exact.mean is not None and exact.sd is not None:
        z = (x - exact.mean) / exact.sd
        distance = _errors_off(z.mean(), max(z.std(), 1), _ess(z, bulk), reference)
        found, wanted = contrast(x.mean(), exact.mean)
        yield Check("mean", name, distance, f"the mean of {name} is {found}, where it should be {wanted}")

        # Clipping the outer 1% gives the squares a finite variance, whatever the tails.
        even = (exact.ppf(_EVEN_LEVELS) - exact.mean) / exact.sd
        clipped = (np.clip(values, *np.quantile(even, [0.005, 0.995])) for values in (z, even))
        squares, exact_squares = ((values - values.mean()) ** 2 for values in clipped)
        gap, sd = squares.mean() - exact_squares.mean(), max(squares.std(), exact_squares.std())
        # Clipping also narrows draws that are merely in the wrong place, so the sd itself must bear it out.
        is_borne_out = (z.var() - 1) / gap > 0.5 if gap else False
        distance = _errors_off(gap, sd, _ess(squares, bulk), reference) * is_borne_out
        found, wanted = contrast(x.std(ddof=1), exact.sd)
        yield Check("sd", name, distance, f"the sd of {name} is {found}, where it should be {wanted}")

    unit = 1.0 if isinstance(exact, WholeNumbers) else rounding_unit(x, exact)
    for cut in dict.fromkeys(exact.ppf(np.array(_LEVELS)).tolist()):
        cut = (math.floor(cut / unit) + 0.5) * unit if unit else cut
        p, below = float(exact.cdf(np.array(cut))), (x <= cut).astype(float)
        sd = max(below.std(), math.sqrt(p * (1 - p)), 1e-2)
        distance = _errors_off(below.mean() - p, sd, bulk, reference)
        if distance > 2:  # its own ESS is slow to find, and can only bring it nearer
            distance = _errors_off(below.mean() - p, sd, min(_ess(below, bulk), bulk), reference)
        side, share, p = ("below", below.mean(), p) if p < 0.6 else ("above", 1 - below.mean(), 1 - p)
        text = f"{share:.1%} of the draws have {name} {side} {cut:.{6 if unit else 4}g}, where {p:.1%} should"
        yield Check("quantile", name, distance, text)


def _correlation_check(draws: Array, reference: Reference, i: int, j: int, bulk: float) -> Check:
    assert reference.covariance is not None
    exact = reference.covariance[i, j] / np.sqrt(reference.covariance[[i, j], [i, j]]).prod()
    a, b = ((x - x.mean()) / x.std() for x in (draws[:, :, i], draws[:, :, j]))
    found = (a * b).mean()
    influence = a * b - found * (a**2 + b**2) / 2  # each draw's effect on the correlation
    sd = max(influence.std(), 1 - exact**2, 1e-4)
    distance = _errors_off(found - exact, sd, min(_ess(influence, bulk), bulk), reference)
    names = f"{reference.names[i]} and {reference.names[j]}"
    shown, wanted = contrast(round(found, 4) + 0.0, round(exact, 4) + 0.0)
    text = f"the correlation of {names} is {shown}, where it should be {wanted}"
    return Check("correlation", names, distance, text)


def rounding_unit(x: Array, exact: Distribution) -> float:
    """0.01 for draws that were saved with two decimals. It is 0 if they are unrounded, or too coarse."""
    quartile_range = float(np.diff(exact.ppf(np.array([0.25, 0.75])))[0])
    if not quartile_range > 0:
        return 0.0
    coarsest = 10.0 ** math.floor(math.log10(quartile_range / 4))
    for unit in coarsest, coarsest / 10, coarsest / 100:
        if np.abs(x / unit - np.round(x / unit)).max() < 1e-6:
            return unit
    return 0.0


def contrast(found: float, exact: float) -> tuple[str, str]:
    """Both numbers, with enough figures to show how they differ."""
    ratio = abs(exact) / abs(found - exact) if found != exact else 1
    figures = min(max(3, 2 + math.ceil(math.log10(max(1, ratio)))), 15)
    texts = (f"{float(f'{value:.{figures}g}'):.15g}" for value in (found, exact))
    return next(texts), next(texts)
