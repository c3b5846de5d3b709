"""Labels for rows or groups: where to look for a mixture's modes, and noticing that labels can swap."""

from collections.abc import Iterator, Mapping
from itertools import combinations, islice, pairwise, permutations

import numpy as np

from mcmc_core.base import Array, Flags, Indices, Notice
from mcmc_core.base.wording import listed
from mcmc_core.expressions.tree import Node
from mcmc_core.typed_models.discrete import completed
from mcmc_core.typed_models.fitting.approximation import Approximation, approximate
from mcmc_core.typed_models.fitting.clock import Clock
from mcmc_core.typed_models.language import Model, Posterior
from mcmc_core.typed_models.language.expressions import Evaluator, evaluator_at
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.language.model import MAX_PARAMETERS, Observation, Variable
from mcmc_core.typed_models.language.sums import given

FEW_VALUES = 8  # up to which a discrete unknown names cases. With more, it is a count or a place
_ORDERS, _RANDOM_SPLITS, _PLACES = 24, 6, 6  # starts of each kind
_DRAWS, _ROWS = 1000, 200  # that are looked at for a swap
_NOTABLE_SHARE = 0.02  # of the draws
_ROAMING = 50  # the range of a parameter whose part is empty, in sds of its other draws


def starts_given_discrete(
    mode: Approximation, rng: np.random.Generator, clock: Clock
) -> Iterator[dict[str, Array]]:
    """The parameters that best fit some guesses at the discrete unknowns.

    From a vague prior, one part of a mixture takes all the rows, and no gradient leads the others back.
    """
    model, values = mode.posterior.model, mode.posterior.by_name(mode.mode[None])
    for fixed in _guesses(model, values, rng):
        posterior = Posterior(given(model, fixed))
        start = posterior.coordinates_of(values)
        if np.isfinite(posterior.log_density(start)[0]):
            yield posterior.by_name(approximate(posterior, start[0], clock).mode[None])


def _guesses(
    model: Model, values: Mapping[str, Array], rng: np.random.Generator
) -> Iterator[dict[str, Array]]:
    possible = model.summed_values
    for label, line in labels_of(model):
        for split in _splits(
            _mean_by_group(evaluator_at(model, values), label, line), len(possible[label.name]), rng
        ):
            yield {label.name: possible[label.name][split]}
    places = [
        name for name, each in possible.items() if len(each) > FEW_VALUES and not model.variables[name].groups
    ]
    for i in range(_PLACES if places else 0):
        shares = np.sort([(i + 0.5) / _PLACES, *rng.random(len(places) - 1)])
        yield {
            name: possible[name][[int(share * len(possible[name]))]]
            for name, share in zip(places, shares, strict=True)
        }


def labels_of(model: Model) -> Iterator[tuple[Variable, Observation | Variable]]:
    """Each label with a few values, and the first line of data, or of group effects, that uses it."""
    every: list[Observation | Variable] = [*model.observations, *model.parameters]
    for name, values in model.summed_values.items():
        label = model.variables[name]
        if label.size > 1 and label.gaps is None and 1 < len(values) <= FEW_VALUES:
            lines = (line for line in every if name in model.discrete_in(*line.args))
            yield from ((label, line) for line in islice(lines, 1))


def _mean_by_group(evaluator: Evaluator, label: Variable, line: Observation | Variable) -> Array:
    assert label.groups
    observed = np.full(len(line.rows), evaluator.value(line.left, line.rows).array.ravel())
    codes = label.groups.codes[line.rows]
    counts = np.bincount(codes, minlength=label.size).clip(1)
    return np.asarray(np.bincount(codes, observed, label.size) / counts)


def _splits(means: Array, count: int, rng: np.random.Generator) -> Iterator[Indices]:
    """Of groups into classes: evenly by their means, in each order; by spread; and about random centres."""
    evenly, by_spread = (
        np.argsort(np.argsort(x)) * count // len(x) for x in (means, np.abs(means - np.median(means)))
    )
    yield from (evenly, count - 1 - evenly, by_spread)
    for i in range(_RANDOM_SPLITS):
        centres = [rng.choice(means)]
        for _ in range(count - 1):  # as in k-means++
            squared = np.square(means[:, None] - centres).min(axis=1) + 1e-300
            centres.append(rng.choice(means, p=squared / squared.sum()))
        nearest = np.abs(means[:, None] - np.sort(centres)).argmin(axis=1)
        yield count - 1 - nearest if i % 3 == 2 else nearest
    yield from (
        np.array(order)[evenly] for order in islice(permutations(range(count)), 1, _ORDERS) if count > 2
    )


