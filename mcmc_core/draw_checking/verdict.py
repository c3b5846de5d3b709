"""The verdict on a run: it agrees with the exact answer, disagrees with it, or cannot be judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mcmc_core.base import Array, Distribution, Notice, Trace
from mcmc_core.base.wording import listed
from mcmc_core.diagnostics import Summary, summarise
from mcmc_core.draw_checking.findings import Findings, examine
from mcmc_core.draw_checking.matched import match
from mcmc_core.draw_checking.reference import Method, Reference

Verdict = Literal["agrees", "disagrees", "too_short", "cannot_tell"]

ANSWERS: dict[Method, str] = {
    "quadrature": "the exact answer",
    "long_run": "the reference run",
    "conditionals": "the full conditionals",
}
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
    reference: Method
    from_run: frozenset[str]  # the names whose figures come from a long run
    verdict: Verdict
    differences: tuple[str, ...]
    likely_mistakes: tuple[Notice, ...]
    suspects: tuple[str, ...]  # the parameters whose own update is at fault
    reference_notes: tuple[str, ...]
    worst_first: tuple[str, ...]  # the compared parameters, by their distance from the exact answer


def compare(
    trace: Trace, reference: Reference, *, own_sampler: bool = False, weights: Array | None = None
) -> Comparison:
    """No mistake is sought in the draws of MCMC Lab's `own_sampler`, which get advice instead.

    `weights` are the importance weights by which the draws have been resampled, if they have.
    """
    with np.errstate(all="ignore"):  # a chain may have run off to 1e300
        matched = match(trace, reference)
        found = examine(matched, own_sampler=own_sampler, weights=weights)
    columns = matched.columns
    summary = summarise(trace, moments={columns[name]: n for name, n in matched.reference.moments.items()})
    suspects = tuple(columns[name] for name in found.suspects)
    verdict: Verdict = "agrees"
    warnings = summary.warnings
    if found.differences:
        message = _disagreement(found, suspects, reference, own_sampler)
        verdict, warnings = "disagrees", (Notice("disagrees_with_exact", message), *warnings)
    elif found.inconclusive:
        verdict = "too_short" if found.inconclusive.code == "too_short_to_tell" else "cannot_tell"
        warnings = (found.inconclusive, *warnings)
    parts = matched.reference, matched.defined_reference
    marginals = {
        columns[name]: marginal
        for part in parts
        for name, marginal in zip(part.names, part.marginals, strict=True)
    }
    by_distance = [check.name for check in sorted(found.checks, key=lambda check: -check.errors_off)]
    worst_first = (columns[name] for name in [*found.suspects, *by_distance, *columns] if name in columns)
    return Comparison(
        summary.parameters,
        warnings,
        exact={name: _exact(marginal) for name, marginal in marginals.items()},
        marginals=marginals,
        reference=reference.method,
        from_run=frozenset(
            columns[name] for part in parts if part.method == "long_run" for name in part.names
        ),
        verdict=verdict,
        differences=tuple(found.differences),
        likely_mistakes=tuple(found.mistakes),
        suspects=suspects,
        notes=summary.notes,
        reference_notes=(*reference.notes, *matched.notes, *found.notes),
        worst_first=tuple(name for name in dict.fromkeys(worst_first) if name in marginals),
    )


def _disagreement(found: Findings, suspects: Sequence[str], reference: Reference, own_sampler: bool) -> str:
    sentences = [f"The draws disagree with {ANSWERS[reference.method]}: {'; '.join(found.differences[:3])}."]
    if own_sampler:
        return f"{sentences[0]} {_OWN_SAMPLER_ADVICE}"
    if suspects and len(reference.parameters) > 1:
        sentences.append(f"Look at the update of {listed(suspects, 3)}.")
    return " ".join([*sentences, _mistake_text(found.mistakes)]).strip()


def _mistake_text(mistakes: Sequence[Notice]) -> str:
    opening = "Likely mistake:" if len(mistakes) == 1 else "Likely mistakes, one or more of these:"
    return " ".join([opening, *(mistake.message for mistake in mistakes)]) if mistakes else ""


def _exact(marginal: Distribution) -> Exact:
    return Exact(marginal.mean, marginal.sd, *marginal.ppf(np.array([0.025, 0.5, 0.975])).tolist())
