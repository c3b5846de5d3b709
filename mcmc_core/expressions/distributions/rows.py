"""What a row of the table of distributions holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from mcmc_core.base import Array
from mcmc_core.expressions.distributions.supports import Support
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
    """The arguments are Stan's. `log_density` builds a graph, and the other functions take arrays."""

    name: str
    log_density: Callable[..., Value]  # (x, *arguments), normalised, for an x in the support
    support: Support
    arguments: Mapping[str, Support]
    _: KW_ONLY
    cdf: Callable[..., Any] | None  # (x, *arguments), for an x in the support
    draw: Callable[..., Any] | None  # (rng, *arguments), which have the shape of the result
    mean: Callable[..., Any] | None = None  # (*arguments); a symmetric distribution's centre; may be inf
    r: Sequence[RDensity]
    stan: str | None  # a call, with {} for each argument
    pymc: str | None
    linked: Linked | None = None
    typical: Callable[..., Any] = lambda *_: 1.0  # a central value, where the search for the mode begins
    at_most: int | str | None = None  # a count's largest value, or the argument that holds it
    has_location_and_scale: bool = False  # as its last two arguments
    exp_of: "Family | None" = None  # the distribution of its log, which has the same arguments
    shapes: Shapes | None = None
    is_gaussian: bool = False  # then a sum of squares holds all that the data say
    heavy_tailed: bool = False  # then an outlier can make a second mode

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"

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

    def largest(self, args: Sequence[Any]) -> Any:
        """`at_most` for these arguments."""
        is_argument = isinstance(self.at_most, str)
        return args[list(self.arguments).index(str(self.at_most))] if is_argument else self.at_most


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
