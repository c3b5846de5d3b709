"""What Explore says under the picture."""

from collections.abc import Iterator

from mcmc_core import diagnostics
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_text, rhat_text
from mcmc_lab.lesson_kit import Outcome, Settings, number, section, section_without_run
from mcmc_lab.lesson_kit.blocks import Block, Figures, LinkTo, Slot, Table
from mcmc_lab.lessons.compare.scenarios import SCENARIOS as RACES
from mcmc_lab.lessons.diagnostics import pictures, studies
from mcmc_lab.lessons.diagnostics.chains import Chains
from mcmc_lab.lessons.diagnostics.gallery import exhibits
from mcmc_lab.lessons.diagnostics.scenarios import SHORT_BURN_IN

INTRODUCTION = (
    "With no exact answer to compare with, when can you trust a run? Start four chains far apart, then ask "
    "whether they have come to agree (**R-hat**) and how many independent draws they are worth (**ESS**)."
)


def _advice(aim: str, here: str, otherwise: str) -> str:
    return f"- **Aim for** {aim}\n- **This run:** {here}\n- **If it fails,** {otherwise}"


@section("burn-in", "How much burn-in?")
def burn_in(outcome: Outcome[Chains], settings: Settings) -> Iterator[Block]:
    yield (
        "The first steps tell you where the chains started, not where the target is. **Burn-in**, or "
        "warm-up, discards them. Too little leaves a bias; too much only widens the error."
    )
    yield Figures([outcome.derived(studies.burn_in_plot)])
    yield _advice(
        "a burn-in past the point where the estimate levels out.",
        f"{outcome.detail.first - 1:,} steps of each chain are discarded.",
        "discard more. If the estimate never levels out, the run is too short.",
    )
    yield LinkTo("diagnostics", "Try starts that are much further out", SHORT_BURN_IN.values)


@section("ranks", "Trace and rank plots")
def ranks(outcome: Outcome[Chains], settings: Settings) -> Iterator[Block]:
    chains = outcome.detail
    yield (
        "Long traces hide one another. So pool the draws, rank them from lowest to highest, and make a "
        "histogram of each chain's ranks: a **rank plot**. Chains that see the same distribution get an even "
        "share of every rank."
    )
    yield Figures([pictures.trace_plot(chains.kept, chains.name), pictures.rank_plot(chains.kept)])
    share = (diagnostics.ranks(chains.kept) > (chains.kept.size + 1) / 2).mean(axis=1)
    yield _advice(
        "flat histograms, with about 50% of each chain above the pooled median.",
        f"the chains have {', '.join(f'{part:.0%}' for part in share)} of their draws above it.",
        "read the shape. A slope is a chain that sits too high or low, a U is one that is too wide, and a "
        "spike is one that stuck. Change the step size, or run for longer.",
    )


@section("ess", "Autocorrelation and ESS")
def ess(outcome: Outcome[Chains], settings: Settings) -> Iterator[Block]:
    kept = outcome.detail.kept
    yield (
        "Each draw resembles the last. The **autocorrelation** ρₖ measures how much, k steps apart. Its sum "
        "gives τ = 1 + 2(ρ₁ + ρ₂ + …), the steps that one independent draw costs, so N draws have an "
        "**effective sample size** of N/τ. *Bulk* ESS serves the centre, and *tail* ESS the 5% and 95% "
        "quantiles."
    )
    yield Figures([pictures.autocorrelation_plot(kept)])
    bulk, tail = diagnostics.ess_bulk(kept), diagnostics.ess_tail(kept)
    yield _advice(
        f"bulk and tail ESS above {ESS_LIMIT}. Believe them only once R-hat passes.",
        f"{kept.size:,} draws have a bulk ESS of {ess_text(bulk)} (τ = {number(kept.size / bulk, 2)}) and a "
        f"tail ESS of {ess_text(tail)}, with R-hat {rhat_text(diagnostics.rhat(kept))}.",
        "run for longer: twice the run should give twice the ESS. If it does not, change the sampler.",
    )


@section("rhat", "Split R-hat")
def rhat(outcome: Outcome[Chains], settings: Settings) -> Iterator[Block]:
    chains = outcome.detail
    yield (
        "**R-hat** is the spread of all the draws, divided by the spread within one chain. It is near 1 when "
        "each chain covers the whole. Every chain is first **split** in two, so that one which still drifts "
        "disagrees with itself."
    )
    yield Figures([pictures.halves_plot(chains.kept, chains.name)])
    yield _advice(
        f"R-hat of {RHAT_LIMIT} or less, for every parameter, with four chains from scattered starts.",
        f"R-hat is {rhat_text(diagnostics.rhat(chains.kept))}.",
        "see which bars differ. First halves against second: discard more. One chain against another: run "
        "for longer, or suspect several modes.",
    )


