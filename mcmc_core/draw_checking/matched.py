"""Anyone's draws, put in the order of a reference."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError, Target, Trace
from mcmc_core.base.wording import listed
from mcmc_core.draw_checking.columns import match_columns, matching_notes
from mcmc_core.draw_checking.reference import ONLY_CONDITIONALS, Reference
from mcmc_core.draw_checking.rounding import flat_side, is_whole, unrounded


@dataclass(frozen=True, eq=False)
class Joint:
    """Draws of every parameter of the target: as they were given, and as they may have been unrounded."""

    target: Target
    draws: Array
    unrounded: Array


@dataclass(frozen=True, eq=False)
class Matched:
    """`draws` and `defined` are `(chain, draw, name)`, for the names of their references.

    `columns` holds the draws' own name for each. There is no `joint` if a parameter is missing.
    """

    columns: Mapping[str, str]
    draws: Array
    reference: Reference
    defined: Array
    defined_reference: Reference
    joint: Joint | None
    notes: tuple[str, ...]


def match(trace: Trace, reference: Reference) -> Matched:
    target, parameters, rng = reference.target, reference.parameters, np.random.default_rng(0)
    defined = reference.defined or Reference((), (), None)
    columns = match_columns(trace.names, parameters, [*defined.names, *reference.inverses])
    notes = list(matching_notes(trace.names, columns))
    chains = _distinct_chains(trace.draws)
    given = {name: chains[:, :, trace.names.index(column)] for name, column in columns.items()}
    whole = [name for name, flag in zip(parameters, target.whole if target else (), strict=False) if flag]
    values = {name: [x, x if name in whole else unrounded(x, rng)] for name, x in given.items()}
    for name, (parameter, defined_values, grid) in reference.inverses.items():
        if name in given and parameter not in values:
            values[parameter] = [np.interp(x, defined_values, grid) for x in values[name]]
            columns[parameter] = columns[name]

    if (computed := [name for name in defined.names if name in given]) and reference.method == "quadrature":
        notes.append(f"The figures for {listed(computed, 3)} come from a long run of MCMC Lab's own sampler.")

    joint = None
    if absent := [name for name in parameters if name not in values]:
        if not reference.names:
            raise InputError(f"The draws have no column for {listed(absent, 3)}. {ONLY_CONDITIONALS}")
        notes.append(f"Not among the draws: {listed(absent, 3)}. So no full conditional could be checked.")
    elif target:
        saved, before = (np.dstack([values[name][k] for name in parameters]) for k in (0, 1))
        for i, name in enumerate(parameters):
            if name not in whole and is_whole(saved[:, :, i]) and (side := flat_side(saved, i, target)):
                spread = saved[:, :, i] + side * rng.random(chains.shape[:2])
                given[name] = before[:, :, i] = saved[:, :, i] = spread
                notes.append(
                    f"The target's {name} is continuous, so each whole number stands for the stretch from "
                    f"there to the next one {'up' if side > 0 else 'down'}."
                )
        joint = Joint(target, saved, before)

    def among(part: Reference) -> tuple[Array, Reference]:
        names = [name for name in part.names if name in given]
        return np.dstack([chains[:, :, :0], *(given[name] for name in names)]), part.of(names)

    return Matched(columns, *among(reference), *among(defined), joint, tuple(notes))


def _distinct_chains(draws: Array) -> Array:
    """A chain that is given twice would halve the apparent Monte Carlo variance."""
    return draws[list({chain.tobytes(): i for i, chain in enumerate(draws)}.values())]
