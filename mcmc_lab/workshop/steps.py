"""The steps that the workshop's paths are made of. All text is plain."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Step:
    """The scene is the lesson's `scenario`, or its defaults, paused at `tick`, with a `section` open."""

    title: str
    route: str
    scenario: str = ""
    tick: int | None = None
    section: str = ""
    say: str
    ask: str
    misconception: str
    answer: str


STEPS = {
    "chain": Step(
        title="What is a Markov chain?",
        route="markov_chains",
        tick=0,
        say="Tomorrow's weather depends on today's and on nothing earlier. The arrows that leave a state "
        "hold the chances of the next day, and make one row of the matrix P. Step forward five times, then "
        "play, and watch the share of visits settle.",
        ask="If we start on a snowy day, not a rainy one, what share of days is rainy in the long run?",
        misconception="The start leaves a lasting mark, or the token itself comes to rest.",
        answer="Still 2/5. The token never stops. It is the share of its visits that settles, on π.",
    ),
    "period": Step(
        title="Stationary is not the same as limiting",
        route="markov_chains",
        scenario="periodic",
        section="long-run",
        say="Two urns share four balls. At each step one ball, picked at random, changes urn, and the state "
        "is the count in the first. A distribution π is stationary if one step leaves it as it was: "
        "πP = π. This "
        "chain has one, and the visits approach it. Then scroll to the last chart, the distance from π.",
        ask="One of four balls changes urn at each step. Ours starts empty. What is the chance that it holds "
        "one ball after exactly 1,000 steps?",
        misconception="Every chain with a stationary distribution converges to it.",
        answer="Zero, though π gives it 1/4: after an even number of steps the count is even. A finite chain "
        "has one limit from every start exactly when it has a single closed class, and that class is "
        "aperiodic.",
    ),
    "why": Step(
        title="Why sample at all?",
        route="why_sample",
        say="Seven of ten patients recovered. The posterior says which recovery rates are still plausible. "
        "Every question about it is an integral, and a pile of draws turns each integral into an average.",
        ask="If we take a hundred times as many draws, what gets ten times smaller?",
        misconception="More draws make the posterior narrower.",
        answer="The Monte Carlo error, which falls as 1/√n. Only more patients narrow the posterior.",
    ),
    "inverse": Step(
        title="Draws from a uniform number",
        route="inverse_transform",
        tick=1,
        say="A uniform u rises, meets the CDF and drops. Step through a few, then play. Point at the flat "
        "autocorrelation: this is what independent draws look like, and it is the standard to beat.",
        ask="Where do most draws land: where the CDF is high, or where it is steep?",
        misconception="Where it is high.",
        answer="Where it is steep, since a steep stretch catches more values of u. Its slope is the density.",
    ),
    "rejection": Step(
        title="Rejection, and where it gives out",
        route="rejection_importance",
        section="dimension",
        say="With no CDF, throw darts under an envelope and keep those under the target. The draws are "
        "exact. Then show the open section, where the same idea meets many dimensions.",
        ask="An envelope accepts 2 darts in 3 in one dimension. About how many does it accept in twenty?",
        misconception="The cost grows in proportion to the dimension.",
        answer="(2/3)²⁰, about 1 in 3,300: the losses multiply. So we stop throwing afresh, and walk "
        "instead.",
    ),
    "bridge": Step(
        title="Build a chain for a target",
        route="chains_to_mcmc",
        tick=0,
        say="So far the matrix was given and we found π. Now π is given and we want a matrix. Step through "
        "the entries: each is the chance to propose times the chance to accept. The rest goes on the "
        "diagonal.",
        ask="The weights are 2, 3 and 5. What happens to the matrix if they become 200, 300 and 500?",
        misconception="We must know the normalising constant before we can sample.",
        answer="Nothing. α uses only ratios of weights, so the constant cancels. That is why MCMC is useful.",
    ),
    "step": Step(
        title="One Metropolis step",
        route="metropolis_hastings",
        tick=1,
        say="The same rule on a continuous target. Step forward and read each move aloud: the proposal, the "
        "two heights, α, u and the verdict. Let the room call the verdict. Then play.",
        ask="A proposal is rejected. What do we write down for that step?",
        misconception="Nothing: we try again until a move is accepted.",
        answer="The old point, once more. The repeats are how high places get their due share of the draws.",
    ),
    "size": Step(
        title="Too small, about right, too large",
        route="metropolis_hastings",
        scenario="side-by-side",
        say="All three chains have the right target, and would get there in the end. Play, and compare how "
        "much each has learnt by the same step. ESS counts what a run is worth in independent draws.",
        ask="Which chain has the highest acceptance rate, and is it the best?",
        misconception="The more proposals are accepted, the better.",
        answer="The one with small steps, and no: it barely moves. Judge by ESS, not by acceptance.",
    ),
    "broken": Step(
        title="One wrong line",
        route="break_it",
        say="This proposal favours some states. The Hastings term, q(x|y) / q(y|x), is the factor in α that "
        "makes up for that. Have the room predict what happens without it, and then turn on the switch. The "
        "trace will look healthy, and the shares will settle firmly, on the wrong distribution.",
        ask="Will a much longer run repair the broken sampler?",
        misconception="A chain that has converged has converged to the target.",
        answer="No. It converges to another distribution, and a longer run only makes the wrong "
        "answer more precise.",
    ),
    "gibbs": Step(
        title="One coordinate at a time",
        route="gibbs",
        scenario="ridge",
        tick=1,
        say="Gibbs draws each coordinate from its distribution given the newest value of the other. "
        "There is nothing "
        "to tune and nothing is rejected. Play, then move the correlation slider towards 0.",
        ask="Every move is accepted. Are the draws independent?",
        misconception="No rejections means no waste.",
        answer="No. After k sweeps their correlation is ρ²ᵏ, so on a narrow ridge the chain crawls. Drawing "
        "both coordinates together, called blocking, removes it.",
    ),
    "trust": Step(
        title="When the checks are fooled",
        route="diagnostics",
        scenario="same-mode",
        say="In real work there is no exact curve, so we run four chains and ask whether they agree. "
        "R-hat compares their spread together with the spread of each, and is near 1 when they do. Read "
        "out R-hat and ESS, and only then point at the histogram. Next, scatter the starts.",
        ask="R-hat is near 1 and the ESS is large. Is the answer right?",
        misconception="Good diagnostics prove convergence.",
        answer="Not here: no chain has seen the second mode. Diagnostics can show failure, never prove "
        "success.",
    ),
    "race": Step(
        title="A fair race",
        route="compare",
        scenario="modes",
        say="HMC follows the target's slope, like a puck on ice. Tempering swaps places with chains on "
        "flatter copies of it. Each sampler gets the same number of evaluations, warm-up included. Play, "
        "then read the table. Then try the scenario with fifty dimensions, where another sampler wins.",
        ask="Is the sampler with the highest ESS the winner?",
        misconception="There is one best sampler, and ESS finds it.",
        answer="Only if its answer is right. A sampler stuck in one mode can have a fine ESS. The target "
        "decides.",
    ),
    "em": Step(
        title="Sampling inside an optimiser",
        route="monte_carlo_em",
        say="EM climbs a likelihood by averaging over missing data. When that average has no formula, we "
        "simulate it. Compare the run with a fixed sample size and the one whose sample grows.",
        ask="With a fixed sample size, do more iterations remove the jitter?",
        misconception="Monte Carlo EM samples a posterior, or settles by itself.",
        answer="No. It is an optimiser that returns one point, and its noise fades only if the sample grows.",
    ),
    "drug": Step(
        title="A real experiment",
        route="drug_effect",
        scenario="beetles",
        say="Each point of the walk is an intercept and a slope, and so a whole dose-response curve. Play, "
        "and watch the curves pile up into a band. ED50 is the dose at which half the subjects respond.",
        ask="How do we get an interval for ED50, which is not one of the two parameters?",
        misconception="It needs a new model, or a normal approximation.",
        answer="Work out −β₁/β₂ for every draw, read off quantiles, and undo the logarithm of the dose. Any "
        "function of the draws is a draw too.",
    ),
    "own-table": Step(
        title="Fit and check your own table",
        route="drug_effect",
        section="own-data",
        say="Everyone uploads or pastes a table of doses and outcomes, or takes the migraine example. "
        "Scroll down and check what was read, then the warnings, then predicted against observed. Last, "
        "download the report.",
        ask="The chains converged, but there is a warning about extrapolation. Can you report the ED50?",
        misconception="If the sampler converged, the answer is sound.",
        answer="Only with that warning beside it. Convergence says that we computed this model's answer. It "
        "does not say that the data reach the dose in question, or that the model fits.",
    ),
}
