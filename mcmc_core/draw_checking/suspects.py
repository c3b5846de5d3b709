"""Whose update is at fault. One wrong update spoils the other parameters' draws too.

A Gibbs update sees the new values of the parameters before it, and the old values of those after it. Given
just those, a right update's draws fit its conditional, whatever the other updates do. The order is not known,
so a parameter is cleared if it fits given any mixture of new and old values.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.draw_checking.conditionals import Conditionals, Misfit, variable_of

_MOST_ORDERED = 3  # other variables, for every mixture of them to be tried


def moves_as_one(draws: Array) -> bool:
    """Whether all parameters are accepted or rejected together, so that none has an update of its own."""
    stays = draws[:, 1:] == draws[:, :-1]
    return draws.shape[2] > 1 and bool(stays.all(axis=2).mean() > max(0.02, 0.9 * stays.any(axis=2).mean()))


def find_suspects(
    conditionals: Conditionals, failures: Sequence[Misfit]
) -> tuple[list[Misfit], Notice | None]:
    """Those of the `failures` that are to blame, the worst first, and the mistake if it is stale values."""
    left, cleared_by = [], {}
    for failure in failures:
        least = failure.errors_off
        for old in _mixtures(conditionals.names, failure.name):
            flags = np.isin(conditionals.names, old)
            misfit = conditionals.misfit(conditionals.names.index(failure.name), flags)
            least = min(least, misfit.errors_off)
            if least < conditionals.limit:
                cleared_by[failure] = old
                break
        else:
            left.append(replace(failure, errors_off=least))
    if left:
        return _standing_out(left), None
    for first, second in combinations(cleared_by, 2):
        if first.name in cleared_by[second] and second.name in cleared_by[first]:
            pair = variable_of(first.name), variable_of(second.name)
            message = (
                f"Stale values: {first.name} and {second.name} are each drawn given the other's previous "
                "value. Whichever is updated second must use the value that was just drawn."
            )
            return [each for each in failures if variable_of(each.name) in pair], Notice(
                "stale_values", message
            )
    return [], None


def _mixtures(names: Sequence[str], name: str) -> Iterator[list[str]]:
    """The parameters that may have been old when `name` was updated. A variable's parts go together."""
    parts: dict[str, list[str]] = {}
    for j, other in enumerate(names):
        if variable_of(other) != variable_of(name) or j > names.index(name):
            parts.setdefault(variable_of(other), []).append(other)
    groups = list(parts.values())
    if len(groups) <= _MOST_ORDERED:
        for count in range(1, len(groups) + 1):
            for chosen in combinations(groups, count):
                yield [other for group in chosen for other in group]
    else:
        i = names.index(name)
        yield from filter(None, (list(names[i + 1 :]), list(names[:i]), [*names[:i], *names[i + 1 :]]))


def _standing_out(misfits: Sequence[Misfit]) -> list[Misfit]:
    """A right Metropolis update lags behind a wrong neighbour, so it fails too, but by less."""
    ordered = sorted(misfits, key=lambda misfit: -misfit.errors_off)
    least = 0.75 * ordered[0].errors_off
    blamed = {variable_of(misfit.name) for misfit in ordered if misfit.errors_off > least}
    return [misfit for misfit in ordered if variable_of(misfit.name) in blamed]
