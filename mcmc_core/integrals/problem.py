"""What is known exactly about the integral of h(x) p(x), before any draw is made."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mcmc_core.base import Array, InputError, Target
from mcmc_core.expressions.tree import Node, number
from mcmc_core.integrals.space import Density, SignedFormula, Space, in_the
from mcmc_core.numerics.quadrature import NoMassError

_LOG_LARGEST = 650  # of an integral, either way, so that floats hold its terms too
# The ratio of target to proposal must level off before only this share of the mass lies above it.
_ABOVE_THE_ENVELOPE = 1e-7


class Integral:
    """The expectation of `function` `under` a density p or, with none, its integral, for which p is 1.

    `source` is what direct draws come from: p, or the uniform distribution within finite bounds.
    """

    def __init__(
        self,
        function: str,
        under: str | None = None,
        bounds: Sequence[tuple[float, float]] | None = None,
        whole: Collection[str] = (),
    ) -> None:
        self.is_expectation = under is not None
        with in_the("function" if under is None else "density"):
            self.space = space = Space.of(function if under is None else under, bounds, whole)
        self.box = box = Target(np.zeros_like, bounds=bounds).box
        if (bounds is None and under is None) or (bounds is not None and len(box) != len(space.names)):
            advice = ", or a density to take its mean under" * (under is None)
            raise InputError(f"Give one pair of bounds for {' and one for '.join(space.names)}{advice}.")
        self.source: Density | None = None
        if under is not None or np.isfinite(box).all():
            with in_the("density"):
                self.source = space.density(space.read("1" if under is None else under))
        self.p = self.source if self.is_expectation else None
        with in_the("function"):
            self.function = Integrand(self, space.read(function))

    @property
    def volume(self) -> float:
        """What turns the mean of h over direct draws into the integral."""
        return math.exp(self.source.truth.log_area) if self.source and not self.p else 1.0

    def log_p(self, points: Array) -> Array:
        return self.p.log(points) if self.p else np.zeros(len(points))

    def control(self, formula: str) -> "Integrand":
        with in_the("control"):
            return Integrand(self, self.space.read(formula))

    def proposal(self, formula: str) -> "TypedProposal":
        with in_the("proposal"):
            q = self.space.density(self.space.read(formula))
        self.function.check_defined(q if self.source is None else None)
        if (missed := self.function.size.where(lambda x: q.log(x) == -np.inf)) is not None:
            raise InputError(
                f"The proposal misses part of the target: it is zero around {self.function.place(missed)}, "
                "which counts towards the answer. No number of draws would put that right. Widen it."
            )
        return TypedProposal(q, self.function.spread_under(q), _log_envelope(self.p or self.function.size, q))


@dataclass(frozen=True, eq=False)
class TypedProposal:
    """`spread` is that of the weighted terms. `log_envelope` is for normalised densities, if there is one."""

    density: Density
    spread: float
    log_envelope: float | None


class Integrand(SignedFormula):
    """A function h. `size` is the density in proportion to |h| p, and `scale` the integral of |h| p.

    As shares of `scale`, `accuracy` is that of the inverse transform, and `error` is the most that `exact`
    is likely to be out.
    """

    def __init__(self, integral: Integral, tree: Node) -> None:
        self._space, self._source, p = integral.space, integral.source, integral.p
        super().__init__(integral.space, tree)
        self.check_defined(integral.source)
        size = Node("*", (Node("abs", (tree,)), p.tree)) if p else Node("abs", (tree,))
        try:
            self.size = self._space.density(size)
            above, below = self._shares_by_sign(tree)
        except NoMassError:
            raise InputError(
                "It is zero everywhere that was searched, so there is nothing to estimate."
            ) from None
        except InputError as error:
            raise InputError(
                f"Its {'mean' if p else 'integral'} does not exist, or cannot be found, so draws would have "
                f"nothing to settle on. {str(error).replace('The density', 'Its absolute value')}"
            ) from None
        log_scale = self.size.truth.log_area - (p.truth.log_area if p else 0)
        if abs(log_scale) > _LOG_LARGEST:
            power = round(log_scale / math.log(10))
            raise InputError(f"The answer is of the order of 1e{power}, too extreme to hold. Rescale it.")
        self.scale = math.exp(log_scale)
        self.accuracy = 1e-8 if len(self._space.names) == 1 else 1e-5
        self.error = max(self.accuracy, self.size.error + (p.error if p else 0) + 2 * abs(above + below - 1))
        self.exact = self.scale * (above - below) if abs(above - below) > self.error else 0.0

    @property
    def figures(self) -> int:
        """Of `exact`. Some are lost where the parts above and below 0 nearly cancel."""
        lost = round(math.log10(self.scale / abs(self.exact))) if self.exact else 0
        return max(math.floor(-math.log10(self.error)) - lost, 1)

    def check_defined(self, density: Density | None) -> None:
        if density and (point := density.where(self.is_undefined)) is not None:
            raise self.undefined_at(point)

    @cached_property
    def spread(self) -> float:
        """That of direct draws."""
        return self.spread_under(self._source) if self._source else math.inf

    def spread_under(self, q: Density) -> float:
        """The sd of h p / q over draws from q, in units of `scale`. It may be infinite."""
        square = Node("/", (Node("^", (self.size.tree, number(2))), q.tree))
        log_square = self._space.log_area(square) + q.truth.log_area - 2 * self.size.truth.log_area
        if log_square > 2 * _LOG_LARGEST:
            return math.inf
        return math.exp(log_square / 2) * math.sqrt(
            max(1 - (self.exact / self.scale) ** 2 * math.exp(-log_square), 0)
        )

    def _shares_by_sign(self, tree: Node) -> tuple[float, float]:
        """The shares of `scale` where h is above 0 and below it. That they sum to 1 checks the quadrature."""
        is_negative = self.log_and_sign(self.size.nodes[0])[1] < 0
        if is_negative.all() or not is_negative.any():
            return (0.0, 1.0) if is_negative.any() else (1.0, 0.0)

        def share(op: str) -> float:
            part = self._space.density(Node("*", (Node(op, (tree, number(0))), self.size.tree)))
            return math.exp(part.truth.log_area - self.size.truth.log_area)

        return share(">="), share("<")


def _log_envelope(target: Density, q: Density) -> float | None:
    """The least log M with target ≤ M q. None if the ratio keeps rising in a tail or at a pole."""
    points, weights = target.nodes
    log_target = target.log(points)
    ratios = log_target - q.log(points)
    if target.where(lambda x: q.log(x) == -np.inf) is not None:
        return None
    order = np.argsort(-ratios)
    order = order[np.isfinite(ratios[order])]
    level = ratios[order[np.searchsorted(weights[order].cumsum(), _ABOVE_THE_ENVELOPE)]]
    if ratios[order[0]] > level + 0.02:
        return None
    # The target's nodes may pass over a dip in the proposal.
    points, _ = q.nodes
    at_dips = np.where(target.log(points) >= log_target.min(), target.log(points) - q.log(points), -np.inf)
    return float(max(ratios[order[0]], at_dips.max()))
