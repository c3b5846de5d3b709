"""Lesson: the inverse transform."""

import streamlit as st

from mcmc_core.direct import Cauchy, Discrete, Exponential, Triangular, inverse_transform
from mcmc_core.numerics.mixture import NormalMixture
from mcmc_lab.lessons.inverse_transform import LESSON
from mcmc_lab.lessons.inverse_transform.distributions import Inversion
from mcmc_lab.lessons.inverse_transform.sections import TAIL_HEADINGS, plane_panels, slice_panels, tail_rows
from mcmc_lab.lessons.kit import Outcome
from mcmc_lab.widgets import display
from mcmc_lab.widgets.lesson_page import LessonPage
from mcmc_lab.widgets.own_target import draw_own_target

page = LessonPage(
    LESSON,
    "A computer makes only uniform numbers u between 0 and 1: how do they become draws from a target "
    "distribution π? Take its **CDF** F(x), the chance of a value up to x, and read it "
    "backwards, from u to x.",
)
draw_own_target(page)
page.play()


@page.section("why", "Why it works")
def why(outcome: Outcome[Inversion]) -> None:
    st.markdown(
        "Cut the range of u into ten equal slices. Each catches a tenth of the draws, and the CDF hands it "
        "a stretch of x that holds a tenth of the target. Where F is steep, that stretch is narrow, so the "
        "draws crowd together. The method is exact: there is no approximation to improve."
    )
    display.figures(*slice_panels(outcome.detail))


@page.section("numerical", "When the formula fails: a far tail")
def numerical(outcome: Outcome[Inversion]) -> None:
    st.markdown(
        "Most distributions have no formula for F⁻¹, so we tabulate F and solve F(x) = u. Even a "
        "formula can fail. "
        "For a normal cut to the interval from a to b, the textbook gives x = Φ⁻¹(Φ(a) + u (Φ(b) − Φ(a))), "
        "where Φ is the normal CDF. But beyond 8.3 a computer rounds Φ to exactly 1, and Φ⁻¹(1) is infinite. "
        "A table built from the log density does not mind. Here are both, on this run's values of u."
    )
    display.table(TAIL_HEADINGS, outcome.derived(tail_rows), label="Two ways to draw from a normal's tail")


@page.standalone_section("limits", "Where it gives out")
def limits() -> None:
    st.markdown(
        "With two coordinates, inverting each one's own CDF loses how they depend on each other. You need "
        "the CDF of x with y integrated out, and then a new CDF of y for every x. This banana has them in "
        "closed form. A real posterior does not, and a table with 100 values a parameter has 10²⁰ entries at "
        "ten parameters. From the next lesson on, we ask only for the target's height at one point at a time."
    )
    display.figures(*plane_panels(page.settings["seed"]))


page.finish(
    maths=r"""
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

In the Cauchy row, $\pi$ is the number 3.14…, not the target. The draws are independent, so the mean of $n$ of
them has a Monte Carlo error of $\sigma/\sqrt{n}$, where $\sigma$ is the target's standard deviation.
""",
    source=[inverse_transform, Exponential.ppf, Cauchy.ppf, Triangular.ppf, Discrete.ppf, NormalMixture.ppf],
    reading=[
        "Robert and Casella, *Monte Carlo Statistical Methods* (2004), section 2.1.",
        "Devroye, *Non-Uniform Random Variate Generation* (1986), chapter 2.",
    ],
)
