"""Lesson: uniform, rejection and importance sampling."""

import streamlit as st

from mcmc_core.direct import Weighted, importance_sample, rejection_sample
from mcmc_lab.lessons.kit import Outcome, number
from mcmc_lab.lessons.rejection_importance import LESSON, sections
from mcmc_lab.lessons.rejection_importance.throws import Throws
from mcmc_lab.widgets import display
from mcmc_lab.widgets.lesson_page import LessonPage
from mcmc_lab.widgets.own_target import draw_own_target

page = LessonPage(
    LESSON,
    "What if you know only π̃, the target's height up to a constant, and must draw from an easier "
    "distribution, the "
    "**proposal** q? Raise q by a factor M into an **envelope** and keep the darts that land under π̃, or "
    "keep them all and weigh them.",
)
draw_own_target(page)
page.play()


@page.section("methods", "Three methods on one target")
def methods(outcome: Outcome[Throws]) -> None:
    st.markdown(
        "- **Rejection** keeps a proposal x with chance π̃(x) / M q(x). Those kept are exact draws.\n"
        "- **Importance** keeps every x, with the weight π̃(x) / q(x). It needs no M and discards nothing, "
        "but uneven weights are worth fewer draws than equal ones.\n"
        "- **Uniform** is importance sampling with a flat q, so the weight is just the height π̃(x).\n\n"
        f"Each has {page.settings['steps']:,} proposals here."
    )
    display.table(sections.METHOD_HEADINGS, outcome.derived(sections.method_rows), label="The three methods")


@page.section("cover", "Failure 1: an envelope that does not cover")
def cover(outcome: Outcome[Throws]) -> None:
    st.markdown(
        "No dart lands above the envelope. Where the target pokes through, its top is cut off, and the "
        "accepted draws follow what is left. A longer run only makes the wrong answer more precise."
    )
    display.figures(*outcome.derived(sections.low_envelope_panels))


@page.standalone_section("tails", "Failure 2: a proposal with thin tails")
def tails() -> None:
    st.markdown(
        "Each line is one importance run on a standard normal. The normal q dies away faster than the "
        "target, so the tails are seldom visited and most runs look settled on too small a value. Then one "
        "point arrives with a huge weight. The Student t is as narrow but has heavy tails, and no weight "
        "can be huge. **Choose a proposal with heavier tails than the target's.**"
    )
    display.figures(*sections.tail_panels(page.settings["seed"]))


@page.standalone_section("dimension", "Failure 3: many dimensions")
def dimension() -> None:
    sd = page.settings["spread"]
    st.markdown(
        f"The target is a standard normal in many dimensions, and q is {sd:g} times as wide in each. The "
        f"mismatches multiply: rejection accepts {1 / sd:.0%} of its darts in one dimension, and one in "
        f"{number(sd**50, 2)} in fifty. So MCMC stops proposing afresh, and steps from where it is."
    )
    page.control("spread")
    display.figures(sections.dimension_panel(sd, page.settings["seed"]))
    st.caption(
        f"Lines are exact, and marks are runs of {sections.TRIAL_LENGTH:,} proposals. A dot is "
        "missing where no dart was accepted. A run seldom meets the largest weights, so in many dimensions "
        "its ESS is too hopeful."
    )


page.finish(
    maths=r"""
Write $\tilde\pi = Z\pi$, where the area $Z$ is unknown. The pictures scale $\tilde\pi$ to $Z = 1$, but
neither method uses that.

**Rejection.** Suppose $\tilde\pi(x) \le M q(x)$ everywhere. Draw $x \sim q$ and a uniform $u$, and accept if
$u\,M q(x) < \tilde\pi(x)$. A dart is proposed at $x$ and accepted with density

$$
q(x)\,\frac{\tilde\pi(x)}{M q(x)} = \frac{Z}{M}\,\pi(x).
$$

So the accepted draws follow $\pi$, and a share $Z/M$ of the darts is accepted. If the envelope does not
cover, they follow $\min(\tilde\pi, Mq)$ instead.

**Importance.** Suppose $q > 0$ wherever $\pi > 0$. With weights $w_i = \tilde\pi(x_i)/q(x_i)$,

$$
\frac{\sum_i w_i\,h(x_i)}{\sum_i w_i} \to E_\pi[h],
$$

$$
\text{ESS} = \frac{(\sum_i w_i)^2}{\sum_i w_i^2}.
$$

$Z$ cancels in the ratio, at the price of a bias that fades as the run grows. The weights have a finite
variance only if $\int \pi^2/q$ is finite, and then ESS$/n$ tends to 1 over that integral.

**Dimension.** For a standard normal in $d$ dimensions and a normal $q$ with sd $s \ge 1$, the best
envelope accepts $s^{-d}$ of the darts, and ESS$/n$ tends to $\big(\sqrt{2s^2-1}/s^2\big)^d$.
""",
    source=[rejection_sample, importance_sample, Weighted.mean],
    reading=[
        "Robert and Casella, *Monte Carlo Statistical Methods* (2004), sections 2.3 and 3.3.",
        "MacKay, *Information Theory, Inference, and Learning Algorithms* (2003), chapter 29.",
    ],
)
