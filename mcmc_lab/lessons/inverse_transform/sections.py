"""What Explore says under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Figures
from mcmc_lab.lessons.inverse_transform.distributions import Inversion
from mcmc_lab.lessons.inverse_transform.figures import plane_panels, slice_panels

INTRODUCTION = (
    "A computer makes only uniform numbers u between 0 and 1. To turn them into draws from any distribution, "
    "read its **CDF** backwards. The story's CDF, the area to the left, is written F here, and the "
    "backwards reading is F⁻¹(u). Choose a distribution, or draw your own."
)


@section("why", "Why it works")
def why(outcome: Outcome[Inversion], settings: Settings) -> Iterator[Block]:
    yield (
        "Cut the range of u into ten equal slices. Each catches a tenth of the draws, and the CDF hands it "
        "a stretch of values that holds a tenth of the distribution. Where F is steep, that stretch is "
        "narrow, so the draws crowd together. The method is exact: there is no approximation to improve."
    )
    yield Figures(slice_panels(outcome.detail))


@section_without_run("limits", "Where it gives out")
def limits(settings: Settings) -> Iterator[Block]:
    yield (
        "With one unknown and no formula for F⁻¹, we can tabulate F and look u up in the table. With two "
        "unknowns, inverting each one's own CDF loses how they depend on each other. You need the CDF of x, "
        "and then a new CDF of y for every x. This banana-shaped distribution has formulas for them. A real "
        "posterior does not, and a table with 100 values for each of ten unknowns has 10²⁰ entries. From the "
        "next lesson on, we ask only for the density's height, at one point at a time."
    )
    yield Figures(plane_panels(settings["seed"]))


SECTIONS = (why, limits)

MATHS = r"""
Let $U$ be uniform on $(0, 1)$, and define

$$
F^{-1}(u) = \inf\{x : F(x) \ge u\}.
$$

This is the ordinary inverse where $F$ rises smoothly, and it also serves for jumps (discrete X) and flat
stretches (gaps). Since $F^{-1}(u) \le x$ exactly when $u \le F(x)$, the draw $X = F^{-1}(U)$ has

$$
\Pr(X \le x) = \Pr\big(U \le F(x)\big) = F(x).
$$

| Distribution | $F(x)$ | $F^{-1}(u)$ |
|---|---|---|
| Exponential | $1 - e^{-x}$ | $-\ln(1-u)$ |
| Cauchy | $\frac12 + \frac1\pi \arctan x$ | $\tan\big(\pi(u - \frac12)\big)$ |
| Triangular, up to its peak $c$ | $x^2/c$ | $\sqrt{cu}$ |

The draws are independent, so the mean of $n$ of them has a Monte Carlo error of $\sigma/\sqrt{n}$, where
$\sigma$ is the distribution's standard deviation.
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), section 2.1.",
    "Devroye, *Non-Uniform Random Variate Generation* (1986), chapter 2.",
]
