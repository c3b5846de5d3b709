"""The verdict on a run: it agrees with the exact answer, disagrees with it, or is too short to tell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from mcmc_core.base import Array, Distribution, Notice, Trace
from mcmc_core.diagnostics import ESS_LIMIT, Summary, ess_bulk, ess_tail, ess_text, summarise
from mcmc_core.draw_checking.columns import match_columns, matching_notes
from mcmc_core.draw_checking.differences import Check, failed, run_checks
from mcmc_core.draw_checking.mistakes import REJECTIONS, likely_mistakes
from mcmc_core.draw_checking.outliers import outlier_effects, warmup_effects, warmup_length
from mcmc_core.draw_checking.reference import Reference
from mcmc_core.draw_checking.rejections import judge_rejections, walks_without_repeats

Verdict = Literal["agrees", "disagrees", "too_short"]

_DRAWS_DUE = 8  # a right sampler misses a mode where this many effective draws belong once in 3,000 runs
_SUSPECTED = (
    "their distribution is close, but they move as a Metropolis random walk does and never repeat a point. "
    "Unless the chain was thinned, rejected steps were not recorded: store the point again after each."
)
_NO_REPEATS = (
    "The chains never stay where they are. That is right for Gibbs sampling or a thinned chain, but "
    "Metropolis must repeat its point after each rejection."
)
_OWN_SAMPLER_ADVICE = (
    "The chains may have missed a mode or a narrow region. Try more draws, or another sampler: "
    "tempering for modes, slice for narrow regions."
)


@dataclass(frozen=True)
class Exact:
    """One parameter's exact figures. A mean or sd is None if it does not exist, or cannot be computed."""

    mean: float | None
    sd: float | None
    q025: float
    q50: float
    q975: float


@dataclass(frozen=True)
class Comparison(Summary):
    """A summary, and how the draws stand to the exact answer. Its mappings go by the draws' own names."""

    exact: Mapping[str, Exact]
    marginals: Mapping[str, Distribution]
    reference: Literal["quadrature", "long_run"]
    verdict: Verdict
    differences: tuple[str, ...]
    likely_mistakes: tuple[Notice, ...]
    reference_notes: tuple[str, ...]
    worst_first: tuple[str, ...]  # the compared parameters, by their distance from the exact answer


@dataclass
class _Findings:
    checks: list[Check] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)
    mistakes: list[Notice] = field(default_factory=list)
    inconclusive: str = ""  # why the run cannot be called right, even with no differences


def compare(trace: Trace, reference: Reference, *, own_sampler: bool = False) -> Comparison:
    """No mistake is sought in the draws of MCMC Lab's `own_sampler`, which get advice instead."""
    columns = match_columns(trace.names, reference.names)
    notes = (*reference.notes, *matching_notes(trace.names, reference.names, columns))
    reference = reference.of(list(columns))
    draws = _distinct_chains(trace.draws[:, :, [trace.names.index(name) for name in columns.values()]])
    with np.errstate(all="ignore"):  # a chain may have run off to 1e300
        found = _examine(draws, reference, seek_mistakes=not own_sampler)
        if not own_sampler and not found.mistakes and walks_without_repeats(draws):
            notes = (*notes, _NO_REPEATS)

    summary = summarise(trace, moments={columns[name]: n for name, n in reference.moments.items()})
    verdict: Verdict = "agrees"
    warnings = summary.warnings
    if found.differences:
        answer = "the exact answer" if reference.method == "quadrature" else "the reference run"
        advice = _OWN_SAMPLER_ADVICE if own_sampler else _mistake_text(found.mistakes)
        message = f"The draws disagree with {answer}: {'; '.join(found.differences[:3])}. {advice}"
        verdict, warnings = "disagrees", (Notice("disagrees_with_exact", message.strip()), *warnings)
    elif found.inconclusive:
        message = f"The run is too short to tell whether the draws are right: {found.inconclusive}"
        verdict, warnings = "too_short", (Notice("too_short_to_tell", message), *warnings)
    marginals = dict(zip(columns.values(), reference.marginals, strict=True))
    by_distance = [check.name for check in sorted(found.checks, key=lambda check: -check.errors_off)]
    return Comparison(
        summary.parameters,
        warnings,
        exact={name: _exact(marginal) for name, marginal in marginals.items()},
        marginals=marginals,
        reference=reference.method,
        verdict=verdict,
        differences=tuple(found.differences),
        likely_mistakes=tuple(found.mistakes),
        notes=summary.notes,
        reference_notes=notes,
        worst_first=tuple(
            columns[name] for name in dict.fromkeys([*by_distance, *columns]) if name in columns
        ),
    )


def _mistake_text(mistakes: Sequence[Notice]) -> str:
    opening = "Likely mistake:" if len(mistakes) == 1 else "Likely mistakes, one or more of these:"
    return " ".join([opening, *(mistake.message for mistake in mistakes)]) if mistakes else ""


def _examine(draws: Array, reference: Reference, *, seek_mistakes: bool) -> _Findings:
    if missing := np.count_nonzero(~np.isfinite(draws).all(axis=2)):
        counted = "1 draw is" if missing == 1 else f"{missing:,} draws are"
        return _Findings(differences=[f"{counted} missing or infinite"])
    # The checks begin after any warm-up, so that a second mistake shows behind it.
    warmup = warmup_length(draws, reference)
    early, kept = list(warmup_effects(draws, warmup, reference))[:1], draws[:, warmup:]
    checks = run_checks(kept, reference)
    later = _clearest(failed(checks)) or list(outlier_effects(kept, reference))
    ess = float(np.min([size(x) for x in np.moveaxis(kept, 2, 0) for size in (ess_bulk, ess_tail)]))
    found = _Findings(checks, early + later, inconclusive=_too_few(ess))
    if missed := reference.missed_mode(kept):
        mode, mass = missed
        if found.differences or mass * ess > _DRAWS_DUE:
            found.differences.insert(0, f"they never reach {mode}")
        else:
            found.inconclusive = f"they have not yet reached {mode}. Run for longer, or with larger steps."
    if not seek_mistakes:
        return found
    if early:
        advice = f"Warm-up was left in. Discard at least the first {2 * warmup:,} draws of each chain."
        found.mistakes.append(Notice("warmup_left_in", advice))
    rejections = judge_rejections(kept, reference, already_wrong=bool(later))
    if rejections == "dropped":
        found.mistakes.append(REJECTIONS)
        found.differences += [] if later else ["they never repeat a point, and too many lie in the tails"]
    elif later:
        found.mistakes += likely_mistakes(kept, reference)
    elif rejections == "suspected":
        found.mistakes.append(REJECTIONS)
        found.inconclusive = _SUSPECTED
    return found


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


def _too_few(ess: float) -> str:
    if ess >= ESS_LIMIT:
        return ""
    worth = "they are too few, or never move" if np.isnan(ess) else f"their ESS is {ess_text(ess)}"
    return f"{worth}, and {ESS_LIMIT} effective draws are needed. Run for longer, or with a better step size."


def _exact(marginal: Distribution) -> Exact:
    return Exact(marginal.mean, marginal.sd, *marginal.ppf(np.array([0.025, 0.5, 0.975])).tolist())


def _distinct_chains(draws: Array) -> Array:
    """A chain that is given twice would halve the apparent Monte Carlo variance."""
    return draws[list({chain.tobytes(): i for i, chain in enumerate(draws)}.values())]
