"""What Explore says under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, number, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Controls, Figures, Note, Table
from mcmc_lab.lessons.rejection_importance import figures
from mcmc_lab.lessons.rejection_importance.sample import Sample

INTRODUCTION = (
    "Proposals need not be spread evenly: they can come from any curve that is easy to draw from, written "
    "**q**. The story's envelope is that curve raised M times, **M·q**, and the target's height is "
    "**π̃**. Drag the envelope on the picture."
)


@section("methods", "Three methods on one target")
def methods(outcome: Outcome[Sample], settings: Settings) -> Iterator[Block]:
    yield (
        "- **Rejection** accepts a point with a chance equal to the target's height there divided by the "
        "envelope's. Those accepted are exact draws.\n"
        "- **Importance** keeps every point. Its weight is the target's height divided by the proposal's. No "
        "envelope is needed, but uneven weights are worth fewer draws than equal ones.\n"
        "- **Uniform** is importance sampling with a flat proposal, so the weight is just the target's "
        "height.\n\n"
        f"Each has {settings['steps']:,} proposals here."
    )
    yield Table(figures.METHOD_HEADINGS, outcome.derived(figures.method_rows), label="The three methods")


@section("cover", "Failure 1: an envelope that does not cover")
def cover(outcome: Outcome[Sample], settings: Settings) -> Iterator[Block]:
    yield (
        "No point lands above the envelope. Where the target pokes through, its top is cut off, and the "
        "accepted draws follow what is left. A longer run only makes the wrong answer more precise."
    )
    yield Figures(outcome.derived(figures.low_envelope_panels))


@section_without_run("tails", "Failure 2: a proposal with thin tails")
def tails(settings: Settings) -> Iterator[Block]:
    yield (
        "Each line is one importance run on a standard normal. The normal proposal dies away faster than the "
        "target, so the tails are seldom visited and most runs look settled on too small a value. Then one "
        "point arrives with a huge weight. The Student t is as narrow but has heavy tails, and no weight "
        "can be huge. **Choose a proposal with heavier tails than the target's.**"
    )
    yield Figures(figures.tail_panels(settings["seed"]))


@section_without_run("dimension", "Failure 3: many unknowns")
def dimension(settings: Settings) -> Iterator[Block]:
    sd = settings["spread"]
    yield (
        f"Each unknown adds a **dimension**. Here the target is a standard normal in each, and the proposal "
        f"is {sd:g} times as wide. The mismatches multiply: rejection accepts {1 / sd:.0%} of its proposals "
        f"in one dimension, and one in {number(sd**50, 2)} in fifty. So the next lessons stop proposing "
        "afresh, and step from the last draw."
    )
    yield Controls(["spread"])
    yield Figures([figures.dimension_panel(sd, settings["seed"])])
    yield Note(
        f"Lines are exact, and marks are runs of {figures.TRIAL_LENGTH:,} proposals. A dot is missing where "
        "nothing was accepted. A run seldom meets the largest weights, so in many dimensions it overrates "
        "what its weights are worth."
    )


SECTIONS = (methods, cover, tails, dimension)

MATHS = r"""
Write $\pi$ for the target's density and $q$ for the proposal's. We can compute only the height
$\tilde\pi = Z\pi$, whose area $Z$ is unknown. The pictures scale $\tilde\pi$ to $Z = 1$, but neither method
uses that. The envelope is $M q$.

**Rejection.** Suppose $\tilde\pi(x) \le M q(x)$ everywhere. Draw $x \sim q$ and a uniform $u$, and accept if
$u\,M q(x) < \tilde\pi(x)$. A point is proposed at $x$ and accepted with density

$$
q(x)\,\frac{\tilde\pi(x)}{M q(x)} = \frac{Z}{M}\,\pi(x).
$$

So the accepted draws follow $\pi$, and a share $Z/M$ of the proposals is accepted. If the envelope does not
cover, they follow $\min(\tilde\pi, Mq)$ instead.

**Importance.** Suppose $q > 0$ wherever $\pi > 0$. With weights $w_i = \tilde\pi(x_i)/q(x_i)$,

$$
\frac{\sum_i w_i\,h(x_i)}{\sum_i w_i} \to E_\pi[h],
$$

$$
n_\text{eff} = \frac{(\sum_i w_i)^2}{\sum_i w_i^2}.
$$

$Z$ cancels in the ratio, at the price of a bias that fades as the run grows. The $n$ weights are worth
about $n_\text{eff}$ equal ones. Their variance is finite only if $\int \pi^2/q$ is, and then
$n_\text{eff}/n$ tends to 1 over that integral.

**Dimension.** For a standard normal in $d$ dimensions and a normal $q$ with sd $s \ge 1$, the best
envelope accepts $s^{-d}$ of the proposals, and $n_\text{eff}/n$ tends to $\big(\sqrt{2s^2-1}/s^2\big)^d$.
"""

READING = [
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), sections 2.3 and 3.3.",
    "MacKay, *Information Theory, Inference, and Learning Algorithms* (2003), chapter 29.",
]
