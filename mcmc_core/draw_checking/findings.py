"""All the checks of one run, in order: the marginals, the modes, the conditionals, and then the cause."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from mcmc_core.base import Array, Notice
from mcmc_core.diagnostics import ESS_LIMIT, ess_bulk, ess_tail, ess_text
from mcmc_core.draw_checking import rejections
from mcmc_core.draw_checking.conditionals import MOST_PARAMETERS, Conditionals
from mcmc_core.draw_checking.differences import Check, failed, run_checks
from mcmc_core.draw_checking.matched import Joint, Matched
from mcmc_core.draw_checking.mistakes import REJECTIONS, likely_mistakes
from mcmc_core.draw_checking.outliers import outlier_effects, warmup_effects, warmup_length
from mcmc_core.draw_checking.rounding import is_whole
from mcmc_core.draw_checking.suspects import find_suspects, moves_as_one
from mcmc_core.inference.leave_one_out import psis_loo
from mcmc_core.numerics.whole_numbers import WholeNumbers

_DRAWS_DUE = 8  # a right sampler misses a mode where this many effective draws belong once in 3,000 runs
_LEAST_DRAWS = 100  # in a chain, for its conditionals to be checked
_NEVER_REPEATS = Notice(
    "never_repeats",
    "The chains move as a Metropolis walk does, yet never repeat a point. Either rejected steps were not "
    "recorded, which is a mistake, or the draws were thinned. Store the current point after every step, "
    "rejected or not, and check again.",
)
_HEAVY_WEIGHTS = Notice(
    "heavy_weights",
    "A few weights dwarf the rest, so the Monte Carlo error is unknown and the draws cannot be judged. "
    "Check that each weight is target ÷ proposal, and use a proposal with heavier tails than the target.",
)


@dataclass
class Findings:
    checks: list[Check] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    mistakes: list[Notice] = field(default_factory=list)
    suspects: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    inconclusive: Notice | None = None  # why the run cannot be called right, even with no differences


def examine(matched: Matched, *, own_sampler: bool, weights: Array | None) -> Findings:
    reference, joint = matched.reference, matched.joint
    everything = joint.draws if joint else np.dstack([matched.draws, matched.defined])
    if fault := _malformed(everything, joint):
        return Findings(differences=[fault])
    is_a_students_chain = weights is None and not own_sampler
    # The checks begin after any warm-up, so that a second mistake shows behind it.
    warmup = warmup_length(matched.draws, reference) if weights is None else 0
    early, kept = list(warmup_effects(matched.draws, warmup, reference))[:1], matched.draws[:, warmup:]
    checks = run_checks(kept, reference) + run_checks(matched.defined[:, warmup:], matched.defined_reference)
    wrong = _clearest(failed(checks)) or list(outlier_effects(kept, reference))
    is_wrong = bool(wrong) and any(check.name in reference.names for check in failed(checks) or checks)
    ess = _least_ess(everything[:, warmup:], matched)
    found = Findings(checks, early + wrong, inconclusive=_too_few(ess))

    if missed := reference.missed_mode(kept):
        mode, mass = missed
        if found.differences or mass * ess > _DRAWS_DUE:
            found.differences.insert(0, f"they never reach {mode}")
        else:
            advice = "Run for longer, or with larger steps."
            found.inconclusive = _too_short(f"they have not yet reached {mode}. {advice}")
    if early and not own_sampler:
        advice = f"Warm-up was left in. Discard at least the first {2 * warmup:,} draws of each chain."
        found.mistakes.append(Notice("warmup_left_in", advice))
    if joint and joint.target.dim == 1 and reference.names:  # its only conditional is its marginal
        found.suspects += reference.names if is_wrong and not own_sampler else []
    elif joint and not own_sampler:
        is_wrong |= _check_conditionals(joint, warmup, found)
    if is_a_students_chain and reference.names and not any(m.code == "stale_values" for m in found.mistakes):
        _name_mistakes(kept, matched, found, is_wrong)
    if weights is not None and (found.differences or found.inconclusive) and _has_infinite_variance(weights):
        return Findings(checks, inconclusive=_HEAVY_WEIGHTS)
    return found


def _malformed(draws: Array, joint: Joint | None) -> str:
    if missing := np.count_nonzero(~np.isfinite(draws).all(axis=2)):
        return f"{'1 draw is' if missing == 1 else f'{missing:,} draws are'} missing or infinite"
    if joint:
        for i in np.flatnonzero(joint.target.whole).tolist():
            if not is_whole(draws[:, :, i]):
                return f"{joint.target.names[i]} is a whole number, but some of its draws are not"
    return ""


def _check_conditionals(joint: Joint, warmup: int, found: Findings) -> bool:
    """Whether any fails. What is said of them goes first, since it points to the line that is wrong."""
    draws, names = joint.draws[:, warmup:], joint.target.names
    if draws.shape[1] < _LEAST_DRAWS:
        return _left_out(f"a chain needs {_LEAST_DRAWS} draws", found)
    conditionals = Conditionals(draws, joint.unrounded[:, warmup:], joint.target)
    if conditionals.is_spoilt:
        return _left_out("the draws must be saved with more digits", found)
    if len(names) > MOST_PARAMETERS:
        found.notes.append(
            f"Full conditionals were checked for {len(conditionals.tested)} of the parameters."
        )
    failures = [
        each for each in map(conditionals.misfit, conditionals.tested) if each.errors_off > conditionals.limit
    ]
    suspects, mistake = ([], None) if moves_as_one(draws) else find_suspects(conditionals, failures)
    found.suspects += [suspect.name for suspect in suspects]
    found.mistakes += [mistake] if mistake else []
    if failures:
        worst = suspects[0] if suspects else max(failures, key=lambda failure: failure.errors_off)
        given = "the other parameters" if len(names) != 2 else next(n for n in names if n != worst.name)
        found.differences.insert(0, f"given {given}, the draws of {worst.name} {worst.how}")
    if conditionals.impossible > 0.01:
        share = f"{conditionals.impossible:.0%}"
        found.differences.insert(0, f"{share} of the draws are impossible under the target")
    return bool(failures)


def _left_out(need: str, found: Findings) -> bool:
    found.notes.append(f"The full conditionals were not checked: for that, {need}.")
    if not found.checks:  # and so nothing was
        found.inconclusive = found.inconclusive or Notice("not_checked", found.notes[-1])
    return False


def _name_mistakes(draws: Array, matched: Matched, found: Findings, is_wrong: bool) -> None:
    """The moves alone never make a run wrong, since a right walk that is thinned can move in the same way."""
    reference, target = matched.reference, matched.reference.target
    evidence = rejections.evidence_from_moves(draws, target) if target else -math.inf
    may_have_dropped = evidence > rejections.SUGGESTIVE
    if may_have_dropped and not is_wrong and target and target.dim == 1:
        is_wrong = rejections.is_short_of_rejections(draws, target, reference.marginals[0])
        found.differences += ["they are too few where a step is most often rejected"] * is_wrong
    if is_wrong:
        found.mistakes += [REJECTIONS] if may_have_dropped else likely_mistakes(draws, reference)
    elif evidence > rejections.CONVINCING and not found.differences:
        found.mistakes.append(REJECTIONS)
        found.inconclusive = _NEVER_REPEATS
    if not found.mistakes and rejections.walks_without_repeats(draws):
        found.notes.append(rejections.NO_REPEATS)


def _has_infinite_variance(weights: Array) -> bool:
    _, pareto_k = psis_loo(-np.log(weights[weights > 0]), 1)
    return 0.5 < pareto_k < math.inf


def _clearest(checks: Sequence[Check]) -> list[str]:
    """The worst of each kind first. A quantile is quoted only where mean and sd do not already differ."""
    kinds = ("mean", "sd", "correlation", "quantile")
    ordered = sorted(checks, key=lambda check: (kinds.index(check.kind), -check.errors_off))
    texts, named = [], set()
    for check in ordered:
        if check.kind != "quantile" or check.name not in named:
            texts.append(check.text)
        named.add(check.name)
    return texts


def _least_ess(draws: Array, matched: Matched) -> float:
    """NaN if a parameter never moves, unless it is a whole number that may be all but certain."""
    parts = matched.reference, matched.defined_reference
    marginals = {
        name: exact for part in parts for name, exact in zip(part.names, part.marginals, strict=True)
    }
    target = matched.joint.target if matched.joint else None
    sizes = []
    for i, name in enumerate(target.names if target else marginals):
        x, exact = draws[:, :, i], marginals.get(name)
        if exact is None:
            may_stay = target is not None and any(target.whole) and target.whole[i]
        else:
            may_stay = isinstance(exact, WholeNumbers) and exact.pdf(x[0, :1])[0] > 0.99
        if np.ptp(x) or not may_stay:
            sizes += [ess_bulk(x), ess_tail(x)]
    return float(np.min(sizes or math.nan))


def _too_few(ess: float) -> Notice | None:
    if ess >= ESS_LIMIT:
        return None
    worth = "they are too few, or never move" if np.isnan(ess) else f"their ESS is {ess_text(ess)}"
    advice = "Run for longer, or with a better step size."
    return _too_short(f"{worth}, and {ESS_LIMIT} effective draws are needed. {advice}")


def _too_short(why: str) -> Notice:
    return Notice("too_short_to_tell", f"The run is too short to tell whether the draws are right: {why}")