def label_warnings(model: Model, draws: Mapping[str, Array], rng: np.random.Generator) -> list[Notice]:
    step = 1 + len(draws[model.parameters[0].name]) // _DRAWS
    some = {parameter.name: draws[parameter.name][::step] for parameter in model.parameters}
    return list(label_switching(model, some)) or list(_empty_parts(model, some, rng))


def _empty_parts(model: Model, draws: Mapping[str, Array], rng: np.random.Generator) -> Iterator[Notice]:
    for label, line in ((label, line) for label, line in labels_of(model) if label.size <= MAX_PARAMETERS):
        drawn = completed(model, draws, rng, len(draws[model.parameters[0].name]), [label])[label.name]
        is_empty = np.any([(drawn != each).all(axis=1) for each in model.summed_values[label.name]], axis=0)
        if _NOTABLE_SHARE < is_empty.mean() < 1 - _NOTABLE_SHARE:
            roaming = [
                written(name)
                for name in sorted(model.continuous_in(*line.args))
                if np.ptp(draws[name][is_empty]) > _ROAMING * np.std(draws[name][~is_empty])
            ]
            if roaming:
                yield Notice(
                    "unidentified",
                    f"In {is_empty.mean():.0%} of the draws, one value of {written(label.name)} has no rows. "
                    "The data then say nothing about that part of the mixture, which pulls the mean and "
                    f"interval of {listed(roaming, 4)} towards the prior. Read the medians, or use priors on "
                    "the scale of the data.",
                )


def label_switching(model: Model, values: Mapping[str, Array]) -> Iterator[Notice]:
    """`values` are draws, or modes. Two labels swap if all that they stand for comes in both orders."""
    for label, line in labels_of(model):
        possible, rows = model.summed_values[label.name], line.rows[:: 1 + len(line.rows) // _ROWS]
        args = [arg for arg in line.args if label.name in model.discrete_in(arg)]
        if _constraints_on(model, model.continuous_in(*args, *label.args)) >= len(possible) - 1:
            continue
        shape = len(values[model.parameters[0].name]), len(rows)
        evaluators = (evaluator_at(model, {**values, label.name: each}) for each in possible)
        levels = [
            np.array([np.broadcast_to(e.value(arg, rows).array, shape) for arg in args]) for e in evaluators
        ]
        if any(_come_in_both_orders(a, b) for a, b in combinations(levels, 2)):
            rising = [(b[0] - a[0]).mean(axis=1) > 0 for a, b in pairwise(levels)]
            yield Notice(
                "label_switching",
                f"The labels {written(label.name)} on line {label.line} can swap: the data fit as well when "
                "two of their values trade places. So the estimates blend the parts of the mixture, and "
                "each row's chances say little. To tell the parts apart, "
                f"{_advice(model, args[0], values, rising)}.",
            )


def _constraints_on(model: Model, names: frozenset[str]) -> int:
    bounds = sum(len(model.variables[name].above + model.variables[name].below) for name in names)
    return bounds + sum(
        term.is_constraint and bool(names & model.continuous_in(term.formula)) for term in model.terms
    )


def _come_in_both_orders(a: Array, b: Array) -> bool:
    """Wherever they differ. Each is `(argument, draw, row)`."""
    rarer, differ = np.minimum((a < b).mean(axis=1), (a > b).mean(axis=1)), (a != b).any(axis=1)
    return bool(differ.any() and (rarer[differ] > _NOTABLE_SHARE).all())


def _advice(model: Model, arg: Node, values: Mapping[str, Array], rising: list[Flags]) -> str:
    """The constraints that best match each neighbouring pair of labels being in rising order."""
    singles = {
        written(name): values[name][:, 0]
        for name in sorted(model.continuous_in(arg))
        if model.variables[name].size == 1
    }
    singles["0"] = np.zeros(1)
    chains: list[list[str]] = []
    for rises in (rises for rises in rising if 0 < rises.mean() < 1):
        matches = {(a, b): np.mean((singles[a] < singles[b]) == rises) for a, b in permutations(singles, 2)}
        if not matches or max(matches.values()) < 0.8:
            break
        low, high = max(matches, key=matches.__getitem__)
        if chains and chains[-1][-1] == low:
            chains[-1].append(high)
        else:
            chains.append([low, high])
    lines = "; ".join(" < ".join(chain) for chain in chains)
    return f"add the line {lines}" if chains else "add a constraint on their parameters, such as low < high"
