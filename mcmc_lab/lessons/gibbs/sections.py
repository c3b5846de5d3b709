"""What Explore says around the picture."""

from collections.abc import Iterator
from contextlib import suppress

from mcmc_core.base import InputError
from mcmc_lab.lesson_kit import Outcome, Settings, section
from mcmc_lab.lesson_kit.blocks import Block, Change, Figures, LinkTo, Message, Note, Table
from mcmc_lab.lesson_kit.own_target import FORMULA, is_typed
from mcmc_lab.lessons.gibbs import figures
from mcmc_lab.lessons.gibbs.sweeps import Sweeps, with_second_variable

INTRODUCTION = (
    "Hold all unknowns but one, and redraw that one. The story's hill is the target, **π**. A cut through "
    "it, the **full conditional**, is written π(drug | care): the drug, *given* the care. A **sweep** "
    "redraws each unknown once."
)


def offer_a_second_variable(settings: Settings) -> Iterator[Block]:
    """The learner's formula follows them between lessons, so it changes only if they ask."""
    with suppress(InputError):  # the run reports a faulty formula
        if is_typed(settings) and (changes := with_second_variable(settings)):
            yield Message(
                "Gibbs takes turns between two variables, and your formula has one. So this run adds "
                f"a second: {changes[FORMULA.key]}. Your formula is unchanged."
            )
            yield Change("Edit it with both variables", with_second_variable)


@section("scan", "Systematic against random scan")
def scan(outcome: Outcome[Sweeps], settings: Settings) -> Iterator[Block]:
    yield (
        "A **systematic scan** updates the coordinates in a fixed order. A **random scan** picks one at "
        "random each time. Both keep π, but only the random scan is reversible in general. To be fair, "
        "compare them at equal numbers of updates. On the correlated normal the systematic scan wins, since "
        "redrawing x twice in a row wastes the first draw. That does not hold for every target. With the "
        "correlated normal chosen, move the slider for ρ: a high correlation costs far more than the scan."
    )
    yield Figures([outcome.derived(figures.scan_panel), outcome.derived(figures.efficiency_panel)])


@section("blocking", "Blocking")
def blocking(outcome: Outcome[Sweeps], settings: Settings) -> Iterator[Block]:
    yield (
        "Coordinates that hold each other back can be drawn together, as a **block**, from their joint "
        "conditional. With only x and y, the block is the whole target. So here are three normal "
        f"coordinates: x and y have correlation {figures.RIDGE[0, 1]:g}, and z has {figures.RIDGE[0, 2]:g} "
        "with each. Block the pair that is tightly tied."
    )
    yield Figures([outcome.derived(figures.blocking_panel)])
    yield ("Where no block can be drawn exactly, use a sampler that can move along the ridge.")
    yield LinkTo("compare", "Race Gibbs against other samplers", {})


@section("alpha", "Why α = 1")
def alpha(outcome: Outcome[Sweeps], settings: Settings) -> Iterator[Block]:
    yield (
        "A Gibbs update is a Metropolis-Hastings step whose proposal q is the conditional itself. Along "
        "its line, q has exactly the shape of π̃. Whatever a move gains in height, it loses in the Hastings "
        "term. Here are both factors of α, worked out separately for the first updates on this target."
    )
    yield Table(*outcome.derived(figures.alpha_table), label="The two factors of α")
    if outcome.detail.target.conditional is None:
        yield (
            "This target's conditionals are numerical fits, so the product is only close to 1. The sampler "
            "therefore makes the test after all, which keeps it exact."
        )


@section("pumps", "A real case: ten pumps")
def pumps(outcome: Outcome[Sweeps], settings: Settings) -> Iterator[Block]:
    yield (
        r"Ten pumps in a power plant ran for times $t_i$ and failed $y_i$ times. Each has its own failure "
        r"rate $\lambda_i$, and the rates come from one Gamma distribution with an unknown $\beta$. We write "
        "Gamma(shape, rate), whose mean is shape / rate."
        "\n\n"
        r"- $y_i \sim \text{Poisson}(\lambda_i t_i)$" + "\n"
        r"- $\lambda_i \sim \text{Gamma}(1.8,\ \beta)$" + "\n"
        r"- $\beta \sim \text{Gamma}(0.01,\ 1)$" + "\n\n"
        "The posterior has eleven dimensions and no name. Yet every full conditional is a plain "
        "Gamma:"
        "\n\n"
        r"- $\lambda_i \mid \text{rest} \sim \text{Gamma}(1.8 + y_i,\ t_i + \beta)$" + "\n"
        r"- $\beta \mid \text{rest} \sim \text{Gamma}(18.01,\ 1 + \sum_i \lambda_i)$"
    )
    yield Note(
        "The picture and the table come from a run of their own, whatever the player shows: "
        f"{figures.PUMP_CHAINS} chains of "
        f"{figures.PUMP_SWEEPS} sweeps, with your seed."
    )
    panel, table = outcome.derived(figures.pump_results)
    yield Figures([panel])
    yield Table(*table, label="The pumps' data and posterior means")
    yield LinkTo("gibbs", "Run the pumps in the player", {"target": "pumps", "steps": 500})


SECTIONS = (scan, blocking, alpha, pumps)

MATHS = r"""
Write $x_{-i}$ for all coordinates but $x_i$. An update redraws $x_i$ from its full conditional,

$$
\pi(x_i \mid x_{-i}) = \frac{\pi(x_i, x_{-i})}{\pi(x_{-i})},
$$

always given the **newest** values of the rest. Taken as a proposal $x_i'$, it has the ratio

$$
\frac{\pi(x_i', x_{-i})}{\pi(x_i, x_{-i})} \cdot \frac{\pi(x_i \mid x_{-i})}{\pi(x_i' \mid x_{-i})} = 1,
$$

so $\alpha = 1$. Each update satisfies detailed balance, and so does a random choice among them. A fixed
sequence of them still keeps $\pi$, but is not reversible in general: played backwards, it has the
opposite order.

For two standard normals with correlation $\rho$, $x \mid y \sim N(\rho y,\ 1 - \rho^2)$,
and likewise for $y$. The autocorrelation of $x$ is

| Scan | After | Autocorrelation |
|---|---|---|
| Systematic | $k$ sweeps | $\rho^{2k}$ |
| Random | $k$ updates | $\big((1+\rho)^{k+1} + (1-\rho)^{k+1}\big) / 2^{k+1}$ |

The pictures count two updates as one lag in both scans. $n$ systematic sweeps are worth
$n\,(1-\rho^2)/(1+\rho^2)$ independent draws of $x$.
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapters 9 and 10.",
    "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 5.",
    "Gaver and O'Muircheartaigh, “Robust empirical Bayes analyses of event rates” (1987): the pump data.",
]
