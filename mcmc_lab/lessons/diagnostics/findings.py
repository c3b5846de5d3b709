"""What the checks say about a run, and what the exact answer says about the checks."""

import numpy as np

from mcmc_core import diagnostics
from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT
from mcmc_core.samplers.starts import scale_of
from mcmc_lab.lesson_kit import Estimate, Verdict, estimate_centre, judge, number
from mcmc_lab.lesson_kit.estimates import FAR_OFF, with_plane
from mcmc_lab.lessons.diagnostics.chains import CHAINS, Chains

_TAILS = (0.05, 0.95)
NOTABLE_MASS = 0.01
_NEXT_TO_NEVER = 1e-4  # draws expected in a whole run


def estimates(chains: Chains) -> list[Estimate]:
    """The watched parameter's centre, with its bulk ESS, and its outer quantiles, with its tail ESS."""
    kept = chains.kept
    centre, tail_ess = estimate_centre(chains.name, kept, chains.distribution), diagnostics.ess_tail(kept)
    quantiles = zip(_TAILS, np.quantile(kept, _TAILS), chains.distribution.ppf(np.array(_TAILS)), strict=True)
    return [
        with_plane(centre, chains.target, chains.run.draws),
        *(
            Estimate(
                f"{p:.0%} quantile of {chains.name}",
                float(value),
                diagnostics.mcse_quantile(kept, p),
                float(exact),
                ess=tail_ess,
                rhat=centre.rhat,
                chains=CHAINS,
            )
            for p, value, exact in quantiles
        ),
    ]


def alarms(chains: Chains, found: list[Estimate]) -> list[str]:
    """The checks that fail. None of them knows the exact answer."""
    centre, tail, _ = found
    assert centre.rhat is not None and centre.ess is not None and tail.ess is not None
    failed = {
        "R-hat": not centre.rhat <= RHAT_LIMIT,
        "bulk ESS": not centre.ess >= ESS_LIMIT,
        "tail ESS": not tail.ess >= ESS_LIMIT,
        f"{chains.run.divergences:,} divergences": chains.run.divergences > 0,
    }
    return [check for check, fails in failed.items() if fails]


def unvisited(chains: Chains) -> tuple[float, float]:
    """The target's mass below the lowest kept draw, and above the highest."""
    below, up_to = chains.distribution.cdf(np.array([chains.kept.min(), chains.kept.max()]))
    return float(below), float(1 - up_to)


def _stray(chains: Chains) -> float | None:
    """A kept draw further out than a settled chain would go. A few of these hardly move R-hat or ESS."""
    for end, beyond in zip((chains.kept.min(), chains.kept.max()), unvisited(chains), strict=True):
        if beyond * chains.kept.size < _NEXT_TO_NEVER:
            return float(end)
    return None


def verdict(chains: Chains, found: list[Estimate]) -> Verdict:
    if not (usual := judge(found)).trusted:
        return usual
    if (stray := _stray(chains)) is not None:
        place = f"{chains.name} = {number(stray)}, where the target has next to no mass"
        return Verdict(False, f"Do not trust this run: it keeps a draw at {place}. Lengthen the burn-in.")
    if diverged := chains.run.divergences:
        sign = f"{diverged:,} of its steps diverged, so it may be missing a part of the target"
        return Verdict(False, f"Do not trust this run: {sign}. Try smaller steps, or the random walk.")
    return usual


def remarks(chains: Chains, found: list[Estimate]) -> list[str]:
    said = [f"The chains accepted {chains.run.acceptance:.0%} of their moves."]
    if len(set(sizes := chains.settings["size"] * scale_of(chains.target))) > 1:
        (x, y), (in_x, in_y) = chains.target.names, map(number, sizes)
        said.append(f"The step size is {in_x} in {x} and {in_y} in {y}, in proportion to their widths.")
    ends = zip(("below", "above"), (chains.kept.min(), chains.kept.max()), unvisited(chains), strict=True)
    said += [
        f"No draw of {chains.name} lies {side} {number(end)}, where the target has {mass:.0%} of its mass."
        for side, end, mass in ends
        if mass > NOTABLE_MASS
    ]
    if failed := alarms(chains, found):
        return [*said, f"Without the exact answer, these would warn you: {', '.join(failed)}."]
    if _stray(chains) is not None or any(e.errors_off > FAR_OFF or e.missed or e.misfit for e in found):
        return [
            *said,
            "Every check passes, and only the exact answer shows the error: the checks are fooled.",
        ]
    return [*said, "R-hat, bulk ESS (first row) and tail ESS (other rows) all pass."]
