"""What Explore says round the picture."""

from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from mcmc_core.teaching.cipher import chance_after_one
from mcmc_lab.lesson_kit import Settings, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Controls, Figures, Note
from mcmc_lab.scene import Axis, Layer, Panel

INTRODUCTION = (
    "Type a few sentences in English, and they are put into a random cipher. Press Play to watch a chain "
    "cool towards the key of lowest cost. It can also plan a round trip."
)


def message_box(settings: Settings) -> Iterator[Block]:
    if settings["problem"] == "cipher":
        yield Controls(["message"])


@section_without_run("english", "What the chain knows of English")
def english(settings: Settings) -> Iterator[Block]:
    yield (
        "The chain has no dictionary. It knows only how often each letter follows the one or two before it. "
        "The picture shows the pairs: the stronger a cell's colour, the likelier its letter is to come next. "
        "Find the row of q."
    )
    names, shades = [*ascii_lowercase, "_"], np.sqrt(chance_after_one())
    cells = Layer("cells", "draws", -0.5, -0.5, x2=26.5, y2=26.5, cells=shades)
    x, y = Axis("next letter", -0.5, 26.5, names=names), Axis("letter", -0.5, 26.5, names=names[::-1])
    description = "A grid of letter pairs. The strongest are q then u, v then e, and y or d then a space."
    yield Figures(
        [Panel("Which letter follows which (_ is a space)", x, y, [cells], description)], height=560
    )
    yield Note("Counted in the six novels of Jane Austen, which are in the public domain.")


MATHS = r"""
Give each answer $x$ a cost $C(x)$. At temperature $T$ the target is

$$
\pi_T(x) \propto e^{-C(x)/T} .
$$

When $T$ is large, all answers are nearly equally likely. As $T$ falls to 0, the probability gathers on those
of least cost. A proposal $y$ swaps two letters of a key, or reverses a stretch of a trip. The same move leads
back, so the proposal is symmetric, and

$$
\alpha = \min\big(1,\ e^{(C(x) - C(y))/T}\big) .
$$

**Cooling.** Over $n$ steps, the temperature goes from $T_1$ to $T_n$ by a constant factor. The target keeps
changing, so the result is one good answer, and not a set of draws. Only a far slower cooling, like
$c / \log t$ at step $t$, is sure to find the least cost in the end.

**The cipher.** A key $x$ reads the symbols $r_1, r_2, \dots$, which are letters and gaps between words. Each
is taken to depend on the two before it:

$$
C(x) = -\sum_i \log P(r_i \mid r_{i-2}, r_{i-1}) .
$$

$P$ mixes the counts of triples with those of pairs, in the ratio 7 to 3. This cost is minus a log likelihood,
so with all $26!$ keys equally likely beforehand, $\pi_1$ is the posterior. A longer message has larger
differences in cost, and so freezes at a higher temperature.

**The trip.** $C(x)$ is the distance round the towns in the order $x$. There are $(n-1)!/2$ routes through $n$
towns, and for up to nine towns we try them all.
"""

READING = (
    "Diaconis (2009), The Markov chain Monte Carlo revolution, *Bulletin of the American Mathematical "
    "Society* 46, 179.",
    "Kirkpatrick, Gelatt and Vecchi (1983), Optimization by simulated annealing, *Science* 220, 671.",
    "Robert and Casella (2004), *Monte Carlo Statistical Methods*, chapter 5.",
)
