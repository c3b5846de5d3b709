"""What Explore says under the picture."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mcmc_core.diagnostics import autocorrelation, ess_bulk, ess_text
from mcmc_core.samplers import Adaptive, acceptance_probability, run_chains
from mcmc_core.samplers.integrator import MAX_ENERGY_ERROR, energy, leapfrog
from mcmc_lab.lesson_kit import Outcome, Settings, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Change, Figures, LinkTo, Message
from mcmc_lab.lesson_kit.stage import truth_of
from mcmc_lab.lessons.hamiltonian.puck import Glide
from mcmc_lab.scene import Axis, Layer, Panel, vline

INTRODUCTION = (
    "Flick a puck across the story's bowl, and propose where it slides to. The target's height is **π̃**, so "
    "the bowl is −log π̃. The leapfrog step size is **ε**, and the acceptance probability is **α**. Drag the "
    "start on the picture."
)
_TRIALS, _TRIAL_STEPS = 300, 10


def step_size_panel(made: Glide) -> Panel:
    """Trajectories from exact draws, with the same flicks for every step size."""
    kernel, rng = made.kernel, np.random.default_rng(0)
    sizes = np.geomspace(0.02, 3, 40)
    with np.errstate(all="ignore"):
        state = kernel.init(truth_of(kernel.target).draw(rng, _TRIALS))
        start = state.with_momentum(kernel.metric.draw_momentum(rng, _TRIALS))
        ends = [leapfrog(kernel.transform, kernel.metric, start, size, _TRIAL_STEPS) for size in sizes]
        log_alpha = np.array([energy(kernel.metric, start) - energy(kernel.metric, end) for end in ends])
    accepted, diverged = acceptance_probability(log_alpha), ~(log_alpha > -MAX_ENERGY_ERROR)
    return Panel(
        f"{_TRIALS} trajectories of {_TRIAL_STEPS} leapfrog steps, from exact draws",
        Axis("step size", sizes[0], sizes[-1], log=True),
        Axis("share", -0.03, 1.05),
        [
            Layer("line", "accepted", sizes, accepted.mean(axis=1), label="accepted"),
            Layer("line", "rejected", sizes, diverged.mean(axis=1), dash=True, label="diverged"),
            vline(kernel.step_size, "ink", label="your step size"),
        ],
        "The shares of trajectories that are accepted and that diverge, against the step size.",
    )


@section("step-size", "How long can a step be?")
def step_size(outcome: Outcome[Glide], settings: Settings) -> Iterator[Block]:
    yield (
        "A random walk's acceptance fades gradually as its steps grow. The leapfrog's holds up, and then "
        "falls off a cliff: with the identity as mass matrix, at about twice the target's *narrowest* "
        "standard deviation. Past it, each step overshoots by more than the last. Warm-up usually aims at 80 "
        "to 90% acceptance, just short of the cliff. A target whose width varies has no one safe step size."
    )
    yield Figures([outcome.derived(step_size_panel)], height=280)


def against_a_walk(made: Glide) -> tuple[Panel, str]:
    """A tuned random walk that keeps one step for each of the puck's gradients."""
    target, draws = made.kernel.target, made.run.draws[0, :, 0]
    stride = round(made.gradients_a_step)
    tuned = run_chains(Adaptive.on(target), draws=0, warmup=200, chains=8)
    walker, start = replace(tuned.kernel, target=target), tuned.warmup[0, -1]
    walk = run_chains(walker, draws=stride * len(draws), chains=1, start=start, records=True).draws[0, :, 0]
    lags = np.arange(31)
    theirs = Layer("line", "series2", lags, autocorrelation(walk[None], 30), label="random walk")
    panel = made.draws().autocorrelation(theirs, updates=1)
    words = (
        f"For {target.names[0]}, these {len(draws):,} draws have an ESS of {ess_text(ess_bulk(draws))}. "
        f"The random walk's {len(walk):,} steps, one for each gradient, have {ess_text(ess_bulk(walk))}."
    )
    return replace(panel, title=f"Autocorrelation of {target.names[0]}"), words


