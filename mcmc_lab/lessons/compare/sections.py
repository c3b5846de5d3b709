"""What Explore says around the picture."""

from collections.abc import Iterator, Sequence
from typing import Any

from mcmc_core.samplers import Kernel
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.samplers.hmc import Hamiltonian
from mcmc_core.samplers.integrator import leapfrog
from mcmc_core.samplers.nuts import NoUTurn
from mcmc_lab.lesson_kit import Outcome, Settings, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Change, Download, Figures, LinkTo, Note, Table
from mcmc_lab.lessons.compare import standings
from mcmc_lab.lessons.compare.dimension import dimension_panel
from mcmc_lab.lessons.compare.race import (
    FEWEST_DRAWS,
    GRADIENT_COST,
    RUNS,
    WARMUP_SHARE,
    WATCHED,
    Runner,
    entrants,
)
from mcmc_lab.tools.tables import csv_text

INTRODUCTION = (
    "Which sampler gets nearest the exact answer for the same work? Race them, or watch one close up."
)


def below(outcome: Outcome[list[Runner]], settings: Settings) -> Iterator[Block]:
    if outcome.detail:
        yield Table(standings.HEADINGS, standings.rows(outcome.detail), label="Standings")
        yield Note(
            "**ESS** is how many independent draws the runs are worth, and **R-hat** is near 1 when they "
            "agree. A **divergence** is a trajectory that broke down. Only the error decides: this "
            "ESS judges the centre alone, and flatters a chain that hops from side to side, as HMC can."
        )


@section_without_run("nine", "The nine samplers")
def nine(settings: Settings) -> Iterator[Block]:
    yield """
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
| NUTS | The No-U-Turn sampler: HMC that chooses its own length | Long ridges | Funnels, far modes |
| Tempering | Swaps with copies that walk on flatter targets | Far modes | Many dimensions |
"""
    yield LinkTo("hamiltonian", "HMC and NUTS have a lesson of their own")


@section_without_run("dimension", "Efficiency against dimension")
def dimension(settings: Settings) -> Iterator[Block]:
    yield (
        "In $d$ dimensions, a random walk's cost for each independent draw grows like $d$. For MALA it grows "
        "like $d^{1/3}$, and for HMC like $d^{1/4}$. These are limits for large $d$, so the slopes here "
        "differ. The plot shows the smaller of bulk and tail ESS, for the samplers in your race. A "
        "round normal flatters those that fit a distribution to it or take one parameter at a time."
    )
    yield Figures([dimension_panel(entrants(settings))])


@section_without_run("rules", "The rules of the race")
def rules(settings: Settings) -> Iterator[Block]:
    yield f"""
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


def all_draws_csv(runners: Sequence[Runner], names: Sequence[str]) -> str:
    rows = (
        [runner.name, chain, i, *draw]
        for runner in runners
        for chain, draws in enumerate(runner.draws.tolist(), 1)
        for i, draw in enumerate(draws, 1)
    )
    return csv_text([["sampler", "chain", "draw", *names], *rows])


@section("all-draws", "Every sampler's draws")
def all_draws(outcome: Outcome[list[Runner]], settings: Settings) -> Iterator[Block]:
    yield "“Downloads” holds one sampler's draws: in a race, the leader's. This file has every entrant's."
    if outcome.detail:
        yield Download(
            "Download the whole race (CSV)", "race.csv", lambda: all_draws_csv(outcome.detail, outcome.names)
        )
    else:
        yield Change("Show the race", lambda _: {"view": "race"})


SECTIONS = (nine, dimension, rules, all_draws)


def source(settings: Settings) -> list[Any]:
    names = entrants(settings) if settings["view"] == "race" else [settings["view"]]
    kernels = [SAMPLERS[name].kernel for name in names]
    steps = [kernel.advance if kernel.step is Kernel.step else kernel.step for kernel in kernels]
    return [*dict.fromkeys(steps), *[leapfrog] * (Hamiltonian in kernels or NoUTurn in kernels)]


MATHS = r"""
**MALA** proposes $y = x + \tfrac{\varepsilon^2}{2}M^{-1}\nabla\log\tilde\pi(x) + \varepsilon M^{-1}p$, with
noise $p \sim N(0, M)$ and $M^{-1}$ the covariance learnt in warm-up. The way back has a different drift, so
$\alpha$ needs its Hastings term. It is HMC with a single leapfrog step.

**HMC** and **NUTS** take many leapfrog steps. Their maths is in the lesson “Hamiltonian Monte Carlo”.

**Slice** sampling draws a height uniformly from $(0, \tilde\pi(x))$, and then a point uniformly from where
$\tilde\pi$ is above it. That is Gibbs sampling on the region under the curve.

**Tempering** gives rung $k$ a temperature $T_k$ and the target $g\,(\tilde\pi/g)^{1/T_k}$, where $g$ is a
very wide density that keeps the mass finite. The code calls $1/T$ `betas`. With $w = \tilde\pi/g$, rungs $j$
and $k$ swap their points with probability

$$
\alpha = \min\left(1,\ \big(w(x_k)/w(x_j)\big)^{1/T_j-1/T_k}\right).
$$
"""

READING = [
    "Neal, “Slice sampling”, *Annals of Statistics* 31 (2003).",
    "Roberts and Rosenthal, “Optimal scaling for various Metropolis-Hastings algorithms”, "
    "*Statistical Science* 16 (2001).",
    "Neal, “MCMC using Hamiltonian dynamics”, in the *Handbook of Markov Chain Monte Carlo* (2011).",
]
