"""Typed models of the same data, ranked by leave-one-out, with their marginal likelihoods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.base.frames import Tabular, frame
from mcmc_core.base.wording import first_few, listed
from mcmc_core.inference.leave_one_out import PARETO_K_LIMIT, Score, score_fields
from mcmc_core.inference.options import check_whole
from mcmc_core.typed_models.fitting.diagnosis import has_failed
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.checks import known
from mcmc_core.typed_models.language.model import Observation
from mcmc_core.typed_models.predictive.censoring import censored_sides
from mcmc_core.typed_models.predictive.evidence import evidence
from mcmc_core.typed_models.predictive.pointwise import leave_one_out
from mcmc_core.typed_models.result import ModelFit

MAX_OBSERVATIONS = 50_000
_FIGURES = ("elpd", "se", "difference", "difference_se", "unreliable", "log_evidence", "log_evidence_se")


@dataclass(frozen=True, eq=False)
class RankedModel(Score):
    """`pareto_k` has an entry for each observed value. The evidence is NaN if the model has none."""

    model: str
    log_evidence: float
    log_evidence_se: float
    pareto_k: Array = field(repr=False)
    unreliable_rows: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Ranking(Tabular):
    """A sequence of the models, best first."""

    models: Sequence[RankedModel]
    notes: tuple[str, ...]

    def __iter__(self) -> Iterator[RankedModel]:
        return iter(self.models)

    def __len__(self) -> int:
        return len(self.models)

    def __getitem__(self, rank: int) -> RankedModel:
        return self.models[rank]

    def to_frame(self) -> Any:
        columns = {name: [getattr(each, name) for each in self] for name in _FIGURES}
        return frame(columns, {"model": [each.model for each in self]})

    def _remarks(self) -> Iterable[str]:
        return self.notes


def compare_models(fits: Mapping[str, ModelFit], *, seed: int = 0) -> Ranking:
    """Rank fits of the same observations, given by name. One alone gets its scores."""
    check_whole(0, seed=seed)
    if not (isinstance(fits, Mapping) and fits and all(isinstance(fit, ModelFit) for fit in fits.values())):
        raise InputError('Give the fits by name, as in compare_models({"line": first, "curve": second}).')
    check_comparable({name: fit.model for name, fit in fits.items()})
    scores = {
        name: np.hstack([leave_one_out(fit.model, line, fit.trace) for line in _in_order(fit.model)])
        for name, fit in fits.items()
    }
    order = sorted(fits, key=lambda name: -scores[name][0].sum())
    models, notes = [], []
    for name in order:
        fit, (elpd, k) = fits[name], scores[name]
        log, error, why_none = evidence(fit.model, fit.trace, np.random.default_rng(seed))
        doubtful = tuple(np.array(_row_names(fit.model))[~(k <= PARETO_K_LIMIT)].tolist())
        fields = score_fields(elpd, k, scores[order[0]][0], np.ones(len(k)))
        models.append(RankedModel(str(name), log, error, k, doubtful, **fields))
        if has_failed(fit.warnings, fit.trace):
            notes.append(f"{name} failed its checks, so do not rely on its scores.")
        if why_none:
            notes.append(f"{name} has no marginal likelihood: {why_none}.")
    return Ranking(tuple(models), tuple(notes))


def check_comparable(models: Mapping[str, Model]) -> None:
    """Scores mean something side by side only if they are for the same values, of the same kind."""
    for name, model in models.items():
        if not model.observations:
            raise InputError(f"{name} observes no data with ~, so it cannot be compared.")
        if any(term.reads_data for term in model.terms):
            raise InputError(
                f"{name} has data in target +=, which gives no chance to a row. Write it with ~."
            )
        if sum(len(line.rows) for line in model.observations) > MAX_OBSERVATIONS:
            raise InputError(f"Models are compared on at most {MAX_OBSERVATIONS:,} observed values.")
        first = next(iter(models))
        if difference := _difference(models[first], model):
            raise InputError(f"{first} and {name} cannot be compared. {difference}")


def _difference(one: Model, other: Model) -> str:
    lines = _in_order(one), _in_order(other)
    if len(lines[0]) == len(lines[1]):
        rows = [[_rows_of(model, line) for line in _in_order(model)] for model in (one, other)]
        for a, b, a_rows, b_rows in zip(*lines, *rows, strict=True):
            if a.name == b.name and (odd := set(a_rows) ^ set(b_rows)):
                shown = first_few([row for row in (*a_rows, *b_rows) if row in odd], str, 4)
                return f"Only one of them uses {shown}. Give both the same rows."
            if not np.array_equal(_values(one, a), _values(other, b)):
                break
            if a.family.is_discrete != b.family.is_discrete:
                return f"One gives {a.name} probabilities, as a count, and the other densities. Use one kind."
            if not np.array_equal(censored_sides(one, a), censored_sides(other, b)):
                return f"They censor {a.name} in different rows. Censor it alike in both."
        else:
            return ""
    first, second = (listed([line.name for line in each], 4) for each in lines)
    if first == second:
        return f"They observe different values of {first}. Give both the same rows, in the same order."
    hint = " For log(y) ~ normal(...), write y ~ lognormal(...)." * ("log(" in first + second)
    return f"One observes {first}, and the other {second}. Put the same data on the left of ~ in both.{hint}"


def _in_order(model: Model) -> list[Observation]:
    """The same for any order of the lines. Data that are typed in a line have no name to go by."""
    return sorted(
        model.observations,
        key=lambda line: (line.name * bool(model.needs[line.left].by_row), _values(model, line).tobytes()),
    )


def _values(model: Model, line: Observation) -> Array:
    return np.asarray(known(model, line.left, line.rows))


def _rows_of(model: Model, line: Observation) -> list[str]:
    return [model.binding.row_name(row, line.size) for row in line.rows.tolist()]


def _row_names(model: Model) -> list[str]:
    lines = _in_order(model)
    return [f"{line.name} in " * (len(lines) > 1) + row for line in lines for row in _rows_of(model, line)]
