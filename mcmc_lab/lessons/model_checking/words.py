"""What Explore says around the picture, and its exercises."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.inference.leave_one_out import PARETO_K_LIMIT
from mcmc_lab.lesson_kit import Answer, Outcome, Quantity, Question, Settings, Task, number, section
from mcmc_lab.lesson_kit.blocks import Block, Controls, LinkTo, Table
from mcmc_lab.lessons.model_checking.field import PRICE, STATISTICS, SURPRISING, Fit, fit

MOST_DEGREE = 9
INTRODUCTION = (
    "Fit a model, and let it simulate tables. The story's line has **degree** 1, and its curve degree 2. "
    "Their coefficients are written **β**, and the scatter **σ**. Drag a field, or type your own yields."
)


def above(settings: Settings) -> Iterator[Block]:
    yield Controls(["yields"])


@section("compare", "Compare all the models")
def compare(outcome: Outcome[Fit], settings: Settings) -> Iterator[Block]:
    yield (
        "Higher is better. **Leave-one-out** asks how well each field is predicted from the rest. From the "
        f"draws, it is unreliable where Pareto k is above {PARETO_K_LIMIT}. The **evidence** asks how likely "
        "the whole table was beforehand, so it also depends on how wide the priors are."
    )
    rows = []
    for degree in range(1, MOST_DEGREE + 1):
        each = fit(settings, degree)
        scores, ks = each.loo
        figures = scores.sum(), each.model.exact_loo.sum(), ks.max(), each.model.log_evidence
        rows.append([str(degree), *map(number, figures)])
    header = ["Degree", "Leave-one-out, from the draws", "Exact", "Largest Pareto k", "Exact log evidence"]
    yield Table(header, rows, label="The models compared")
    yield LinkTo("own_model", "Check and compare models of your own table")


MATHS = r"""
The model is $y \sim N(X\beta, \sigma^2)$, where the columns of $X$ are Legendre polynomials in the dose,
scaled to run from $-1$ to $1$. The priors are $\beta \sim N(0, 20^2\sigma^2 I)$ and
$\sigma^2 \sim \text{InverseGamma}(1, 0.1)$. They are conjugate, so every answer here has a closed form too.
Gibbs sampling draws $\beta$ given $\sigma^2$, and then $\sigma^2$ given $\beta$.

**A check.** From each draw $\theta_s$, simulate a table $y_s^{\text{rep}}$. For a statistic $T$,

$$
p = \frac{1}{S} \sum_s \mathbf{1}\left[T(y_s^{\text{rep}}) \ge T(y)\right].
$$

A value near 0 or 1 says that the model cannot reproduce that feature. One that the fit itself matches, such
as the mean, always passes.

**Leave-one-out.** The score is $\sum_i \log p(y_i \mid y_{-i})$. Draws from the full posterior serve for each
term, with the importance weights $w_s = 1 / p(y_i \mid \theta_s)$:

$$
p(y_i \mid y_{-i}) \approx \frac{\sum_s w_s\, p(y_i \mid \theta_s)}{\sum_s w_s}.
$$

The largest weights are smoothed by a Pareto distribution, whose shape is $k$.

**A decision.** Choose the action $a$ with the largest $\frac{1}{S} \sum_s \text{profit}(a, \theta_s)$.
"""

READING = [
    "Gelman and others, *Bayesian Data Analysis* (third edition, 2013), chapters 6, 7 and 9.",
    "Vehtari, Gelman and Gabry, “Practical Bayesian model evaluation using leave-one-out cross-validation "
    "and WAIC” (2017).",
]


def _line_passes(settings: Settings, outcome: Outcome[Fit]) -> str | None:
    if settings["degree"] != 1:
        return "Keep the line: degree 1."
    if not SURPRISING <= (p := outcome.detail.p_value(STATISTICS[settings["statistic"]])) <= 1 - SURPRISING:
        return f"This check still catches it: {p:.1%} of its tables reach the real value."
    return None


EXERCISES = (
    Quantity(
        id="profit",
        kind="predict",
        prompt=f"Three draws say that 100 kg gives 6.5, 7 and 8.1 tonnes. A tonne sells for {PRICE}, and a "
        "kg costs 2. What is the expected profit, to the nearest whole number?",
        hint="Work out the profit for each draw, and then average.",
        solution="The profits are 1,100, 1,200 and 1,420, and their average is 1,240.",
        exact=lambda: float(np.mean(PRICE * np.array([6.5, 7, 8.1]) - 2 * 100)),
        decimals=0,
        why_wrong="Use every draw, and not only the middle one. Then take off the fertiliser's cost.",
    ),
    Task(
        id="blind",
        kind="try",
        prompt="Find a check that the line passes, though it is a poor model of these fields.",
        hint="What does any fitted line get right?",
        solution="The mean yield. The fit matches it by design, so it tests nothing. Check what the model "
        "was not built to match.",
        fault=_line_passes,
        solved_by={"statistic": "mean"},
    ),
    Question(
        id="wiggly",
        kind="explain",
        prompt="Degree 9 passes the checks, as degree 2 does. Why prefer degree 2?",
        answers=(
            Answer("Its chains converge better.", "Both converge. That says nothing of either model."),
            Answer("It passes closer to the fields.", "Degree 9 does, by following their scatter."),
            Answer("It predicts hidden fields better."),
        ),
        hint="Open “Compare all the models”.",
        solution="A check finds a model that is too rigid. Leave-one-out also finds one that is too free.",
    ),
)
