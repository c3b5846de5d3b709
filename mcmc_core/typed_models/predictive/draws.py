"""The draws of a fit by name, in blocks that are small enough to evaluate on every row."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.base import Array, Trace
from mcmc_core.typed_models.discrete import completed
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.binding import GAPS, Key
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.posterior import split_by_name
from mcmc_core.typed_models.language.simulate import forwards, from_prior

Values = dict[str, Array]  # a variable's name -> (draw, element)

_BLOCK = 200_000  # numbers in one array
_COMPLETED_AT_ONCE = 4_000_000


def spaced(trace: Trace, count: int) -> Array:
    """`(chain, draw, name)`: at most about `count` draws, at even steps along the chains."""
    chains, length, _ = trace.draws.shape
    return trace.draws[:, :: -(-chains * length // count)]


def resampled(trace: Trace, count: int) -> Array:
    """`(1, count, name)`, at even steps. If the trace has fewer, each serves for several simulations."""
    chains, length, _ = trace.draws.shape
    return trace.draws[np.divmod(np.arange(count) * chains * length // count, length)][None]


def parameters_in(model: Model, draws: Array) -> Values:
    """Chain follows chain."""
    return split_by_name(model, np.concatenate(draws))


def blocks(model: Model, draws: Array, rows: int, rng: np.random.Generator) -> Iterator[tuple[int, Values]]:
    """How many draws each block has, and every unknown. Discrete ones are drawn given the others."""
    flat, width = np.concatenate(draws), sum(unknown.size for unknown in model.unknowns)
    wanted = [variable for variable in model.drawn if variable.family]
    for many in _parts(len(flat), _COMPLETED_AT_ONCE // width):
        n = len(flat[many])
        values = completed(model, split_by_name(model, flat[many]), rng, n, wanted)
        for few in _parts(n, _BLOCK // max(rows, width)):
            yield len(range(n)[few]), {unknown.name: values[unknown.name][few] for unknown in model.unknowns}


def _parts(count: int, size: int) -> list[slice]:
    return [slice(start, start + max(size, 1)) for start in range(0, count, max(size, 1))]


def with_new_labels(model: Model, values: Values, n: int, rng: np.random.Generator) -> Values:
    """A label that belongs to one row is part of that row's chance, so a simulated table draws it anew."""
    labels = [v for v in model.unknowns if v.is_discrete and is_of_one_row(v) and not v.is_constrained]
    kept = {name: draws for name, draws in values.items() if model.variables[name] not in labels}
    return kept | forwards(model, n, from_prior(rng), labels, kept)


def is_of_one_row(variable: Variable) -> bool:
    return bool(variable.groups and variable.gaps is None and variable.size == len(variable.groups.codes))


def columns_of(key: Key) -> tuple[str, ...]:
    """The columns that a leaf reads."""
    op, name, index = key
    return () if index == GAPS else index if op == "variable" else (name,)
