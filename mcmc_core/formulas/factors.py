"""The parts of a formula that may be its prior."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.functions import COMPARISONS
from mcmc_core.expressions.program import Program
from mcmc_core.expressions.tree import Node, holds
from mcmc_core.formulas.densities import VARIABLES
from mcmc_core.formulas.logs import log_form
from mcmc_core.formulas.lowering import INPUTS, at_points
from mcmc_core.formulas.parser import parse_with_text

_MOST = 6


@dataclass(frozen=True, eq=False)
class Factor:
    """A factor of a density: its text, its log at points `(n, dim)`, and whether it is plainly a prior."""

    text: str
    log: Callable[[Array], Array]
    is_prior: bool


def possible_priors(formula: str) -> list[Factor]:
    """Named densities of a variable, alone and together. Without any, the first few factors or the last."""
    tree, texts = parse_with_text(formula)
    parts = [part for part in _split(tree, 1, False) if holds(part[0], *VARIABLES)]
    parts = [part for part in parts if not holds(part[0], *COMPARISONS)]
    priors = [part for part in parts if part[0].op == "density" and part[0].args[0].op in VARIABLES]
    if priors:
        groups = [[part] for part in priors[:_MOST]] + [priors] * (len(priors) > 1)
    else:
        sizes = range(1, min(len(parts), _MOST))
        groups = [group for size in sizes for group in (parts[:size], parts[-size:])]
    return [
        Factor(" and ".join(texts[node] for node, _, _ in group), _log_of(group), bool(priors))
        for group in groups
        if len(group) < len(parts)
    ]


def _split(node: Node, power: int, is_log: bool) -> Iterator[tuple[Node, int, bool]]:
    """Factors with their power of 1 or −1. The terms inside exp(...) are the logs of factors."""
    if node.op in (("+", "-") if is_log else ("*", "/")):
        yield from _split(node.args[0], power, is_log)
        yield from _split(node.args[1], -power if node.op in ("-", "/") else power, is_log)
    elif node.op == "exp" and not is_log and node.args[0].op in ("+", "-"):
        yield from _split(node.args[0], power, True)
    else:
        yield node, power, is_log


def _log_of(parts: Sequence[tuple[Node, int, bool]]) -> Callable[[Array], Array]:
    logs = [log_form(node).value if is_log else log_form(node).log for node, _, is_log in parts]
    program, powers = Program(INPUTS, logs), np.array([power for _, power, _ in parts])
    return lambda points: (
        powers @ np.array(np.broadcast_arrays(*at_points(program, points), points[:, 0]))[:-1]
    )
