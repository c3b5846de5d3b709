"""Lesson: from chains to MCMC."""

import streamlit as st

from mcmc_core.markov import acceptance, gibbs_updates, metropolis_matrix, with_rejections
from mcmc_lab.lessons.chains_to_mcmc import LESSON
from mcmc_lab.lessons.chains_to_mcmc.design import Design
from mcmc_lab.lessons.kit import Outcome
from mcmc_lab.lessons.states.grid import Grid
from mcmc_lab.widgets.chain_tables import show_balance
from mcmc_lab.widgets.grid_editor import edit_states, edit_table
from mcmc_lab.widgets.lesson_page import LessonPage

page = LessonPage(
    LESSON,
    "Given weights π̃, which matrix P visits each state in proportion to its weight? **Metropolis-Hastings** "
    "proposes a move with chance q, and accepts it with a chance α that evens out the flows; **Gibbs** "
    "redraws one coordinate at a time.",
)
with page.sidebar:
    if page.settings["method"] == "metropolis":
        edit_states(LESSON.by_key["weights"], page.settings, before=["π̃"])
    else:
        edit_table(LESSON.by_key["joint"], page.settings, ["y = 0", "y = 1"])

if played := page.play():
    chain = played.detail.chain
    matrix = Grid.of(chain.states, chain.matrix).text
    with page.above:
        page.link_to("markov_chains", "Open this matrix in the Markov lesson", {"matrix": matrix})


@page.section("balance", "Check the balance")
def balance(outcome: Outcome[Design]) -> None:
    st.markdown(
        "No simulation is needed. A share πᵢPᵢⱼ of all steps flows from i to j, and **detailed balance** "
        "says that as much flows back. Then each state gains what it loses, and πP = π."
    )
    if page.settings["method"] == "systematic-scan":
        st.markdown("A fixed order of updates can break the balance of pairs, and still keep every total.")
    show_balance(outcome.detail.chain, outcome.detail.distribution)


page.finish(
    maths=r"""
**Metropolis-Hastings.** The proposal alone would send $\pi_i\,q(j|i)$ from $i$ to $j$, and $\pi_j\,q(i|j)$
back. Trim the larger flow down to the smaller:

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

**Gibbs.** A state is a pair $(x, y)$. $P_x$ keeps $y$ and redraws $x$ from its **full conditional**,
$\tilde\pi(x,y) / \sum_{x'} \tilde\pi(x',y)$, and $P_y$ does the same for $y$. Each is a proposal whose
$\alpha$ is always 1, and each has detailed balance.

| Scan | Matrix | Keeps $\pi$ | Detailed balance |
|---|---|---|---|
| Random: a coin picks the update | $(P_x + P_y)/2$ | yes | yes |
| Systematic: $x$, then $y$ | $P_x P_y$ | yes | not in general |
""",
    source=[acceptance, with_rejections, metropolis_matrix, gibbs_updates],
    reading=[
        "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapters 7 and 9.",
        "Gilks, Richardson and Spiegelhalter, *Markov Chain Monte Carlo in Practice* (1996), chapter 1.",
    ],
)
