"""What Explore says under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, section
from mcmc_lab.lesson_kit.blocks import Block, Controls, Figures
from mcmc_lab.lessons.metropolis_hastings.scene import constant_panel
from mcmc_lab.lessons.metropolis_hastings.walk import Walk

INTRODUCTION = (
    "The story's walk, in the field's symbols. The target is **π**, and its height, on any scale, is "
    "**π̃**. The proposal is **q**, and the acceptance probability is **α**. Drag the start and the step "
    "size on the picture."
)


@section("step-size", "Too small, about right, too large")
def step_size(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield (
        "Small steps are nearly always accepted but go nowhere. Large steps are nearly always rejected. "
        "Either way each draw is much like the last: the **autocorrelation**, the likeness of draws a given "
        "number of steps apart, falls slowly. On a bell-shaped target the best steps are accepted about 44% "
        "of the time in one dimension, and 23% in many. The switch splits the player above in three: your "
        "step size, between one far smaller and one far larger."
    )
    yield Controls(["side_by_side"])


@section("constant", "The constant cancels")
def constant(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield (
        "To turn a height π̃ into a density π you would divide by its area, which is the very integral that "
        "is too hard. But α uses only the ratio of two heights. Multiply the target by anything, and compare "
        "the two chains, which use the same random numbers."
    )
    yield Controls(["constant"])
    yield Figures([outcome.derived(constant_panel)], height=260)


SECTIONS = (step_size, constant)

MATHS = r"""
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
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 7.",
    "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 1.",
]
