"""What Explore says under the picture."""

import shlex
from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, section
from mcmc_lab.lesson_kit.blocks import Block, Code
from mcmc_lab.lesson_kit.own_target import read_bounds
from mcmc_lab.lessons.variance_reduction.scene import Trial

INTRODUCTION = (
    "Type any integral. The story's curve is the function **h**, its parabola the control **c**, the river's "
    "bell the density **p**, and the tilted bell the proposal **q**. Plain draws are called **direct**."
)


@section("command", "The same from the command line")
def command(outcome: Outcome[Trial], settings: Settings) -> Iterator[Block]:
    words = ["mcmc-lab", "estimate", settings["function"]]
    for low, high in read_bounds(settings["bounds"]):
        words += ["--bounds", f"{low:.17g}", f"{high:.17g}"]
    for key in ("under", "control", "proposal"):
        words += [f"--{key}", settings[key]] * bool(settings[key].strip())
    yield "This gives the very numbers above. In Python, call `mcmc_core.estimate` with the same arguments."
    yield Code(
        shlex.join([*words, "--draws", str(settings["steps"]), "--seed", str(settings["seed"])]), "bash"
    )


SECTIONS = (command,)

MATHS = r"""
We want $I = \int h(x)\,p(x)\,dx$ from $n$ draws $x = F^{-1}(u)$. Their average has the variance $\sigma^2/n$,
where $\sigma^2$ is that of $h(x)$. Each method keeps the mean $I$, and puts something else for $\sigma^2$.

| Method | Averages | In place of $\sigma^2$ |
|---|---|---|
| Antithetic | $h$ at $u$ and at $1-u$ | $\sigma^2(1+\rho)$, for the pair's correlation $\rho$ |
| Stratified | $h$, equally often in $K$ equally likely strata | $\frac1K \sum_k \sigma_k^2$ |
| Control | $h - \beta\,(c - E[c])$ | $\sigma^2(1-r^2)$, for the correlation $r$ of $h$ and $c$ |
| Importance | $h\,p/q$, for $x \sim q$ | $\int h^2p^2/q - I^2$ |

**Pairs** have $\rho \le 0$ if $h$ only rises or only falls. If $h$ is symmetric, $\rho = 1$.

**Strata** never do harm. They leave only the variances $\sigma_k^2$ within the strata.

**A control** is best at $\beta = \mathrm{cov}(h, c)/\mathrm{var}(c)$. Fitting $\beta$ to the same draws
adds a bias of order $1/n$, which is small beside the error.

**A proposal** must be positive wherever $h\,p$ is not 0, and the best one is proportional to $|h|\,p$. If its
tails are too thin, the integral in the table is infinite, and no error bar is valid.
"""

READING = [
    "Owen, *Monte Carlo Theory, Methods and Examples* (2013), chapters 8 and 9.",
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), sections 3.3 and 4.4.",
]
