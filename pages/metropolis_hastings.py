"""Lesson: Metropolis-Hastings."""

import streamlit as st

from mcmc_core.samplers import IndependentDraw, Metropolis, MultiplicativeStep, NormalStep, UniformStep
from mcmc_lab.lessons.kit import Outcome
from mcmc_lab.lessons.metropolis_hastings import LESSON
from mcmc_lab.lessons.metropolis_hastings.scene import constant_panel
from mcmc_lab.lessons.metropolis_hastings.walk import Walk
from mcmc_lab.widgets import display
from mcmc_lab.widgets.lesson_page import LessonPage
from mcmc_lab.widgets.own_target import draw_own_target

page = LessonPage(
    LESSON,
    "How do you sample a target π when all you know is its height π̃, up to a constant? Propose a move and "
    "accept it with a chance α: at its simplest, always uphill and only sometimes downhill.",
)
draw_own_target(page)
page.play()


@page.section("step-size", "Too small, about right, too large")
def step_size(outcome: Outcome[Walk]) -> None:
    st.markdown(
        "Small steps are nearly always accepted but go nowhere. Large steps are nearly always rejected. "
        "Either way each draw is much like the last: the **autocorrelation**, the likeness of draws a given "
        "number of steps apart, falls slowly. On a bell-shaped target the best steps are accepted about 44% "
        "of the time in one dimension, and 23% in many. The switch splits the player above in three: your "
        "step size, between one far smaller and one far larger."
    )
    page.control("side_by_side")


@page.section("constant", "The constant cancels")
def constant(outcome: Outcome[Walk]) -> None:
    st.markdown(
        "To turn a height π̃ into a density π you would divide by its area, which is the very integral that "
        "is too hard. But α uses only the ratio of two heights. Multiply the target by anything, and compare "
        "the two chains, which use the same random numbers."
    )
    page.control("constant")
    display.figures(outcome.derived(constant_panel), height=260)


page.finish(
    maths=r"""
From $x$, propose $y \sim q(y|x)$ and accept it with probability

$$
\alpha(x,y) = \min\left(1,\ \frac{\tilde\pi(y)}{\tilde\pi(x)} \cdot \frac{q(x|y)}{q(y|x)}\right).
$$

Otherwise record $x$ again. The second factor is the **Hastings term**.

| Proposal | Hastings term |
|---|---|
| Normal or uniform step (symmetric) | $1$ |
| Multiplicative, $y = x e^{sz}$ with $z$ standard normal | $y/x$ |
| Independent: a normal about the target's median, wherever $x$ is | $q(x)/q(y)$ |

**Why it works.** For $y \ne x$, the flow from $x$ to $y$ is

$$
\pi(x)\,q(y|x)\,\alpha(x,y) = \min\big(\pi(x)q(y|x),\ \pi(y)q(x|y)\big),
$$

which reads the same with $x$ and $y$ swapped. That is detailed balance, so a chain that follows $\pi$ keeps
following it. If it can also reach every part of $\pi$, its averages converge from any start, though nothing
says how soon.
""",
    source=[Metropolis.step, NormalStep, UniformStep, MultiplicativeStep, IndependentDraw],
    reading=[
        "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 7.",
        "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 1.",
    ],
)