@section("random-walk", "Is it worth the gradients?")
def random_walk(outcome: Outcome[Glide], settings: Settings) -> Iterator[Block]:
    panel, words = outcome.derived(against_a_walk)
    yield (
        "Step for step, a well-tuned puck forgets its past far sooner than a random walk whose proposal has "
        "been fitted to the target. But each of its steps costs many gradients, and with one or two unknowns "
        "the walk can be the better buy. HMC pulls away as the unknowns multiply."
    )
    yield Figures([panel], height=260)
    yield Message(words)
    yield LinkTo("compare", "Race them in fifty dimensions", _FIFTY)


_FIFTY = {"target": "normal-nd", "dim": 50, "budget": 3000, "second": "mala"}


@section_without_run("divergences", "What to do about divergences")
def divergences(settings: Settings) -> Iterator[Block]:
    yield f"""
A trajectory has diverged when its energy error passes {MAX_ENERGY_ERROR:,.0f}. It is rejected, so the chain
stays valid in the very long run. But it is being turned away from a narrow region that may hold real mass,
and a run of any practical length is then biased, often with a good R-hat.

1. **Look where they begin.** If they gather in one place, the target is narrow there.
2. **Take smaller steps.** In Stan, raise `adapt_delta`; in PyMC, `target_accept`.
3. **Rewrite the model**, if they persist. In the funnel, x has standard deviation exp(y/2). Sample
   z = x / exp(y/2) instead, and the funnel becomes a plain normal: the *non-centred* form.
"""
    funnel = {"target": "funnel", "sampler": "nuts", "step_size": 0.6, "mass": "identity"}
    yield Change("Show divergences in the funnel", lambda _: funnel)


SECTIONS = (step_size, random_walk, divergences)

MATHS = r"""
Give the position $x$ a **momentum** $p \sim N(0, M)$, where $M$ is the **mass matrix**. The pair has a
density proportional to $e^{-H}$, with the energy

$$
H(x,p) = -\log\tilde\pi(x) + \tfrac12\, p^\top M^{-1} p.
$$

A frictionless puck keeps $H$ constant. One **leapfrog** step of size $\varepsilon$ approximates its motion:

$$
p \leftarrow p + \tfrac\varepsilon2 \nabla\log\tilde\pi(x), \qquad
x \leftarrow x + \varepsilon M^{-1} p, \qquad
p \leftarrow p + \tfrac\varepsilon2 \nabla\log\tilde\pi(x).
$$

Between two steps, the two half updates of $p$ merge into one. After all the steps, accept the end
$(x', p')$ with probability

$$
\alpha = \min\left(1,\ e^{H(x,p) - H(x',p')}\right).
$$

**Why it works.** Reverse the final momentum, and the same steps lead back to the start. Each update also
preserves volume, since it shifts one of $x$ and $p$ by a function of the other. So the proposal needs no
Hastings term, and $\alpha$ is the Metropolis rule for $e^{-H}$. Dropping $p$ leaves $x$ following $\pi$.
The energy error shrinks like $\varepsilon^2$.

**The mass matrix.** If $M^{-1}$ is the target's covariance, the puck moves as it would on a round target.

**NUTS** doubles the trajectory, forwards or backwards in time at random. With $\rho$ the sum of its momenta,
it stops once $p^\top M^{-1}\rho \le 0$ at either end. As in Stan, the check is also made within each half,
and across the join. The next position is drawn from the points, with weights $e^{-H}$ within each half and
a preference for the newer half.

A parameter with bounds is sampled as its log or its logit, with the Jacobian added to $\log\tilde\pi$.
"""

READING = [
    "Neal, “MCMC using Hamiltonian dynamics”, in the *Handbook of Markov Chain Monte Carlo* (2011).",
    "Betancourt, “A conceptual introduction to Hamiltonian Monte Carlo”, arXiv:1701.02434 (2017).",
    "Hoffman and Gelman, “The No-U-Turn sampler”, *Journal of Machine Learning Research* 15 (2014).",
]
