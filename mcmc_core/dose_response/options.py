"""Checks on the keyword arguments of a fit."""

from numbers import Integral, Real
from typing import Any

import numpy as np

from mcmc_core.base import InputError

DEFAULT_DRAWS = 16_000
MIN_DRAWS = 16
MAX_DRAWS = 4_000_000  # over all groups
_PRIOR_SDS = (1e-6, 1e6)


def given_options(
    flags: dict[str, object], numbers: dict[str, object], choices: dict[str, object]
) -> dict[str, Any]:
    """The options that are not at their defaults: False for `flags`, and None for the others."""
    choices = {name: choice for name, choice in choices.items() if choice is not None}
    for name, flag in (flags | choices).items():
        if not isinstance(flag, bool | np.bool_):
            raise InputError(f"{name} must be True or False.")
    options: dict[str, Any] = {
        name: bool(flag) for name, flag in (choices | flags).items() if flag or name in choices
    }
    for name, number in numbers.items():
        if isinstance(number, Real) and abs(float(number)) <= 1e30:
            options[name] = float(number)
        elif number is not None:
            raise InputError(f"{name} must be a number, or be left out.")
    return options


def check_options(
    logged_base: object, prior_sd: object, draws: object, seed: object, progress: object
) -> None:
    if logged_base is not None and not (isinstance(logged_base, Real) and 1 < float(logged_base) < np.inf):
        raise InputError("The base of the logarithms must be a number above 1, such as 10 or 2.")
    low, high = _PRIOR_SDS
    if prior_sd is not None and not (isinstance(prior_sd, Real) and low <= float(prior_sd) <= high):
        raise InputError(
            f"The prior's sd must be a number from {low:g} to {high:g}. Leave it out for a prior that suits "
            "any units."
        )
    if draws is not None and not (isinstance(draws, Integral) and MIN_DRAWS <= int(draws) <= MAX_DRAWS):
        raise InputError(f"draws must be a whole number from {MIN_DRAWS} to {MAX_DRAWS:,}.")
    if not (isinstance(seed, Integral) and int(seed) >= 0):
        raise InputError("The seed must be a whole number, 0 or more.")
    if progress is not None and not callable(progress):
        raise InputError("progress must be a function that takes the share done.")
