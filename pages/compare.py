"""Lesson: compare samplers."""

import streamlit as st

from mcmc_core.catalogue.samplers import SAMPLERS
from mcmc_core.samplers import Kernel
from mcmc_lab.lessons.compare import LESSON, entrants, standings
from mcmc_lab.lessons.compare.dimension import dimension_panel
from mcmc_lab.lessons.compare.race import FEWEST_DRAWS, GRADIENT_COST, RUNS, WARMUP_SHARE, WATCHED
from mcmc_lab.widgets import display
from mcmc_lab.widgets.lesson_page import LessonPage
from mcmc_lab.widgets.own_target import draw_own_target

page = LessonPage(
    LESSON,
    "Which sampler gets nearest the exact answer for the same work? Race them, or watch one close up.",
)
draw_own_target(page)
if (outcome := page.play()) and outcome.detail:
    display.table(standings.HEADINGS, standings.rows(outcome.detail), label="Standings")
    st.caption(
        "**ESS** is how many independent draws the runs are worth, and **R-hat** is near 1 when they agree "
        "with each other. A **divergence** is a simulated path that broke down. Only the error decides: "
        "this ESS judges the centre alone, and flatters a chain that hops from side to side, as HMC can."
    )


@page.standalone_section("nine", "The nine samplers")
def nine() -> None:
    st.markdown(
        """
All but Gibbs tune themselves in warm-up. To watch one move, choose its close-up under **Show**.

| Sampler | Its move | Good for | Fails on |
|---|---|---|---|
| Random walk | A normal step, accepted or not | A first try | Correlation, many dimensions |
| Independence | A fresh point from a density fitted to the target | One hill, few dimensions | Odd shapes |
| Adaptive walk | A step shaped like the draws so far | Correlation | Curved ridges |
| Gibbs | One parameter, given the rest | Known conditionals | Correlation |
| Slice | Any point on a line that is above a random height | Widths that vary | Many dimensions |
| MALA | Metropolis-adjusted Langevin: drift uphill, then step | Smooth hills | Steep walls |
| HMC | Hamiltonian Monte Carlo: flick a puck, and follow it | Many dimensions | Funnels, far modes |
| NUTS | The No-U-Turn sampler: HMC that finds its path's length | Long ridges | Funnels, far modes |
| Tempering | Swaps with copies that walk on flatter targets | Far modes | Many dimensions |
"""
    )


@page.standalone_section("dimension", "Efficiency against dimension")
def dimension() -> None:
    st.markdown(
        "In $d$ dimensions, a random walk's cost for each independent draw grows like $d$. For MALA it grows "
        "like $d^{1/3}$, and for HMC like $d^{1/4}$. These are limits for large $d$, so the slopes here "
        "differ. The plot shows the smaller of bulk and tail ESS, for the samplers in your race. A "
        "round normal flatters those that fit a distribution to it or take one parameter at a time."
    )
    with st.spinner("Sampling…"):
        display.figures(dimension_panel(entrants(page.settings)))


@page.standalone_section("rules", "The rules of the race")
def rules() -> None:
    st.markdown(
        f"""
- **Cost.** The density at one point is 1 evaluation, and so is a conditional in closed form. A gradient is
  {GRADIENT_COST}, in any dimension, because one pass back through a formula gives every derivative. A
  conditional that has to be found numerically costs the 200 or so evaluations that it makes. Warm-up counts.
- **Runs.** Each sampler runs {RUNS} times from the same scattered starts, and the pictures show the first.
  The runs pool what they learn in warm-up, which takes {WARMUP_SHARE:.0%} of the budget.
- **Error.** For each parameter, a run's share of draws below the exact 10%, 30%, 50%, 70% and 90% quantiles
  is compared with those figures. The error is the root mean square gap, over all runs.
- **The winner** has the smallest error. A lead that chance could explain is a tie.
- **A wrong answer** cannot win: the runs miss a quantile or a mean to the same side, or all skip a region
  with 1% of the mass. Nor can an error of {standings.FAR_OFF} points, or under {FEWEST_DRAWS} draws a run.
- **ESS and R-hat** are the worst over at most {WATCHED} parameters. The download holds the leader's draws of
  those parameters, a chain for each run.
"""
    )


view = page.settings["view"]
shown = [SAMPLERS[name].kernel for name in (entrants(page.settings) if view == "race" else [view])]
page.finish(
    maths=r"""
**MALA** proposes $y = x + \tfrac{h^2}{2}LL^\top\nabla\log\tilde\pi(x) + hLz$, with $z$ standard normal and
$LL^\top$ the covariance learnt in warm-up. The way back has a different drift, so $\alpha$ needs its Hastings
term. HMC and NUTS learn $L$ too; below it is the identity.

**HMC** draws a momentum $p$, and follows a path that should keep the energy
$H(x,p) = -\log\tilde\pi(x) + |p|^2/2$ constant. One leap of size $h$ is

$$
p \leftarrow p + \tfrac h2 \nabla\log\tilde\pi(x), \quad x \leftarrow x + hp, \quad
p \leftarrow p + \tfrac h2 \nabla\log\tilde\pi(x).
$$

Leaps are reversible and keep volume, so $\alpha = \min(1, e^{-\Delta H})$ corrects their error exactly.
**NUTS** doubles the path until it turns back, and chooses among its points by their weights $e^{-H}$.

**Slice** sampling draws a height uniformly from $(0, \tilde\pi(x))$, and then a point uniformly from where
$\tilde\pi$ is above it. That is Gibbs sampling on the region under the curve.

**Tempering** gives rung $k$ a temperature $T_k$ and the target $g\,(\tilde\pi/g)^{1/T_k}$, where $g$ is a
very wide density that keeps the mass finite. The code calls $1/T$ `betas`. With $w = \tilde\pi/g$, rungs $j$
and $k$ swap their points with probability

$$
\alpha = \min\left(1,\ \big(w(x_k)/w(x_j)\big)^{1/T_j-1/T_k}\right).
$$
""",
    source=list(
        dict.fromkeys(kernel.advance if kernel.step is Kernel.step else kernel.step for kernel in shown)
    ),
    reading=[
        "Neal, “MCMC using Hamiltonian dynamics”, in the *Handbook of Markov Chain Monte Carlo* (2011).",
        "Hoffman and Gelman, “The No-U-Turn sampler”, *Journal of Machine Learning Research* 15 (2014).",
        "Neal, “Slice sampling”, *Annals of Statistics* 31 (2003).",
        "Roberts and Rosenthal, “Optimal scaling for various Metropolis-Hastings algorithms”, "
        "*Statistical Science* 16 (2001).",
    ],
)
