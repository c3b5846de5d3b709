"""What Explore says round the picture."""

from collections.abc import Iterator

import numpy as np

from mcmc_core.teaching.ising import Ising
from mcmc_lab.lesson_kit import Settings, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Change, Figures, Note
from mcmc_lab.lessons.ising.magnet import Sweeps, against_the_list, coin_tosses

INTRODUCTION = (
    "Each cell tends to copy its four neighbours, and does so less at a higher temperature. Watch the magnet "
    "that this makes, or draw a picture and let the same rule clean it of noise."
)
_CHAINS, _SWEEPS = 200, 100


def drawing_tools(settings: Settings) -> Iterator[Block]:
    if settings["task"] == "picture":
        yield Note("Draw on the clean picture. A stroke that starts on gold paints, and one on blue erases.")
        yield Change("Draw on a blank picture", lambda _: {"picture": "own", "drawing": ""})


@section_without_run("list", "Check the chain against every 4 × 4 grid")
def every_grid(settings: Settings) -> Iterator[Block]:
    rng, model = np.random.default_rng(settings["seed"]), Ising(settings["temperature"])
    starts = np.array([coin_tosses(rng, 4) for _ in range(_CHAINS)])
    run = Sweeps.run(rng, model, settings["flips"], starts, _SWEEPS)
    yield (
        f"The dots add up the exact probabilities of all 65,536 grids. The bars pool {_CHAINS} chains of "
        f"{_SWEEPS} sweeps, with your temperature and kind of flip. When it is cold, single flips keep each "
        "chain to one colour, so the two ends can be uneven."
    )
    yield Figures([against_the_list(Sweeps(model, run.spins[run.first :].reshape(-1, 4, 4)))], height=300)


MATHS = r"""
Cell $i$ has a **spin** $s_i$: $+1$ for blue and $-1$ for gold. The energy $E$ adds over neighbouring pairs,
and the pictures show it divided by the number of cells. At temperature $T$ the target is

$$
\pi(s) \propto \exp\Big(-\frac{E(s)}{T} + \sum_i h_i s_i\Big), \qquad E(s) = -\sum_{i \sim j} s_i s_j .
$$

The **field** $h_i$ is 0 for the magnet. The constant is a sum of $2^{4096}$ terms, and no step needs it.

**Single flips** draw a cell from its conditional, which depends only on the pull $a_i$ upon it:

$$
P(s_i = +1 \mid \text{the rest}) = \frac{1}{1 + e^{-2 a_i}} = \frac{1 + \tanh a_i}{2}, \qquad
a_i = \frac{1}{T} \sum_{j \sim i} s_j + h_i .
$$

The black squares of a chessboard have only white neighbours, so they can all be drawn at once.

**Cluster flips** (Swendsen-Wang) bond each pair of agreeing neighbours with the chance $1 - e^{-2/T}$. Given
the bonds, the clusters that they join are independent. Each draws one spin by the same rule, and its pull is
the sum of its $h_i$. So this is Gibbs sampling too, on spins and bonds in turn.

**Cleaning.** We see $y_i$, which is $s_i$ flipped with the chance $p$. The likelihood is proportional to
$\exp(\sum_i h_i s_i)$ with $h_i = \frac{y_i}{2} \log\frac{1-p}{p}$, so the posterior is an Ising model too.

**Exact answers.** With no field, swapping the colours changes nothing, so on average half the cells are blue.
Kaufman's formula gives the constant for a grid whose edges wrap round, and so the mean energy. An endless
grid has its phase transition at $T = 2 / \log(1 + \sqrt 2) \approx 2.269$.
"""

READING = (
    "MacKay (2003), *Information Theory, Inference, and Learning Algorithms*, chapter 31.",
    "Kaufman (1949), Crystal statistics II, *Physical Review* 76, 1232.",
    "Swendsen and Wang (1987), Nonuniversal critical dynamics in Monte Carlo simulations, *Physical Review "
    "Letters* 58, 86.",
    "Besag (1986), On the statistical analysis of dirty pictures, *Journal of the Royal Statistical Society "
    "B* 48, 259.",
)
