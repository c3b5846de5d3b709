"""Transition matrices built to have a given stationary distribution, known only up to a constant."""

import numpy as np

from mcmc_core.base import Array
from mcmc_core.markov.evolution import flows


def acceptance(weights: Array, proposal: Array) -> Array:
    """α[i, j] = min(1, π̃(j) q(i|j) / π̃(i) q(j|i)), and 1 where the denominator is zero."""
    forward = flows(weights, proposal)
    back = np.minimum(forward.T, forward)
    alpha: Array = np.divide(back, forward, out=np.ones_like(forward), where=forward > 0)
    return alpha


def with_rejections(proposal: Array, alpha: Array) -> Array:
    """The chain that proposes, accepts with chance α, and otherwise stays where it is."""
    rejected = (proposal * (1 - alpha)).sum(axis=1)
    return np.asarray(proposal * alpha + np.diag(rejected))


def metropolis_matrix(weights: Array, proposal: Array) -> Array:
    """The Metropolis-Hastings chain for unnormalised `weights`, where proposal[i, j] = q(j|i)."""
    return with_rejections(proposal, acceptance(weights, proposal))


def gibbs_updates(joint: Array) -> tuple[Array, Array]:
    """The matrices that redraw x given y, and y given x. States are the cells joint[x, y], row by row.

    A systematic sweep is their product, and a random-scan update their mean. Every row and column of
    the table needs some weight.
    """
    x, y = np.indices(joint.shape).reshape(2, -1)
    redraw_x = (y[:, None] == y) * (joint / joint.sum(axis=0)).ravel()
    redraw_y = (x[:, None] == x) * (joint / joint.sum(axis=1, keepdims=True)).ravel()
    return redraw_x, redraw_y
