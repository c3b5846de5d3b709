"""What Explore says around the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Change, Figures, Table
from mcmc_lab.lessons.monte_carlo_em import figures
from mcmc_lab.lessons.monte_carlo_em.runs import PROBLEMS, Runs

INTRODUCTION = (
    "How do you find the best-fitting parameter when part of the data is missing? **EM** fills the gap with "
    "its *expectation* and then *maximises*, over and over. **Monte Carlo EM** fills it with m random draws."
)
LOGISTIC_RUN = {"model": "random-intercept", "size": 10, "steps": 30}


def about_the_model(settings: Settings) -> Iterator[Block]:
    yield PROBLEMS[settings["model"]].summary


@section("linkage", "What is missing in genetic linkage?")
def linkage(outcome: Outcome[Runs], settings: Settings) -> Iterator[Block]:
    yield (
        "197 animals fall into four classes, with counts 125, 18, 20 and 34. Genetics gives the classes the "
        "chances 1/2 + θ/4, (1 − θ)/4, (1 − θ)/4 and θ/4. "
        "We want the θ that makes these counts likeliest.\n\n"
        "Imagine the first class split in two, with a hidden count z in its θ/4 part. If we knew z, then θ "
        "would be a plain proportion, (z + 34) / (z + 72). If we knew θ, we would expect "
        "z = 125 θ / (2 + θ). Exact EM takes turns at the two. It needs no simulation here, so we can check "
        "Monte Carlo EM against it."
    )
    if settings["model"] == "linkage":
        yield Table(*figures.iterate_table(outcome.detail), label="Iterates")


@section("noise", "Why m has to grow")
def noise(outcome: Outcome[Runs], settings: Settings) -> Iterator[Block]:
    yield (
        "Exact EM never goes downhill. A simulated E-step adds fresh noise at every iteration, so with a "
        "fixed m the iterates never settle: these runs started at the maximum itself, and left it. Far from "
        "the top each step's gain dwarfs the noise, so start with a small m and let it grow.\n\n"
        "The result is still one point. The scatter is not a posterior, and says nothing about how well the "
        "data pin the parameter down."
    )
    yield Figures([outcome.derived(figures.noise_floor_panel)])


@section_without_run("logistic", "A case that needs it")
def logistic(settings: Settings) -> Iterator[Block]:
    yield (
        "Ten groups each give 15 yes-or-no responses, at rising values of x. The log odds of a yes are "
        "β x + u, where each group has its own unseen **random intercept** u, drawn from a normal "
        "distribution with sd σ. The intercepts are the missing data. Given the responses they follow no "
        "textbook distribution, so the E-step runs a Metropolis-Hastings chain for each.\n\n"
        "With one intercept a group, **quadrature** (integration on a fine grid) can still find the true "
        "maximum, and run exact EM, as a check. With many linked intercepts only the simulation is left."
    )
    yield Figures([figures.responses_panel(), figures.group_curves_panel()])
    yield Change("Run this model in the player", lambda _: LOGISTIC_RUN)


SECTIONS = (linkage, noise, logistic)

MATHS = r"""
Write $y$ for the data, $z$ for what is missing, and $\theta_k$ for the current guess. The **E-step** forms

$$
Q(\theta) = \mathrm{E}\big[\log p(y, z \mid \theta) \,\big|\, y, \theta_k\big],
$$

and the **M-step** takes $\theta_{k+1}$ to be the top of $Q$. Shifted to meet the log likelihood
at $\theta_k$, the hill $Q$ lies nowhere above it. So maximising $Q$ can only raise the likelihood,
though in general the top that EM reaches may be a local one.

Monte Carlo EM draws $z_1, \dots, z_m$ from $p(z \mid y, \theta_k)$, directly or by MCMC, and maximises

$$
\hat Q(\theta) = \frac1m \sum_{j=1}^m \log p(y, z_j \mid \theta).
$$

This hill is off by about $1/\sqrt m$, so a step can go downhill, and the iterates converge only if $m$ grows.

| Model | E-step draws | M-step |
|---|---|---|
| Linkage | $z \sim \text{Binomial}(125,\ \theta/(2+\theta))$ | $\theta = (\bar z + 34)/(\bar z + 72)$ |
| Random intercept | $u_i$, by a random walk | $\sigma^2$ is the mean of $u_i^2$; $\beta$ by Newton's method |
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 5.",
    "Dempster, Laird and Rubin, “Maximum likelihood from incomplete data via the EM algorithm” (1977): "
    "the linkage data.",
    "Booth and Hobert, “Maximizing generalized linear mixed model likelihoods with an automated Monte "
    "Carlo EM algorithm” (1999): the logistic data, which they simulated.",
]
