"""Checks of the arguments that `sample` and `fit_model` share."""

from numbers import Integral

from mcmc_core.base import InputError
from mcmc_core.samplers.catalogue import SAMPLERS


def check_sampler(sampler: object) -> None:
    if not isinstance(sampler, str) or sampler not in SAMPLERS:
        raise InputError(f"There is no sampler called {sampler!r}. Choose from: {', '.join(SAMPLERS)}.")


def check_whole(least: int, **options: object) -> None:
    for name, value in options.items():
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
            raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
