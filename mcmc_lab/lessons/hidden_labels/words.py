"""What Explore says around the picture, and its exercises."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mcmc_core.teaching.mixture import TwoGroups
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task, section
from mcmc_lab.lesson_kit.blocks import Block, Code, Controls, LinkTo, Note
from mcmc_lab.lessons.hidden_labels.change import SOURCE
from mcmc_lab.lessons.hidden_labels.groups import Grouping

INTRODUCTION = (
    "Make what is hidden an unknown, and let Gibbs sampling take turns. In the maths, a patient's label is "
    "**z**, a group's mean is **μ**, and the spread within a group is **σ**."
)
_TYPED = {
    "mixture": "slow[row] ~ bernoulli(0.5)\nlow ~ normal(10, 5)\nhigh ~ normal(10, 5)\nlow < high\n"
    "days ~ normal(low + slow[row]*(high - low), 2)",
    "change-point": "k ~ discrete_uniform(1851, 1960)\nbefore ~ exponential(1)\nafter ~ exponential(1)\n"
    "disasters ~ poisson(before*(year <= k) + after*(year > k))",
}


def above(settings: Settings) -> Iterator[Block]:
    yield Controls(["days"]) if settings["model"] == "mixture" else Note(SOURCE)


@section("typed", "The same model, on your own table")
def typed(outcome: Outcome[Any], settings: Settings) -> Iterator[Block]:
    yield "You need not write a sampler. Type the hidden unknown as a textbook does, and MCMC Lab fits it."
    yield Code(_TYPED[settings["model"]], "text")
    yield LinkTo("own_model", "Type a model")


MATHS = r"""
**A mixture.** Each $y_i \sim N(\mu_{z_i}, \sigma^2)$, where the label $z_i$ is A or B with equal chances, and
each $\mu_g \sim N(m, s^2)$, with $m = 10$ and $s = 5$. Given the means, the labels are independent:

$$
\Pr(z_i = B \mid \mu, y) = \frac{N(y_i; \mu_B, \sigma^2)}{N(y_i; \mu_A, \sigma^2) + N(y_i; \mu_B, \sigma^2)}.
$$

Given the labels, a group with $n_g$ members whose values add up to $S_g$ has

$$
\mu_g \mid z, y \sim N\left(\frac{m/s^2 + S_g/\sigma^2}{\tau_g}, \frac{1}{\tau_g}\right), \qquad
\tau_g = \frac{1}{s^2} + \frac{n_g}{\sigma^2}.
$$

The exact answer integrates the means out of each of the $2^n$ labellings. Swapping A and B leaves the
posterior as it was, so $\mu_A$ and $\mu_B$ have the same distribution, with a mode for each group.

**A change point.** The first $k$ counts are Poisson with rate $\lambda_1$, and the rest with $\lambda_2$.
Each rate has the prior Exponential(1). If a period has $S_j$ events in $n_j$ years, then

$$
\lambda_j \mid k, y \sim \text{Gamma}(1 + S_j,\ 1 + n_j), \qquad
\Pr(k \mid \lambda, y) \propto \prod_{j} \lambda_j^{S_j} e^{-n_j \lambda_j}.
$$
"""

READING = [
    "Tanner and Wong, “The calculation of posterior distributions by data augmentation” (1987).",
    "Stephens, “Dealing with label switching in mixture models” (2000).",
    "Carlin, Gelfand and Smith, “Hierarchical Bayesian analysis of changepoint problems” (1992).",
]


def _labels_swap(settings: Settings, outcome: Outcome[Any]) -> str | None:
    if not isinstance(outcome.detail, Grouping):
        return "Choose the problem “Two hidden groups”."
    if (swaps := outcome.detail.swaps) < 50:
        return f"The groups traded places {swaps} times."
    return None


EXERCISES = (
    Quantity(
        id="label",
        kind="predict",
        prompt="The means are 7 and 13, and the spread is 2. What is the chance that a patient at 11 days is "
        "given the slower group's label, to two decimals?",
        hint="A bell's height is in proportion to exp(−d²/8) at a distance d from its mean.",
        solution="The heights are exp(−2) = 0.135 and exp(−0.5) = 0.607, so the chance is 0.607 ÷ 0.742 = "
        "0.82.",
        exact=lambda: TwoGroups(np.array([11.0]), 2, 0, 1).chance_of_second(np.array([[7.0, 13]])).item(),
        decimals=2,
        why_wrong="Divide the slower bell's height by the sum of both heights.",
    ),
    Task(
        id="swap",
        kind="try",
        prompt="Make the two groups trade places at least 50 times in one run.",
        hint="To swap, the chain must pass through guesses in which the two means are alike.",
        solution="Widen the spread, or drag the patients together. The more the bells overlap, the easier "
        "it is to cross.",
        fault=_labels_swap,
        solved_by={"spread": 4.0},
    ),
    Question(
        id="stuck",
        kind="explain",
        prompt="With groups far apart, A and B never trade places. Is the estimate of the slower group's "
        "mean then wrong?",
        answers=(
            Answer(
                "Yes: the chain has missed half of the posterior.", "It has, but that half is a mirror image."
            ),
            Answer("Yes, until the run is long enough to swap.", "A swap would change only the names."),
            Answer("No: the half that it misses gives the same answer."),
        ),
        hint="Set the spread to 1, and switch the sorting off and on.",
        solution="The two halves differ only in the names. Any question that needs no names has the same "
        "answer in both.",
    ),
)
