"""Lesson: Markov chains."""

import streamlit as st

from mcmc_core.markov import distributions_over_time, walk
from mcmc_lab.lessons.kit import Outcome
from mcmc_lab.lessons.markov_chains import LESSON, futures
from mcmc_lab.lessons.markov_chains.journey import Journey, chosen_state
from mcmc_lab.lessons.states.grid import Grid, short
from mcmc_lab.widgets import display
from mcmc_lab.widgets.chain_tables import own_matrix, show_analysis, show_balance
from mcmc_lab.widgets.grid_editor import edit_states, pick_state
from mcmc_lab.widgets.lesson_page import LessonPage

page = LessonPage(
    LESSON,
    "A **Markov chain** picks its next state by chance, looking only at where it is now: row i of the matrix "
    "P holds the chances of the moves out of state i. What share π of its time does it spend in each state?",
)
settings = page.settings
names = Grid.read(settings["matrix"]).names
with page.sidebar:
    edit_states(LESSON.by_key["matrix"], settings)
    pick_state(LESSON.by_key["start"], names, chosen_state(settings, "start", len(names)))
if settings["start"] > len(names):
    page.notice(f"“Start in” (start) points past the last state, so the chain starts in {names[-1]}.")
page.play()


@page.section("several-steps", "Several steps")
def several_steps(outcome: Outcome[Journey]) -> None:
    journey, n = outcome.detail, settings["n"]
    st.markdown(
        "Multiply P by itself to look further ahead: entry (i, j) of **Pⁿ** is the chance of being in j, n "
        "steps after i. Here a **distribution** is a row of chances, one for each state. From the "
        "distribution μ₀ at the "
        "start, the distribution n steps later is μₙ = μ₀Pⁿ. If the rows of Pⁿ grow alike as you "
        "raise n, the chain "
        "forgets its start."
    )
    page.control("n", "initial")
    distributions = futures.forecast(journey, settings)
    display.figures(
        futures.power_panel(journey.chain, n), futures.forecast_panel(distributions, journey.chain, n)
    )
    rows = [[f"μ at step {step}", *map(short, distributions[step])] for step in (0, n)]
    display.table(["", *names], rows, label="The distribution at the start and after n steps")
    st.markdown(
        "**Chapman-Kolmogorov.** To go from the start i to j in m + n steps, the chain must be in some "
        "state k after the first m, with n still to go. Multiply along each route, and add."
    )
    left, right = st.columns(2)
    with left:
        page.control("m")
    with right:
        pick_state(LESSON.by_key["to"], names, chosen_state(settings, "to", len(names)))
    display.table(*futures.chapman_kolmogorov(journey, settings), label="Chapman-Kolmogorov, term by term")


@page.section("long-run", "The long run")
def long_run(outcome: Outcome[Journey]) -> None:
    st.markdown(
        "A **class** is a set of states that can all reach one another. It is **closed** if the chain never "
        "leaves it, and **transient** otherwise. Its **period** is the greatest common divisor of the times "
        "at which the chain can return to a state.\n\n"
        "A distribution π is **stationary** if a step leaves it unchanged: πP = π. It is "
        "**limiting** if μ₀Pⁿ tends "
        "to it from every start, which asks for more: one closed class, with period 1."
    )
    show_analysis(outcome.detail.chain, of="the chain")
    st.markdown(
        "**Total variation** is half the summed gaps between two distributions. A period above 1 can "
        "keep the distribution at "
        "step n swinging for ever, but the share of visits settles all the same."
    )
    display.figures(outcome.derived(futures.distance_panel))


@page.section("balance", "Balance")
def balance(outcome: Outcome[Journey]) -> None:
    st.markdown(
        "In the long run, a share πᵢPᵢⱼ of all steps goes from i to j. If as much flows back, for every "
        "pair, the chain has **detailed balance** and is called **reversible**. That is enough for πP = π, "
        "and is how most MCMC is built. It is not necessary: try the scenario “A cycle that is not "
        "reversible”."
    )
    if len(outcome.detail.chain.stationary) > 1:
        st.markdown(
            "This chain has several stationary distributions. Here π is the one that this run is bound for."
        )
    show_balance(outcome.detail.chain, outcome.detail.distribution)


page.standalone_section("own-matrix", "Your own matrix")(own_matrix)

page.finish(
    maths=r"""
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

**Balance.** Sum $\pi_i P_{ij} = \pi_j P_{ji}$ over $i$. Each row of $P$ sums to 1, so

$$
(\pi P)_j = \sum_i \pi_i P_{ij} = \pi_j \sum_i P_{ji} = \pi_j.
$$

**Autocorrelation** is the likeness of states a given number of steps apart, with each state counted as its
row number. It is the price of memory: the slower it falls to 0, the less each step adds.
""",
    source=[walk, distributions_over_time],
    reading=[
        "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 6.",
        "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 3.",
    ],
)
