"""What Explore says beside and under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, section
from mcmc_lab.lesson_kit.blocks import Block, LinkTo, Note
from mcmc_lab.lesson_kit.states import balance
from mcmc_lab.lesson_kit.states.grid import Grid
from mcmc_lab.lessons.chains_to_mcmc.design import Design

INTRODUCTION = (
    "Build a chain for any weights. The story's coin is the proposal, written **q**. The share let through, "
    "the acceptance probability, is **α**. Together they give the arrows, **P**. Type the weights and "
    "proposals, or drag a weight on the picture."
)


def above(settings: Settings) -> Iterator[Block]:
    if settings["method"] != "metropolis":
        yield Note(
            "A look ahead to **Gibbs sampling**, which has a lesson of its own. Each state is a pair (x, y). "
            "A move redraws one of the two in proportion to the weights, with the other held fixed."
        )


def below(outcome: Outcome[Design], settings: Settings) -> Iterator[Block]:
    chain = outcome.detail.chain
    matrix = Grid.of(chain.states, chain.matrix).text
    yield LinkTo("markov_chains", "Open this matrix in the Markov lesson", {"matrix": matrix})


@section("balance", "Check the balance")
def balanced(outcome: Outcome[Design], settings: Settings) -> Iterator[Block]:
    yield (
        "No simulation is needed. Write πᵢ for the target share of state i. A share πᵢPᵢⱼ of all steps flows "
        "from i to j, and **detailed balance** says that as much flows back. Then each state gains what it "
        "loses, so the target is stationary: πP = π."
    )
    if settings["method"] == "systematic-scan":
        yield (
            "A fixed order of updates can break the balance of pairs. Each update keeps π all the same, so "
            "one after the other keeps it too."
        )
    yield balance.side_by_side(outcome.detail.chain, outcome.detail.distribution)


SECTIONS = (balanced,)

MATHS = r"""
Write $\tilde\pi_i$ for the weight of state $i$, $\pi_i$ for its target share, and $q(j|i)$ for the chance
that it proposes $j$. The proposal alone would send $\pi_i\,q(j|i)$ from $i$ to $j$, and $\pi_j\,q(i|j)$ back.
The **Metropolis-Hastings** rule trims the larger flow down to the smaller:

$$
\alpha(i,j) = \min\left(1,\ \frac{\tilde\pi_j\,q(i|j)}{\tilde\pi_i\,q(j|i)}\right).
$$

Only a ratio of weights appears, so their sum is never needed. What is rejected stays on the diagonal:

$$
P_{ij} = q(j|i)\,\alpha(i,j) \quad (j \ne i),
$$

$$
P_{ii} = 1 - \sum_{j \ne i} P_{ij}.
$$

Now $\pi_i P_{ij} = \min\big(\pi_i\,q(j|i),\ \pi_j\,q(i|j)\big) = \pi_j P_{ji}$. That keeps $\pi$. To find
$\pi$ from any start, the chain must also be able to reach every state that has weight.

**Gibbs sampling**, a look ahead. A state is a pair $(x, y)$. $P_x$ keeps $y$ and redraws $x$
from its **full conditional**,
$\tilde\pi(x,y) / \sum_{x'} \tilde\pi(x',y)$, and $P_y$ does the same for $y$. Each is a proposal whose
$\alpha$ is always 1, and each has detailed balance.

| Scan | Matrix | Keeps $\pi$ | Detailed balance |
|---|---|---|---|
| Random: a coin picks the update | $(P_x + P_y)/2$ | yes | yes |
| Systematic: $x$, then $y$ | $P_x P_y$ | yes | not in general |
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapters 7 and 9.",
    "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 1.",
]
