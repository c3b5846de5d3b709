"""What Explore says under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Controls, Figures, LinkTo
from mcmc_lab.lessons.why_sample import figures
from mcmc_lab.lessons.why_sample.trial import Trial

INTRODUCTION = (
    "A small trial cannot pin down a treatment's chance of recovery **p**, but it gives a curve of plausible "
    "values, the **posterior**. Draw from that curve, and answer by counting. Change the prior, add "
    "patients, or drag the threshold."
)


@section("belief", "Prior, likelihood, posterior: what are the curves?")
def belief(outcome: Outcome[Trial], settings: Settings) -> Iterator[Block]:
    yield (
        "The prior and the posterior are high where p is plausible, and the area under a stretch of either "
        "is the chance that p lies there.\n\n"
        "- The **prior** is what you believed before the trial.\n"
        "- The **likelihood** says how well each value of p explains what happened to the patients. Only "
        "its shape matters, so it is drawn at a matching size.\n"
        "- The **posterior** is what you believe afterwards: prior times likelihood, rescaled to an area "
        "of 1. That is Bayes' rule. With a flat prior it has the very shape of the likelihood.\n\n"
        "People with different priors disagree after a small trial. A large one brings them together."
    )
    yield Figures(outcome.derived(figures.priors_panels))


@section("average", "An integral becomes an average")
def average(outcome: Outcome[Trial], settings: Settings) -> Iterator[Block]:
    yield (
        "An area under a curve is an **integral**, and most integrals cannot be done by hand. But draws land "
        "in each stretch in proportion to its area, so counting them does the integral for you. Averaging "
        "them gives the posterior's mean in the same way. This is the **Monte Carlo** method.\n\n"
        "The price is a random error. With n draws it is about sd / √n, where the **sd**, or standard "
        "deviation, is how far one draw typically lies from the mean. Here is the whole experiment, "
        f"repeated {figures.REPEATS} times."
    )
    yield Figures([outcome.derived(figures.error_panel)], height=360)


@section("prediction", "Predicting the next patients")
def prediction(outcome: Outcome[Trial], settings: Settings) -> Iterator[Block]:
    yield (
        "Two things are uncertain: what p is, and how lucky the next patients will be. Draws handle both. "
        "Take a draw of p, simulate ten patients with it, and repeat. Using one best guess for p leaves out "
        "the first doubt, and makes extreme results look rarer than they are."
    )
    yield Figures([outcome.derived(figures.prediction_panel)])


@section("grid", "Why not just use a grid?")
def grid(outcome: Outcome[Trial], settings: Settings) -> Iterator[Block]:
    yield (
        "With one unknown you could compute the curve at 20 evenly spaced points and add up. Two unknowns "
        "need 20 × 20 points, three need 20 × 20 × 20, and real models have dozens. The error of an "
        "average, sd / √n, does not care how many unknowns there are."
    )
    yield Controls(["unknowns", "grid_points"])
    size = settings["grid_points"], settings["unknowns"]
    yield f"**{figures.grid_cost_in_words(*size)}**"
    yield Figures([figures.grid_cost_panel(*size), outcome.derived(figures.equal_budget_panel)])
    yield (
        "In the second picture each unknown is the p of another treatment with the same data, and we ask "
        "about just one of them. The grid is far better for one or two unknowns. Then it runs out of points."
    )


@section_without_run("next", "So where do draws come from?")
def where_from(settings: Settings) -> Iterator[Block]:
    yield (
        "This posterior is a textbook curve, which is why we know the exact answers and can draw from it at "
        "once. For almost any real model you can only compute the curve's height, one point at a time.\n\n"
        "The next lessons make draws while knowing less and less about the curve. They end with a walk that "
        "lingers where the curve is high, so that its footsteps pile up just as these dots do."
    )
    yield LinkTo("inverse_transform", "Next: make draws from the computer's random numbers")
    yield LinkTo("metropolis_hastings", "Or peek ahead at the walk")


SECTIONS = (belief, average, prediction, grid, where_from)

MATHS = r"""
Say $s$ patients recover and $f$ do not. The prior is a Beta$(a, b)$ distribution, and Bayes' rule gives

$$
\tilde\pi(p) = \underbrace{p^{a-1}(1-p)^{b-1}}_{\text{prior}}
\ \underbrace{p^{s}(1-p)^{f}}_{\text{likelihood}}.
$$

Dividing $\tilde\pi$ by its area gives the posterior $\pi$, here Beta$(a+s,\ b+f)$. A prior whose posterior
stays in the same family is called **conjugate**. The four priors on offer are Beta(4, 4), Beta(1, 1),
Beta(4, 16) and Beta(16, 4).

For any quantity $h$, and independent draws $p_1, \dots, p_n$ from $\pi$,

$$
\int h(p)\,\pi(p)\,dp \approx \frac1n \sum_{i=1}^n h(p_i),
$$

with a Monte Carlo error of $\mathrm{sd}(h)/\sqrt n$. About 95% of long runs land within two such errors,
which is the band in picture 3.

| To get | Take $h(p)$ to be |
|---|---|
| The mean of $p$ | $p$ |
| The chance that $p > t$ | 1 if $p > t$, and otherwise 0 |
| The chance that $k$ of the next 10 recover | $\binom{10}{k} p^k (1-p)^{10-k}$ |
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapters 1 and 3.",
    "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 1.",
]