@section("mcse", "Monte Carlo error, put to the test")
def mcse(outcome: Outcome[Chains], settings: Settings) -> Iterator[Block]:
    yield (
        "The **Monte Carlo standard error** (MCSE) says how far an estimate would move in a new run. For a "
        "mean it is sd/√ESS. If it is honest, estimate ± 2 MCSE covers the truth in about 95 runs of 100. "
        f"Here are {studies.REPEATS} fresh runs with your settings."
    )
    repeats = outcome.derived(studies.repeat)
    yield Figures(studies.coverage_plots(repeats))
    centre, kept = outcome.estimates[0], outcome.detail.kept
    yield _advice(
        "an MCSE under 5% of the parameter's sd, and report only the digits that it supports.",
        f"the MCSE is {number(centre.mcse, 2)}, or {number(100 * centre.mcse / (kept.std() or 1), 2)}% "
        "of the draws' sd.",
        "take more draws: four times as many halve it. It knows nothing of bias, so check R-hat first.",
    )


@section("thinning", "Does thinning help?")
def thinning(outcome: Outcome[Chains], settings: Settings) -> Iterator[Block]:
    yield (
        "**Thinning** keeps one draw in every few. The autocorrelation then looks better, but the estimate "
        "seldom is: the discarded draws held a little information, and nothing replaces it."
    )
    repeats = outcome.derived(studies.repeat)
    thinned = pictures.autocorrelation_plot(outcome.detail.kept[:, ::10], "Autocorrelation, keeping 1 in 10")
    yield Figures([thinned, studies.thinning_plot(repeats)])
    yield (
        "- **Aim to** keep every draw.\n"
        f"- **These runs:** {studies.thinning_in_words(repeats)}\n"
        "- **Thinning pays** when draws are costly to store or to process, since the saving buys a longer "
        "run. Thin by less than τ, the steps that one independent draw costs, and you lose little."
    )


@section_without_run("gallery", "A gallery of failures")
def gallery(settings: Settings) -> Iterator[Block]:
    for exhibit in exhibits(settings["seed"]):
        scenario = exhibit.scenario
        yield f"**{scenario.label}.** {scenario.note}"
        yield Figures(exhibit.panels, height=260)
        rows = [
            [e.name, number(e.value), number(e.exact), rhat_text(e.rhat), ess_text(e.ess)]
            for e in exhibit.estimates
        ]
        yield Table(["", "Estimate", "Exact", "R-hat", "ESS"], rows, label=scenario.label)
        yield f"What warns you: **{', '.join(exhibit.alarms) or 'nothing'}**."
        yield LinkTo("diagnostics", f"Play “{scenario.label}”", {**scenario.values, "seed": settings["seed"]})
        yield "---"
    races = {scenario.id: scenario.values for scenario in RACES}
    yield LinkTo("compare", "See tempering find both modes", races["modes"])
    yield LinkTo("compare", "See the slice sampler enter the funnel's neck", races["funnel"])


@section_without_run("own-draws", "Check your own draws")
def own_draws(settings: Settings) -> Iterator[Block]:
    yield Slot("own-draws", "Checking your own draws")


SECTIONS = (burn_in, ranks, ess, rhat, mcse, thinning, gallery, own_draws)

MATHS = r"""
Split each chain in two, to get $M$ half-chains of $n$ draws, $N = Mn$ in all. Let $W$ be the average variance
within a half-chain, and $B/n$ the variance of their means. Then

$$
\widehat{\mathrm{var}}^{+} = \frac{n-1}{n}\,W + \frac{B}{n}, \qquad
\hat R = \sqrt{\frac{\widehat{\mathrm{var}}^{+}}{W}}.
$$

Until the chains meet, $W$ is too small and $\widehat{\mathrm{var}}^{+}$ too large. With $c_k$ the average
autocovariance at lag $k$,

$$
\rho_k = 1 - \frac{W - c_k}{\widehat{\mathrm{var}}^{+}}, \qquad
\tau = 1 + 2\sum_{k \ge 1} \rho_k,
$$

$$
\mathrm{ESS} = \frac{N}{\tau}, \qquad \mathrm{MCSE} = \frac{\mathrm{sd}}{\sqrt{\mathrm{ESS}}}.
$$

The sum stops at the first pair $\rho_{2j} + \rho_{2j+1}$ that is not positive, since the rest is noise.
Negative autocorrelation can make ESS exceed $N$.

**Ranks.** A variance may not exist, so R-hat and bulk ESS first replace the draw of rank $r$ by the normal
quantile $\Phi^{-1}\big((r - 3/8)/(N + 1/4)\big)$. R-hat is worked out again on each draw's distance from the
median, which catches chains of unequal spread, and the larger value is reported. Tail ESS is the smaller
ESS of the two yes/no series "at or below the 5% quantile" and "at or below the 95% quantile".
"""

READING = [
    "Vehtari, Gelman, Simpson, Carpenter and Bürkner, “Rank-normalization, folding, and localization: an "
    "improved R-hat for assessing convergence of MCMC”, *Bayesian Analysis* (2021).",
    "Robert and Casella, *Monte Carlo Statistical Methods* (2004), chapter 12.",
]
