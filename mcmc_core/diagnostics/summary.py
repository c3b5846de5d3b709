"""One table and a few warnings for a whole run."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcmc_core.base import Array, InputError, Notice, Trace
from mcmc_core.base.frames import Tabular, frame
from mcmc_core.base.wording import listed
from mcmc_core.diagnostics.chains import (
    MIN_DRAWS,
    Ranked,
    Reason,
    magnitude,
    mcse_mean,
    quantile,
    standard_deviation,
    tail_size,
    why_undefined,
)
from mcmc_core.diagnostics.tails import finite_moments

RHAT_LIMIT = 1.01
ESS_LIMIT = 400
FIGURES = ("mean", "sd", "q025", "q50", "q975", "mcse_mean", "ess_bulk", "ess_tail", "rhat")

_NAMES_SHOWN = 3
_MOSTLY = 0.9
_UNDEFINED: dict[Reason, str] = {
    "missing_draws": "some draws are missing or infinite. Find out why the sampler wrote them",
    "too_few_draws": f"a chain needs at least {MIN_DRAWS} draws. Run it for longer",
    "stuck": "the draws are constant within each chain. Unless the value is fixed by design, or marks an "
    "event too rare to have been seen, the sampler is stuck: try smaller steps or another start",
}


@dataclass(frozen=True)
class ParameterSummary:
    """One parameter's estimates and diagnostics. NaN is undefined.

    `undefined` says why it has no diagnostics. `moments` is 1 if it has no sd, and 0 if no mean either.
    """

    mean: float = math.nan
    sd: float = math.nan
    q025: float = math.nan
    q50: float = math.nan
    q975: float = math.nan
    mcse_mean: float = math.nan
    ess_bulk: float = math.nan
    ess_tail: float = math.nan
    rhat: float = math.nan
    undefined: Reason | None = None
    moments: int = 2


@dataclass(frozen=True)
class Summary(Tabular):
    """Statistics by parameter name, and at most one warning for each kind of trouble.

    `notes` explain figures that are left out through no fault of the run.
    """

    parameters: Mapping[str, ParameterSummary]
    warnings: tuple[Notice, ...]
    notes: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def least_ess(self) -> float:
        """Bulk or tail, among the parameters that have one."""
        sizes = [min(stats.ess_bulk, stats.ess_tail) for stats in self.parameters.values()]
        return float(np.fmin.reduce(sizes))

    @property
    def highest_rhat(self) -> float:
        return float(np.fmax.reduce([stats.rhat for stats in self.parameters.values()]))

    def to_frame(self) -> Any:
        columns = {name: [getattr(stats, name) for stats in self.parameters.values()] for name in FIGURES}
        return frame(columns, {"parameter": list(self.parameters)})

    def _remarks(self) -> Iterable[str]:
        return [*(f"Warning: {warning.message}" for warning in self.warnings), *self.notes]


def summarise(
    draws: Trace | ArrayLike,
    *,
    names: Sequence[str] | None = None,
    moments: Mapping[str, int] | None = None,
    described: Mapping[int, ParameterSummary] | None = None,
) -> Summary:
    """`mcmc_core.summarise` without a target: all that the draws can tell by themselves.

    `moments` counts the finite moments, up to 2, of those parameters for which that is known exactly.
    `described` holds, by position, those that `describe` has been given already.
    """
    trace, known = as_trace(draws, names), moments or {}
    values = trace.draws
    parameters = {
        name: (described or {}).get(i) or describe(np.ascontiguousarray(values[:, :, i]), known.get(name))
        for i, name in enumerate(trace.names)
    }
    ess = Summary(parameters, ()).least_ess
    unchanging = {
        name: stats.mean
        for name, stats in parameters.items()
        if name in trace.derived and stats.undefined == "stuck" and stats.sd == 0 and ess > 0
    }
    warnings = (
        *_undefined({name: stats for name, stats in parameters.items() if name not in unchanging}),
        *_stuck_chains(values, parameters),
        *_copied_chains(values),
        *_diverged(trace.divergences),
        *_hit_max_tree_depth(trace.max_tree_depth_hits),
        *_past_thresholds(parameters),
    )
    notes = (*_missing_moments(parameters, known), *_rare_events(unchanging, ess))
    return Summary(parameters, warnings, notes=notes)


def as_trace(draws: Trace | ArrayLike, names: Sequence[str] | None) -> Trace:
    """Checked draws `(chain, draw, parameter)`, with a name for each parameter."""
    if isinstance(draws, Trace):
        values = _checked_draws(draws.draws)
        checked = _checked_names(draws.names if names is None else names, values.shape[2])
        return replace(draws, names=tuple(checked), draws=values)
    values = _checked_draws(draws)
    return Trace(names=tuple(_checked_names(names, values.shape[2])), draws=values, warmup=values[:, :0])


def default_names(count: int) -> list[str]:
    return ["x"] if count == 1 else [f"x{i + 1}" for i in range(count)]


def _checked_draws(draws: ArrayLike) -> Array:
    try:
        values = np.asarray(draws).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise InputError("Draws must be real numbers, in chains of equal length.") from error
    if not 1 <= values.ndim <= 3 or values.size == 0:
        raise InputError(f"Draws must have the shape (chain, draw, parameter), not {values.shape}.")
    if values.ndim == 2 and len(values) > max(values.shape[1], 64):
        raise InputError(
            f"The shape {values.shape} means {len(values)} chains of {values.shape[1]} draws. If so, pass "
            "draws[:, :, None]; if it is one chain with a column for each parameter, pass draws[None]."
        )
    return np.atleast_3d(values)


def _checked_names(names: Sequence[str] | None, count: int) -> Sequence[str]:
    if names is None:
        return default_names(count)
    given = [str(name) for name in names] if np.ndim(np.asarray(names, dtype=object)) == 1 else []
    if len(given) != count or len(set(given)) != count:
        raise InputError(f"names must be a list of {count} different names, one for each parameter.")
    return given


def describe(chains: Array, moments: int | None = None) -> ParameterSummary:
    reason = why_undefined(chains)
    if reason == "missing_draws":
        return ParameterSummary(undefined=reason)
    if reason:
        stats = ParameterSummary(*_estimates(np.sort(chains, axis=None)), undefined=reason)
    else:
        ranked = Ranked(chains)
        stats = ParameterSummary(
            *_estimates(ranked.sorted_draws),
            mcse_mean=mcse_mean(chains),
            ess_bulk=ranked.ess_bulk(),
            ess_tail=tail_size(chains, ranked.sorted_draws),
            rhat=ranked.rhat(),
        )
        if moments is None:
            moments = finite_moments(ranked.sorted_draws, stats.ess_tail)
    if moments is None or moments == 2:
        return stats
    mean = stats.mean if moments else math.nan
    return replace(stats, mean=mean, sd=math.nan, mcse_mean=math.nan, moments=moments)


def _estimates(ascending: Array) -> tuple[float, float, float, float, float]:
    if ascending[0] == ascending[-1]:
        value = float(ascending[0])
        return value, 0.0 if len(ascending) > 1 else math.nan, value, value, value
    unit = magnitude(ascending)
    low, median, high = (quantile(ascending, p) for p in (0.025, 0.5, 0.975))
    return float((ascending / unit).mean()) * unit, standard_deviation(ascending), low, median, high


def _missing_moments(parameters: Mapping[str, ParameterSummary], known: Collection[str]) -> Iterator[str]:
    groups: dict[tuple[int, bool], list[str]] = {}
    for name, stats in parameters.items():
        if stats.moments < 2:
            groups.setdefault((stats.moments, name in known), []).append(name)
    for (moments, is_known), names in sorted(groups.items()):
        figures, moment = ("sd or MCSE", "sd") if moments else ("mean or sd", "mean")
        reason = "the exact distribution has no" if is_known else "so heavy a tail may have no"
        advice = "Use the median and the interval."
        yield f"No {figures} is given for {_some(names)}: {reason} {moment}. {advice}"


def _rare_events(unchanging: Mapping[str, float], ess: float) -> Iterator[str]:
    """What is never seen in n independent draws has a chance below 3/n, with 95% confidence."""
    if unchanging:
        facts = _some([f"{name} is {value:g}" for name, value in unchanging.items()])
        yield (
            f"In every draw, {facts}. Any other value is too rare for this run to show: its chance is "
            f"probably below 1 in {max(math.floor(ess / 3), 1):,}, and need not be 0."
        )


def _undefined(parameters: Mapping[str, ParameterSummary]) -> Iterator[Notice]:
    for reason, explanation in _UNDEFINED.items():
        if names := [name for name, stats in parameters.items() if stats.undefined == reason]:
            yield Notice(reason, f"R-hat, ESS and MCSE are undefined for {_some(names)}: {explanation}.")


def _stuck_chains(values: Array, parameters: Mapping[str, ParameterSummary]) -> Iterator[Notice]:
    still = np.array([(chains == chains[:, :1]).all(axis=1) for chains in np.moveaxis(values, 2, 0)])
    moves = ~still.all(axis=0)
    still[[stats.undefined is not None for stats in parameters.values()]] = False
    for i in np.flatnonzero(still.any(axis=1)):
        # A moving chain that keeps the value which all chains mostly have has only missed a rare event.
        usual = (values[:, :, i] == np.median(values[:, :, i])).mean(axis=1)
        if usual.min() > _MOSTLY:
            still[i] &= ~moves
    if still.any():
        chains = [f"chain {i + 1}" for i in np.flatnonzero(still.any(axis=0))]
        names = [name for name, flags in zip(parameters, still, strict=True) if flags.any()]
        yield Notice(
            "stuck_chain",
            f"Counting from 1, {_some(chains)} never moved in {_some(names)}. "
            "Do not use these draws: try smaller steps or another start for a stuck chain.",
        )


def _copied_chains(values: Array) -> Iterator[Notice]:
    first_with: dict[bytes, int] = {}
    for i, chain in enumerate(values):
        earlier = first_with.setdefault(chain[-100:].tobytes(), i)
        if earlier != i and np.array_equal(chain, values[earlier]) and len(np.unique(chain[:, 0])) > 10:
            yield Notice(
                "identical_chains",
                f"Counting from 1, chains {earlier + 1} and {i + 1} are identical, so R-hat and ESS look "
                "better than they are. Give each chain once, and run each with its own seed.",
            )
            return


def _diverged(count: int) -> Iterator[Notice]:
    if count:
        yield Notice(
            "divergences",
            f"{count:,} of the kept steps diverged: the sampler met a narrow region or a wall, and the "
            "estimates may be biased. For a narrow region, take smaller steps or reparameterise. At a wall, "
            "where the density drops to zero, use a sampler without gradients, such as slice or adaptive.",
        )


def _hit_max_tree_depth(count: int) -> Iterator[Notice]:
    if count:
        yield Notice(
            "max_tree_depth",
            f"In {count:,} of the kept steps NUTS reached its maximum tree depth before a U-turn. That does "
            "not bias the draws, but the chains move slowly. Look for parameters that the data cannot tell "
            "apart, or a distribution with no finite mass.",
        )


def _past_thresholds(parameters: Mapping[str, ParameterSummary]) -> Iterator[Notice]:
    high = {name: stats.rhat for name, stats in parameters.items() if stats.rhat > RHAT_LIMIT}
    if high:
        names = sorted(high, key=lambda name: -high[name])
        yield Notice(
            "not_converged",
            f"R-hat is above {RHAT_LIMIT} for {_some(names)} (at worst {rhat_text(high[names[0]])}): "
            "the chains, or their halves, disagree. Run for longer, discard more warm-up, or try another "
            "sampler.",
        )
    sizes = {name: min(stats.ess_bulk, stats.ess_tail) for name, stats in parameters.items()}
    if names := sorted((name for name in sizes if sizes[name] < ESS_LIMIT), key=lambda name: sizes[name]):
        worst = ess_text(sizes[names[0]])
        yield Notice(
            "low_ess",
            f"Bulk or tail ESS is below {ESS_LIMIT} for {_some(names)} (at worst {worst}): "
            "too few to trust the estimates or their error. Take more draws, or try another sampler.",
        )


def _some(names: Sequence[str]) -> str:
    return listed(names, _NAMES_SHOWN)


def ess_text(ess: float | None) -> str:
    """Rounded down, so that an ESS that falls short of a limit never reads as the limit."""
    if ess is None:
        return "–"
    return f"{math.floor(round(ess, 6)):,}" if math.isfinite(ess) else "undefined"


def rhat_text(rhat: float | None) -> str:
    if rhat is None:
        return "–"
    if math.isnan(rhat):
        return "undefined"
    return f"{rhat:.3f}" if rhat < 100 else f"{rhat:.3g}"
