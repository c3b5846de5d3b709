"""What Explore says beside and under the picture."""

from collections.abc import Iterator

from mcmc_core.markov import ChainAnalysis, n_step_matrix
from mcmc_lab.lesson_kit import Outcome, Settings, number, section, section_without_run
from mcmc_lab.lesson_kit.blocks import (
    Block,
    Controls,
    Download,
    Figures,
    Message,
    Note,
    Slot,
    Table,
)
from mcmc_lab.lesson_kit.states import balance
from mcmc_lab.lesson_kit.states.grid import Grid, short
from mcmc_lab.lessons.markov_chains import futures
from mcmc_lab.lessons.markov_chains.journey import Journey
from mcmc_lab.tools.chains import (
    class_table,
    findings,
    in_words,
    matrix_table,
    mixing_findings,
    passage_table,
    state_table,
    table_csv,
)

INTRODUCTION = (
    "The story's arrows are the **transition matrix**, written **P**: a row holds the chances of the moves "
    "out of one state. The shares that the visits settle on, the stationary distribution, are written **π**. "
    "Change a chance, and watch them move."
)


def above(settings: Settings) -> Iterator[Block]:
    names = Grid.read(settings["matrix"]).names
    if settings["start"] > len(names):
        text = f"“Start in” (start) points past the last state, so the chain starts in {names[-1]}."
        yield Message(text, "notice")
    yield Note(
        "Drag a state to move it, or a number up or down. Drag a state's + to "
        "another state to draw or widen an arrow. The corner's + adds a state."
    )


def analysis(chain: ChainAnalysis, of: str) -> Iterator[Block]:
    yield _bullets([*findings(chain), *mixing_findings(chain)])
    yield _table(class_table(chain), f"Classes of {of}")
    yield _table(in_words(state_table(chain)), f"States of {of}")


def _bullets(sentences: list[str]) -> str:
    return "\n".join(f"- {sentence}" for sentence in sentences)


def _table(columns: dict[str, list[str]], label: str) -> Table:
    return Table(list(columns), list(zip(*columns.values(), strict=True)), label=label)


@section("several-steps", "Several steps")
def several_steps(outcome: Outcome[Journey], settings: Settings) -> Iterator[Block]:
    journey, chain, n = outcome.detail, outcome.detail.chain, settings["n"]
    yield (
        "Multiply P by itself to look further ahead: entry (i, j) of **Pⁿ** is the chance of being in j, n "
        "steps after i. A **distribution** is a row of chances, one for each state. If it is μ₀ at "
        "the start, "
        "then n steps later it is μₙ = μ₀Pⁿ. When the rows of Pⁿ grow alike as you raise n, the chain is "
        "forgetting its start."
    )
    yield Controls(["n", "initial"])
    (steps, distributions), power = futures.forecast(journey, settings), n_step_matrix(chain.matrix, n)
    yield Figures(
        [futures.power_panel(power, chain, n), futures.forecast_panel(steps, distributions, chain, n)]
    )
    yield f"**Pⁿ for n = {n}**, from the state of each row to the state of each column."
    yield _table(matrix_table(chain.states, power), "The matrix to the power n")
    yield Download(
        "Download Pⁿ (CSV)",
        f"matrix-power-{n}.csv",
        lambda: table_csv(matrix_table(chain.states, power, figures=15)),
    )
    rows = [[f"μ at step {step}", *map(short, distributions[steps == step][0])] for step in (0, n)]
    yield Table(["", *chain.states], rows, label="The distribution at the start and after n steps")
    yield (
        "**Chapman-Kolmogorov.** To go from the start i to j in m + n steps, the chain must be in some "
        "state k after the first m, with n still to go. Multiply along each route, and add."
    )
    yield Controls(["m", "to"])
    yield futures.chapman_kolmogorov(journey, settings)


@section("long-run", "The long run")
def long_run(outcome: Outcome[Journey], settings: Settings) -> Iterator[Block]:
    yield (
        "A **class** is a set of states that can all reach one another. It is **closed** if the chain never "
        "leaves it, and **transient** otherwise. Its **period** is the greatest common divisor of the times "
        "at which the chain can return to a state.\n\n"
        "A distribution π is **stationary** if a step leaves it unchanged: πP = π. It is **limiting** if "
        "μ₀Pⁿ tends to it from every start, which asks for more: one closed class, with period 1."
    )
    yield from analysis(outcome.detail.chain, "the chain")


