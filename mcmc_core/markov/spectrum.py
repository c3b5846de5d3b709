"""The eigenvalues of a transition matrix, which a plain solver often gets wrong in the first figure."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mcmc_core.base import Array, Indices
from mcmc_core.markov import graph

Complex = NDArray[np.complex128]

_MOST_DEFLATED = 100  # states: each zero may cost a decomposition


def eigenvalues(matrix: Array, classes: Sequence[Indices]) -> Complex:
    """From the largest in size down, and NaN for any that rounding decides. Each class gives its own."""
    found = np.concatenate([_of_class(matrix[np.ix_(members, members)]) for members in classes])
    found = np.round(found, 12) + 0.0
    order = np.lexsort((-found.imag, -found.real, -np.round(np.abs(found), 10)))
    return found[order].astype(np.complex128)


def _of_class(block: Array) -> Complex:
    if _is_like_a_symmetric_matrix(block):
        return np.linalg.eigvalsh(np.sqrt(block) * np.sqrt(block.T)).astype(complex)
    rest = _without_zeros(block) if len(block) <= _MOST_DEFLATED else block
    noise = 1e-14 * np.abs(rest).max(initial=0) * np.random.default_rng(0).standard_normal(rest.shape)
    found, disturbed = (np.linalg.eigvals(each).astype(complex) for each in (rest, rest + noise))
    shifts = np.abs(found[:, None] - disturbed).min(axis=1, initial=np.inf)
    return np.asarray(
        np.r_[np.where(shifts < 1e-6, found, complex(np.nan, np.nan)), np.zeros(len(block) - len(rest))]
    )


def _is_like_a_symmetric_matrix(block: Array) -> bool:
    """Whether some weights are in detailed balance with it. They are built up along shortest paths."""
    edges = block > 0
    if (edges != edges.T).any():
        return False
    logs = np.log(np.where(edges, block, 1))
    gaps, depth, log_weights = logs - logs.T, graph.distances(edges, np.array([0])), np.zeros(len(block))
    for j in np.argsort(depth)[1:]:
        i = np.flatnonzero(edges[j] & (depth < depth[j]))[0]
        log_weights[j] = log_weights[i] + gaps[i, j]
    return bool(np.abs(log_weights[:, None] + gaps - log_weights)[edges].max(initial=0) < 1e-9)


def _without_zeros(block: Array) -> Array:
    """A smaller matrix with the same eigenvalues but for the zeros, which rounding would scatter."""
    while len(block):
        left, sizes, right = np.linalg.svd(block)
        rank = np.count_nonzero(sizes > 1e-13)
        if rank == len(block):
            break
        block = right[:rank] @ left[:, :rank] * sizes[:rank]
    return block
