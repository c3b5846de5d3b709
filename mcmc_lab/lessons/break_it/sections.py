"""What Explore says above and under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings
from mcmc_lab.lesson_kit.blocks import Block, Code, Controls, Slot
from mcmc_lab.lessons.break_it.cases import CASES
from mcmc_lab.lessons.break_it.predictions import guesses
from mcmc_lab.lessons.break_it.trial import Trial

INTRODUCTION = (
    "Predict what one of the story's three mistakes will do, then switch it on. In the code, **π̃** is a "
    "value's height or weight, **q** the proposal and **α** the acceptance probability. For sums that you "
    "can do by hand, choose a proposal on three states: A, B and C."
)


def above(settings: Settings) -> Iterator[Block]:
    case = CASES[settings["mistake"]]
    yield Slot("predict", "Marking a prediction", [case.question, guesses(settings), settings[case.switch]])
    yield Controls([case.switch])


def below(outcome: Outcome[Trial], settings: Settings) -> Iterator[Block]:
    trial = outcome.detail
    if trial.is_harmed:
        yield trial.case.why
    if trial.is_broken:
        yield "This is the code that ran. − marks the mistake, and + the right sampler's line."
        yield Code(trial.case.diff(), "diff")


MATHS = r"""
Each broken sampler is still a Markov chain, so it has a stationary distribution of its own.

**No Hastings term.** With a proposal $q_j$ that ignores the current state, the broken chain has
$P_{ij} = q_j \min(1, \pi_j/\pi_i)$. Then $\pi_i q_i P_{ij} = q_i q_j \min(\pi_i, \pi_j)$ is symmetric, so the
limit is in proportion to $\pi_i q_i$.

**Rejections dropped.** Let $a_i$ be the chance that a proposal from $i$ is accepted. The right chain stays
$1/a_i$ steps on average, and the broken one counts that stay once. Its limit is in proportion to $\pi_i a_i$.

**Stale values.** For standard normals with correlation $\rho$, and fresh standard normal $z$ and $z'$,

$$
x_{t+1} = \rho\,y_t + \sqrt{1-\rho^2}\,z,
$$

$$
y_{t+1} = \rho\,x_t + \sqrt{1-\rho^2}\,z'.
$$

Both variances stay at 1, but each sweep multiplies the covariance by $\rho^2$, so it tends to 0.

**How to catch all three.** Start many chains at exact draws from a target that you know, take a few steps,
and check that they still follow it, second moments included. Use a proposal that is not symmetric.
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapters 7 and 9.",
    "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 1.",
]