@section("mixing", "How fast does it forget its start?")
def mixing(outcome: Outcome[Journey], settings: Settings) -> Iterator[Block]:
    yield (
        "**Total variation** is half the summed gaps between two distributions. Here it measures how far "
        "the chain at step n is from the long-run shares that its start leads to. The **mixing time** is the "
        "first n at which every start is within ¼ of one common limit.\n\n"
        "The **eigenvalues** of P set the pace. The first is 1, and each step shrinks the distance by about "
        "the size of the second. If that size is 1 too, the chain has a period or several closed classes, "
        "and never mixes. With a period, step n can swing for ever, but the share of visits still settles."
    )
    yield _bullets(mixing_findings(outcome.detail.chain))
    yield Figures([outcome.derived(futures.distance_panel), outcome.derived(futures.eigenvalue_panel)])


@section("passage", "How long until it gets there?")
def passage(outcome: Outcome[Journey], settings: Settings) -> Iterator[Block]:
    chain = outcome.detail.chain
    if duration := chain.mean_steps[outcome.detail.path[0]]:
        yield (
            f"**From your start, the chain enters a closed class after {number(duration)} steps on "
            "average.** That is its **mean time to absorption**. For a gambler, it is the game's length."
        )
    yield (
        "The **mean first-passage time** is the mean number of steps from the state of a row until the chain "
        "first reaches the state of a column. The **mean return time** is the mean gap between visits to a "
        "state. In a closed class it is 1 over the state's share: a state with a fifth of the visits is "
        "seen every five steps on average. Where the chain may never arrive, there is no finite mean."
    )

    def times(figures: int) -> dict[str, list[str]]:
        returns = [f"{time:.{figures}g}" for time in chain.mean_return]
        return passage_table(chain, figures=figures) | {"mean return time": returns}

    yield _table(in_words(times(6)), "Mean first-passage and return times")
    yield Download("Download the times (CSV)", "passage-times.csv", lambda: table_csv(times(15)))


@section("balance", "Balance")
def balanced(outcome: Outcome[Journey], settings: Settings) -> Iterator[Block]:
    yield (
        "In the long run, a share πᵢPᵢⱼ of all steps goes from i to j. If as much flows back, for every "
        "pair, the chain has **detailed balance** and is called **reversible**. That is enough for πP = π, "
        "and the next lesson builds on it. It is not necessary: try the scenario “A one-way bias”."
    )
    if len(outcome.detail.chain.stationary) > 1:
        yield "This chain has several stationary distributions. Here π is the one that this run ends in."
    yield balance.side_by_side(outcome.detail.chain, outcome.detail.distribution)


@section_without_run("own-matrix", "Your own matrix")
def own_matrix(settings: Settings) -> Iterator[Block]:
    yield Slot("own-matrix", "Uploading a matrix")


SECTIONS = (several_steps, long_run, mixing, passage, balanced, own_matrix)

MATHS = r"""
**The Markov property.** Given the present, the past adds nothing:

$$
\Pr(X_{t+1}=j \mid X_t=i,\ X_{t-1}, \dots, X_0) = P_{ij}.
$$

**Several steps.** The Chapman-Kolmogorov equation is the rule for multiplying matrices, so $P^{(n)} = P^n$:

$$
P^{(m+n)}_{ij} = \sum_k P^{(m)}_{ik} P^{(n)}_{kj},
$$

$$
\mu_n = \mu_0 P^n.
$$

**The long run.** A finite chain that is **irreducible** (every state can reach every other) has exactly one
$\pi$ with $\pi P = \pi$, and its share of visits tends to $\pi$. If it is also **aperiodic** (period 1), then
$\mu_n \to \pi$ from every start. That is sufficient, not necessary: it is enough to have a single closed
class, which is aperiodic. A chain with infinitely many states must also return in a finite mean time.

**Mixing.** The distance from stationarity after $n$ steps, from the worst start, never rises:

$$
d(n) = \max_i \tfrac12 \sum_j \big|P^n_{ij} - \pi_j\big|.
$$

The mixing time is the first $n$ with $d(n) \le \frac14$. In the long run $d(n)$ falls as $|\lambda_2|^n$,
where $\lambda_2$ is the eigenvalue of $P$ that is second largest in size.

**First passage.** Let $m_{ij}$ be the mean number of steps from $i$ to $j$, with $m_{jj} = 0$. Take one step,
and carry on from wherever it leads:

$$
m_{ij} = 1 + \sum_k P_{ik}\,m_{kj} \quad (i \ne j).
$$

**Balance.** Sum $\pi_i P_{ij} = \pi_j P_{ji}$ over $i$. Each row of $P$ sums to 1, so

$$
(\pi P)_j = \sum_i \pi_i P_{ij} = \pi_j \sum_i P_{ji} = \pi_j.
$$

**Autocorrelation** is the likeness of states a given number of steps apart, with each state counted as its
row number. It is the price of memory: the slower it falls to 0, the less each step adds.
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 6.",
    "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 3.",
    "Levin and Peres, *Markov Chains and Mixing Times* (2017), chapters 4 and 12.",
]
