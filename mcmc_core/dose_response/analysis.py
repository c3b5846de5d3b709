"""From a table and its options to a `Fit`."""

from collections.abc import Callable, Iterable
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import InputError
from mcmc_core.dose_response.chains import sample_model
from mcmc_core.dose_response.model import Model
from mcmc_core.dose_response.result import Fit
from mcmc_core.dose_response.table import checked_rows, merged, split_by_group
from mcmc_core.models.logistic import Counts

DEFAULT_DRAWS = 16_000
MIN_DRAWS = 16
MAX_DRAWS = 4_000_000  # over all groups
_PRIOR_SDS = (1e-6, 1e6)


def fit(
    dose: ArrayLike,
    n: ArrayLike,
    responses: ArrayLike,
    *,
    group: Iterable[object] | None = None,
    log_dose: bool = False,
    logged_base: float | None = None,
    prior_sd: float | None = None,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Fit:
    """Fit a logistic curve to rows in which `responses` of `n` subjects responded at `dose`.

    `group` names each row's group, for one curve a group. The dose is modelled as given, unless
    `log_dose` asks for its natural log: then rows at dose 0 are controls, and give the model a
    background rate if any of them respond. `logged_base` says that the doses are already logarithms to
    that base. `prior_sd` puts N(0, prior_sd²) on the raw intercept and slope, in place of a default that
    does not depend on the units. `draws` counts kept draws over four chains, and is rounded up to fill
    them. `progress` is told the share done. Bad input raises `InputError`.
    """
    _check_options(log_dose, logged_base, prior_sd, draws, seed, progress)
    rows = checked_rows(dose, n, responses, log_dose=log_dose)
    pooled = merged(rows, log_dose=log_dose)
    tables = {} if group is None else split_by_group(rows, group, log_dose=log_dose)
    if draws * len(tables) > MAX_DRAWS:
        raise InputError(f"With {len(tables)} groups, draws can be at most {MAX_DRAWS // len(tables):,}.")

    def fitted(table: Counts, turn: int, groups: dict[str, Fit]) -> Fit:
        def report(share: float) -> None:
            if progress:
                progress((turn + share) / (len(tables) + 1))

        model = Model(table, bool(log_dose), prior_sd)
        rng = np.random.default_rng(np.random.SeedSequence(int(seed), spawn_key=(turn,)))
        trace = sample_model(model, int(draws), rng, report)
        base = None if logged_base is None else float(logged_base)
        return Fit(
            trace=trace, groups=groups, logged_base=base, draws=int(draws), seed=int(seed), _model=model
        )

    groups = {name: fitted(table, turn, {}) for turn, (name, table) in enumerate(tables.items())}
    return fitted(pooled, len(tables), groups)


def _check_options(
    log_dose: object, logged_base: object, prior_sd: object, draws: object, seed: object, progress: object
) -> None:
    if not isinstance(log_dose, bool | np.bool_):
        raise InputError("log_dose must be True or False.")
    if logged_base is not None:
        if log_dose:
            raise InputError("Choose log dose or already logged, not both: that would take the log twice.")
        if not (isinstance(logged_base, Real) and 1 < float(logged_base) < np.inf):
            raise InputError("The base of the logarithms must be a number above 1, such as 10 or 2.")
    low, high = _PRIOR_SDS
    if prior_sd is not None and not (isinstance(prior_sd, Real) and low <= float(prior_sd) <= high):
        raise InputError(
            f"The prior's sd must be a number from {low:g} to {high:g}. Leave it out for a prior that suits "
            "any units."
        )
    if not (isinstance(draws, Integral) and MIN_DRAWS <= int(draws) <= MAX_DRAWS):
        raise InputError(f"draws must be a whole number from {MIN_DRAWS} to {MAX_DRAWS:,}.")
    if not (isinstance(seed, Integral) and int(seed) >= 0):
        raise InputError("The seed must be a whole number, 0 or more.")
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function that takes the share done.")
