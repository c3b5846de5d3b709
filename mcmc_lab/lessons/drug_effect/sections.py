"""What Explore says above and under the picture."""

from collections.abc import Iterator

from mcmc_lab.lesson_kit import Outcome, Settings, number, section
from mcmc_lab.lesson_kit.blocks import Block, Columns, Controls, Figures, LinkTo, Note, Table
from mcmc_lab.lessons.drug_effect import figures
from mcmc_lab.lessons.drug_effect.walk import Walk

INTRODUCTION = (
    "At which dose do half the subjects respond? That dose is the ED50. The story's intercept is written "
    "**β₁** here, and its slope **β₂**. Each pair is one curve, and the chain visits each curve as often as "
    "the data and the prior support it."
)


def above(settings: Settings) -> Iterator[Block]:
    if settings["data"] == "edited":
        yield Controls(["table"])
        yield Note("Your table is never put in a link or the page's address, and no other visitor sees it.")
    if settings["prior"] == "normal":
        yield Controls(["mean_intercept", "sd_intercept", "mean_slope", "sd_slope", "correlation"])


def below(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield LinkTo("dose_response", "Fit your own table, with a figure and a report")


@section("likelihood", "The curve and its likelihood")
def likelihood(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield (
        "A subject given x, the dose or its logarithm, responds with probability "
        "p = 1 / (1 + exp(−β₁ − β₂x)). So the **log odds**, log(p / (1 − p)), follow the line β₁ + β₂x.\n\n"
        "A curve's **likelihood** is the chance that it gives to what was seen: a factor p for each subject "
        "who responded, and 1 − p for each who did not. That product is tiny, so the table adds up its "
        "logarithms. Move the curve to bring the sum as near 0 as you can."
    )
    yield Controls(["hand_middle", "hand_rise"])
    curve = outcome.derived(figures.hand_curve)
    header = [outcome.detail.trial.dose_label, "Responded", "p", "Log likelihood"]
    rows = [*curve.rows, ["Sum", "", "", number(curve.log_likelihood)]]
    yield Columns([[Figures([curve.panel])], [Table(header, rows, label="Likelihood")]])
    by_data, by_prior, height = map(number, curve.against_peak)
    yield (
        f"Your curve has β₁ = {number(curve.intercept)} and β₂ = {number(curve.slope)}. Against the curve at "
        f"the posterior's peak, it has **{by_data}** times the likelihood and **{by_prior}** times the "
        f"prior. Their product, **{height}**, decides whether a chain at the peak would move to it."
    )


@section("prior", "From prior to posterior")
def prior(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield (
        "The **prior** says which curves are plausible before any data. Multiply it by the likelihood and "
        "you have π̃, the **posterior** up to a constant, which is all that the chain needs.\n\n"
        "N(0, 10²) is a normal distribution with mean 0 and standard deviation 10. The weak prior puts it "
        "on the log odds at the mean dose, and on their rise per standard deviation of x, so it means the "
        "same in any units. A prior on β₁ and β₂ themselves does not. To give them your own means, standard "
        "deviations and correlation, choose the correlated normal prior."
    )
    yield Figures(outcome.derived(figures.prior_and_posterior))
    header = ["Exact answer under each prior", "Slope β₂, mean ± sd", "ED50 as a dose, with its 95% interval"]
    yield Table(header, outcome.derived(figures.prior_table), label="The answer under each prior")


@section("proposals", "Round or shaped steps")
def proposals(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield (
        "A steeper curve needs another intercept to keep passing through the data, so the posterior is a "
        "ridge. A **round** step is equally long in β₁ and β₂, and must be short to stay on it. A **shaped** "
        "step is stretched along it, by the curvature at the peak. Here are the first 300 steps of each, "
        "with the whole run's ESS for β₁ or β₂, whichever is lower. The axes differ in scale, so a round "
        "step may look flat.\n\n"
        "The further the doses lie from x = 0, the thinner the ridge: choose the budworms or the beetles. "
        "Subtracting the mean dose makes β₁ the log odds amid the data. Intercept and slope are then nearly "
        "uncorrelated, so round steps move freely."
    )
    yield Controls(["centred"])
    yield Figures(outcome.derived(figures.proposals_compared))


@section("ed50", "Reading ED50")
def ed50(outcome: Outcome[Walk], settings: Settings) -> Iterator[Block]:
    yield (
        "Each draw's curve crosses one half at x = −β₁/β₂. The middle 95% of those values is the credible "
        "interval, "
        "and undoing any logarithm turns it into doses. Report the median: a ratio like this has no mean."
        "\n\nED50 is where half the *subjects* respond, not where the drug has half its greatest effect. In "
        "the migraine trial the first is near 280, beyond every dose given, and the second is about 10."
    )
    yield Figures([outcome.derived(figures.ed50_panel)], height=280)


SECTIONS = (likelihood, prior, proposals, ed50)

MATHS = r"""
Of $n_i$ subjects given $x_i$, $y_i$ respond, each independently with probability

$$
p_i = \frac{1}{1 + e^{-\beta_1 - \beta_2 x_i}}.
$$

The unnormalised posterior is the prior times the likelihood:

$$
\tilde\pi(\beta) = \text{prior}(\beta) \prod_i p_i^{\,y_i} (1 - p_i)^{n_i - y_i}.
$$

It is the target, not the proposal. The proposal is $\beta' = \beta + sLz$, with $z$ standard normal and $s$
the step size. For a shaped step, $LL^\top$ is the covariance of the normal that fits $\tilde\pi$ at its peak;
for a round one, $L$ is a multiple of the identity. Both are symmetric, so

$$
\alpha = \min\left(1,\ \tilde\pi(\beta') / \tilde\pi(\beta)\right).
$$

A share $p$ of subjects respond at $x = \big(\log\frac{p}{1-p} - \beta_1\big) / \beta_2$, which for ED50 is
$-\beta_1/\beta_2$.

With only two parameters, $\tilde\pi$ can also be summed over a fine grid. That **quadrature** gives the
contours and the exact answers here. With ten parameters it could not, and the chain would still work.
"""

READING = [
    "Gelman et al., *Bayesian Data Analysis* (2013), section 3.7: the bioassay.",
    "Bliss, “The calculation of the dosage-mortality curve”, *Annals of Applied Biology* (1935): "
    "the beetles.",
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 7.",
]
