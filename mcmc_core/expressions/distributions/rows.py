"""What a row of the table of distributions holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions.supports import WHOLE, Support
from mcmc_core.expressions.graph import Value, value


class RDensity(NamedTuple):
    """A density as R and formulas write it. `signature` leaves out x, as in "dnorm(mean=0, sd=1)".

    Where R's arguments are not the row's, `convert` maps them to the row's, and `ranges` says what each may
    be. `support` is given where R includes an end that the row leaves out.
    """

    signature: str
    convert: Callable[..., Sequence[Value | float]] = lambda *arguments: arguments
    ranges: Sequence[Support] = ()
    support: Support | None = None

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    @property
    def defaults(self) -> dict[str, float | None]:
        """For each argument in order."""
        parts = (part.partition("=") for part in self.signature.partition("(")[2][:-1].split(", "))
        return {name: float(default) if default else None for name, _, default in parts}


class Linked(NamedTuple):
    """How the exports write a distribution whose argument at `position` is the `inverse_link` of something.

    They are given that linear predictor in its place, which cannot overflow.
    """

    position: int
    inverse_link: str
    stan: str
    pymc: str = ""


class Shapes(NamedTuple):
    """The first `number` arguments set the width of the distribution's log or logit.

    `laplace` gives, from all the arguments, the mean and sd of its Laplace approximation on that scale.
    """

    number: int
    laplace: Callable[..., tuple[Value, Value]]


@dataclass(frozen=True, eq=False)
class Family:
    """The arguments are Stan's. `log_density` and `log_tails` build graphs; other functions take arrays."""

    name: str
    log_density: Callable[..., Value]  # (x, *arguments), normalised, for an x in the support
    support: Support
    arguments: Mapping[str, Support]
    _: KW_ONLY
    # (x, *arguments) -> log P(X ≤ x) and log P(X > x), for an x in the support
    log_tails: Callable[..., tuple[Value, Value]] | None = None
    draw: Callable[..., Any] | None  # (rng, *arguments), which have the shape of the result
    mean: Callable[..., Any] | None = None  # (*arguments); a symmetric distribution's centre; may be inf
    r: Sequence[RDensity]
    stan: str | None  # a call, with {} for each argument
    pymc: str | None
    linked: Linked | None = None
    typical: Callable[..., Any] = lambda *_: 1.0  # a central value, where the search for the mode begins
    at_most: int | str | None = None  # a count's largest value, or the argument that holds it
    at_least: int | str | None = None
    repeats: bool = False  # its last argument, so that it has one value for each argument: 1, 2, ...
    ordered_from: int | None = None  # the arguments from this position on must increase
    wrapper: str = ""  # "truncated", "right_censored" or "left_censored", if it is made from a `base`
    base: "Family | None" = None  # whose arguments come first
    has_location_and_scale: bool = False  # as its last two arguments
    exp_of: "Family | None" = None  # the distribution of its log, which has the same arguments
    shapes: Shapes | None = None
    is_half: bool = False  # Stan then writes the whole distribution, which a limit at 0 cuts
    is_gaussian: bool = False  # then a sum of squares holds all that the data say
    heavy_tailed: bool = False  # then an outlier can make a second mode

    @property
    def signature(self) -> str:
        if self.base:
            own = list(self.arguments)[len(self.base.arguments) :]
            return f"{self.wrapper}({self.base.signature}, {', '.join(own)})"
        return f"{self.name}({', '.join(self.arguments)}{', ...' * self.repeats})"

    @property
    def is_discrete(self) -> bool:
        return self.support in WHOLE

    @property
    def is_censored(self) -> bool:
        return self.wrapper.endswith("censored")

    @property
    def vector_from(self) -> int | None:
        """The position from which the exports take its arguments as one vector."""
        count = (self.stan or "").count("{}")
        return count - 1 if self.at_least == 1 else None

    @property
    def is_flat(self) -> bool:
        return self.draw is None

    @property
    def is_binary(self) -> bool:
        return self.at_most == 1

    def logpdf(self, *operands: Any) -> Array:
        """`log_density` of arrays that broadcast: x, and then the arguments."""
        zeros = np.zeros(np.broadcast(*operands).shape)
        return np.reshape(zeros + self.log_density(*map(value, operands)).array, zeros.shape)

    def cdf(self, *operands: Any) -> Array:
        """P(X ≤ x) of arrays that broadcast, for an x in the support."""
        x, *args = np.broadcast_arrays(*operands)
        if self.log_tails:
            below = self.log_tails(*map(value, operands))[0].array
            return np.reshape(np.zeros(x.shape) + np.exp(below), x.shape)
        assert self.is_discrete
        counts = range(int(self._end(self.at_least or 0, args)), int(x.max()) + 1)
        return sum((np.where(k <= x, np.exp(self.logpdf(k, *args)), 0) for k in counts), np.zeros(x.shape))

    def largest(self, args: Sequence[Any]) -> Any:
        """`at_most` for these arguments."""
        return self._end(self.at_most, args)

    def ends(self, args: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        """The arguments and numbers that limit x from below, and from above, besides its support."""
        if self.base:
            lows, highs = self.base.ends(args)
            lower, upper = args[len(self.base.arguments)], args[len(self.arguments) - 1]
            return (lows, highs) if self.is_censored else ([*lows, lower], [*highs, upper])
        if self.support == "between":
            return [args[0]], [args[1]]
        lows, highs = ([self._end(end, args)] if end else [] for end in (self.at_least, self.at_most))
        return lows, highs

    def _end(self, end: int | str | None, args: Sequence[Any]) -> Any:
        return args[list(self.arguments).index(end)] if isinstance(end, str) else end

    def with_arguments(self, count: int) -> "Family":
        """For a row that `repeats`. Its last argument is numbered, as in c1, and the others follow on."""
        arguments, (last, support) = dict(self.arguments), list(self.arguments.items())[-1]
        for further in range(1, count - len(arguments) + 1):
            arguments[f"{last[:-1]}{int(last[-1]) + further}"] = support
        return replace(self, arguments=arguments, at_most=count, repeats=False)


FAMILIES: dict[str, Family] = {}


def family(
    support: Support, arguments: Mapping[str, Support], **properties: Any
) -> Callable[[Callable[..., Value]], Family]:
    """Makes a row, named after the log density below it, and puts it in the table."""

    def add(log_density: Callable[..., Value]) -> Family:
        name = log_density.__name__
        FAMILIES[name] = Family(name, log_density, support, arguments, **properties)
        return FAMILIES[name]

    return add


def model_families() -> dict[str, Family]:
    """Every model can be exported, so a distribution that Stan or PyMC lacks is for formulas alone."""
    return {name: row for name, row in FAMILIES.items() if row.stan and row.pymc}
