"""The verdict on a run: it agrees with the exact answer, disagrees with it, or is too short to tell."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mcmc_core.base import Array, Distribution, InputError, Notice, Trace
from mcmc_core.comparison.differences import Check, failed, run_checks
from mcmc_core.comparison.mistakes import likely_mistakes
from mcmc_core.comparison.outliers import outlier_effects, warmup_effects, warmup_length
from mcmc_core.comparison.reference import Reference
from mcmc_core.diagnostics import ESS_LIMIT, Summary, ess_bulk, ess_tail, summarise
from mcmc_core.diagnostics.summary import default_names, listed
from mcmc_core.formula import plain_name

Verdict = Literal["agrees", "disagrees", "too_short"]

_DIFFERENCES_SHOWN = 3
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
    notes: tuple[str, ...]


def compare(trace: Trace, reference: Reference, *, own_sampler: bool = False) -> Comparison:
    """No mistake is sought in the draws of MCMC Lab's `own_sampler`, which get advice instead."""
    columns = _match_columns(trace.names, reference.names)
    notes = (*reference.notes, *_unmatched(trace.names, reference.names, columns))
    reference = reference.of(list(columns))
    draws = _distinct_chains(trace.draws[:, :, [trace.names.index(name) for name in columns.values()]])
    with np.errstate(over="ignore", invalid="ignore"):  # a chain may have run off to 1e300
        differences, mistakes, ess = _examine(draws, reference, seek_mistakes=not own_sampler)

    summary = summarise(trace)
    verdict: Verdict = "disagrees" if differences else "agrees" if ess >= ESS_LIMIT else "too_short"
    warnings = summary.warnings
    if verdict == "disagrees":
        answer = "the exact answer" if reference.method == "quadrature" else "the reference run"
        advice = _OWN_SAMPLER_ADVICE if own_sampler else mistake_text(mistakes)
        message = f"The draws disagree with {answer}: {'; '.join(differences)}. {advice}"
        warnings = (Notice("disagrees_with_exact", message.strip()), *warnings)
    elif verdict == "too_short":
        warnings = (Notice("too_short_to_tell", _too_short(ess)), *warnings)
    marginals = dict(zip(columns.values(), reference.marginals, strict=True))
    return Comparison(
        summary.parameters,
        warnings,
        exact={name: _exact(marginal) for name, marginal in marginals.items()},
        marginals=marginals,
        reference=reference.method,
        verdict=verdict,
        differences=tuple(differences),
        likely_mistakes=tuple(mistakes),
        notes=notes,
    )


def mistake_text(mistakes: Sequence[Notice]) -> str:
    opening = "Likely mistake:" if len(mistakes) == 1 else "Likely mistakes, one or more of these:"
    return " ".join([opening, *(mistake.message for mistake in mistakes)]) if mistakes else ""


def _examine(
    draws: Array, reference: Reference, *, seek_mistakes: bool
) -> tuple[list[str], list[Notice], float]:
    """What differs, the mistakes that would explain it, and the smallest ESS."""
    if missing := np.count_nonzero(~np.isfinite(draws).all(axis=2)):
        return [f"{missing:,} of them are missing or infinite"], [], np.nan
    warmup = warmup_length(draws, reference)
    early, kept = list(warmup_effects(draws, warmup, reference))[:1], draws[:, warmup:]
    # Figures are quoted from the draws after any warm-up, so that a second mistake shows behind it.
    later = _clearest(failed(run_checks(kept, reference))) or list(outlier_effects(kept, reference))
    mistakes = []
    if early and seek_mistakes:
        advice = f"Warm-up was left in. Discard at least the first {2 * warmup:,} draws of each chain."
        mistakes.append(Notice("warmup_left_in", advice))
    if later and seek_mistakes:
        mistakes += likely_mistakes(kept, reference)
    sizes = [size(kept[:, :, i]) for i in range(kept.shape[2]) for size in (ess_bulk, ess_tail)]
    return (early + later)[:_DIFFERENCES_SHOWN], mistakes, float(np.min(sizes))


def _clearest(checks: Sequence[Check]) -> list[str]:
    """The worst first. A quantile is quoted only once, and only where mean and sd do not already differ."""
    ordered = sorted(checks, key=lambda check: (check.kind == "quantile", -check.errors_off))
    texts, named = [], set()
    for check in ordered:
        if check.kind != "quantile" or check.name not in named:
            texts.append(check.text)
        named.add(check.name)
    return texts


def _too_short(ess: float) -> str:
    worth = "they are too few, or never move" if np.isnan(ess) else f"their ESS is {int(ess)}"
    return (
        f"The run is too short to tell whether the draws are right: {worth}, and {ESS_LIMIT} effective "
        "draws are needed. Run for longer, or with a better step size."
    )


def _exact(marginal: Distribution) -> Exact:
    return Exact(marginal.mean, marginal.sd, *marginal.ppf(np.array([0.025, 0.5, 0.975])).tolist())


def _distinct_chains(draws: Array) -> Array:
    """A chain that is given twice would halve the apparent Monte Carlo variance."""
    return draws[list({chain.tobytes(): i for i, chain in enumerate(draws)}.values())]


def _match_columns(columns: Sequence[str], variables: Sequence[str]) -> dict[str, str]:
    """Each variable's column: by name, then in any spelling, and in order if the columns have no names."""
    spelled: dict[str, list[str]] = {}
    for column in set(columns) - set(variables):
        spelled.setdefault(plain_name(column), []).append(column)
    found = {}
    for variable in variables:
        alike = spelled.get(plain_name(variable), [])
        if variable in columns or len(alike) == 1:
            found[variable] = variable if variable in columns else alike[0]
    if not found and list(columns) == default_names(len(variables)):
        return dict(zip(variables, columns, strict=True))
    missing = [variable for variable in variables if variable not in found]
    if not found or (missing and len(variables) <= 2):
        raise InputError(
            f"The draws have no column for {listed(missing)}: they have {listed(columns)}. "
            "Give the columns and the target's variables the same names."
        )
    return found


def _unmatched(columns: Sequence[str], variables: Sequence[str], found: Mapping[str, str]) -> Iterator[str]:
    if renamed := [f"{column} as {name}" for name, column in found.items() if column != name]:
        yield f"Columns were matched so: {listed(renamed)}."
    if extra := [column for column in columns if column not in found.values()]:
        yield f"Not in the target, so not compared: {listed(extra)}."
    if absent := [variable for variable in variables if variable not in found]:
        yield f"Not among the draws, so not compared: {listed(absent)}."
