"""Tables that hold something other than the one chain that they seem to: several, or weighted draws."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_core.diagnostics import RHAT_LIMIT, autocorrelation, ranks, rhat
from mcmc_core.formulas import plain_name
from mcmc_lab.readers.draws.chains import Chain, Chains
from mcmc_lab.readers.draws.layout import COLUMN_READINGS, NONE, Layout
from mcmc_lab.readers.table import ChoiceNeeded, listed, quoted

# mu_chain1, chain:1.mu, muChain1, mu (chain 1), and the X1.mu that R makes of a list of chains.
_CHAIN_TAG = re.compile(
    r"[ _.:,(\[-]*(?:(?<![A-Za-z])(?i:chain|walker)|Chain)[\W_]*(?P<tagged>\d+)[ _.:,)\]-]*"
    r"|^X?(?P<listed>\d+)\.(?=[^\W\d])"
)
_UNNAMED = re.compile(r"(?:[VX]|(?i:var|col|column|run))?[\W_]*\d+\]?")
_NUMBER = re.compile(r"[ _.-]*(?:(?<![A-Za-z])(?i:run)[ _.-]*)?(\d+)$")
_RUN = re.compile(r"(?<![A-Za-z])(?i:run)[ _.-]*\d+$")
_WEIGHT = re.compile(r"(?i)(log[\W_]?)?weights?")
_MAX_WALKERS = 2000
_MOST_RANKED = 500_000  # ranking a whole large file at once would take more memory than reading it
_SAME_QUANTITY = 1.1  # an R-hat that columns of different quantities would pass only by design


class _Grid(NamedTuple):
    """The parameters' names, and each chain's column for each of them."""

    names: list[str]
    chains: dict[str, list[int]]


def side_by_side(part: Chains, layout: Layout, variables: Sequence[str], *, alone: bool) -> Chains:
    """Split columns that are chains into those chains. `alone` says that no other file gives a chain."""
    if len(part.chains) > 1 or layout.columns_are == "parameters":
        return part
    tags = [_chain_and_parameter(name) for name in part.names]
    if tagged := _grid(tags):
        return _split(part, *tagged)
    numbered = None if _are_unnamed(part) else _grid([_number_and_name(name) for name in part.names])
    each_a_chain = _Grid(["x"], {quoted(name): [j] for j, name in enumerate(part.names)})
    if layout.columns_are == "chains":
        return _split(part, *(numbered if numbered and len(numbered.chains) > 1 else each_a_chain))
    if len(variables) == 1 and (chains := _chains_of(variables[0], part)):
        return chains
    if len({tag[0] for tag in tags if tag}) > 1:
        message = (
            "Some columns are named for chains, but not every chain has the same columns, so each column was "
            "read as a parameter. To compare the chains, keep only the columns that all of them have."
        )
        part.columns.doubts.append(ChoiceNeeded(message, "parameter", ["COLUMN"]))
    elif alone and len(tags) not in (1, len(variables)):
        if _are_unnamed(part):
            _doubt_columns(part, each_a_chain, likely=True)
        elif numbered and len(numbered.chains) > 1:
            _doubt_columns(part, numbered, likely=_are_repeats(part.names, numbered))
    return part


def _chains_of(variable: str, part: Chains) -> Chains | None:
    """Against a target in one variable, numbered columns are its chains, and so are a few long rows."""
    names, first = [plain_name(name) for name in part.names], part.chains[0]
    if len(names) == 1 or plain_name(variable) in names:
        return None
    if not part.has_header and len(names) > len(first.values):
        agree = len(first.values) == 1 or rhat(first.values) < _SAME_QUANTITY
        if not agree or set(part.columns.roles) != {"parameter"}:
            raise InputError("Each row seems to be a chain. Save the draws with one row for each draw.")
        still = np.zeros(len(names), dtype=bool)
        chains = [Chain(f"row {k}", row[:, None], still) for k, row in enumerate(first.values, 1)]
        part.columns.notes.append("Each row was read as a chain.")
        return replace(part, names=["x"], chains=chains)
    if len({name.rstrip("0123456789") for name in names}) > 1:
        return None
    if not rhat(first.values[~np.isnan(first.values).any(axis=1)].T) < _SAME_QUANTITY:
        raise ChoiceNeeded(
            f"No column is called {quoted(variable)}. The columns {listed(part.names, 4)} may be its chains, "
            "but they disagree, so they may be different quantities. Say that they are chains, or name one "
            f"{quoted(variable)}.",
            "columns_are",
            ["chains"],
        )
    return _split(part, ["x"], {quoted(name): [j] for j, name in enumerate(part.names)})


def doubt_interleaving(part: Chains) -> None:
    """In a flattened ensemble, a row resembles the same walker's last row more than the row above."""
    values = part.chains[0].values
    for column in values.T[:3] if len(part.chains) == 1 else ():
        if walkers := _period(column[:100_000]):
            message = (
                f"Each row resembles the one {walkers} rows before it more than those in between. The rows "
                f"were read as one chain, but may be {walkers} chains that take turns, as emcee's flat "
                "output has them. If so, R-hat and ESS are wrong."
            )
            part.columns.doubts.append(ChoiceNeeded(message, "interleaved", [str(walkers), "1"]))
            return


def with_weights(part: Chains, layout: Layout, most_values: int) -> Chains:
    """Repeat each row as often as its weight says."""
    if layout.weights is None and len(part.names) > 1:
        for name in filter(_WEIGHT.fullmatch, part.names):
            message = (
                f"The column {quoted(name)} was read as a parameter. If it weights the draws, every estimate "
                "is wrong."
            )
            part.columns.doubts.append(ChoiceNeeded(message, "weights", [name, NONE]))
    if layout.weights is None or layout.weights == NONE:
        return part
    if layout.weights not in part.names or len(part.names) == 1:
        raise InputError(f"The weights must be one of several columns of numbers: {listed(part.names)}.")
    j = part.names.index(layout.weights)
    weights = np.concatenate([chain.values[:, j] for chain in part.chains])
    if not ((weights >= 0) & (weights == weights.round())).all():
        raise InputError(
            f"The weights in {quoted(layout.weights)} must be whole numbers, which count how long the chain "
            "stayed at each row. Importance weights make no chain, so R-hat and ESS do not apply to them."
        )
    if weights.sum() * (len(part.names) - 1) > most_values:
        raise InputError(f"The weights make over {most_values:,} values. Keep fewer rows or parameters.")
    chains = []
    for chain in part.chains:
        rows = np.repeat(np.arange(len(chain.values)), chain.values[:, j].astype(int))
        chains.append(Chain(chain.label, np.delete(chain.values, j, axis=1)[rows], chain.divergent[rows]))
    part.columns.notes.append(f"Each row was repeated as often as {quoted(layout.weights)} says.")
    return replace(part, names=part.names[:j] + part.names[j + 1 :], chains=chains)


def _chain_and_parameter(name: str) -> tuple[str, str] | None:
    tag = _CHAIN_TAG.search(name[:200])
    if tag is None:
        return None
    return tag["tagged"] or tag["listed"], name[: tag.start()] + name[tag.end() :] or "x"


def _number_and_name(column: str) -> tuple[str, str]:
    number = _NUMBER.search(column[:200])
    return (number[1], column[: number.start()] or "x") if number else ("0", column)


def _grid(tags: Sequence[tuple[str, str] | None]) -> _Grid | None:
    """From each column's chain and parameter, if every chain has every parameter once."""
    places = {tag: j for j, tag in enumerate(tags) if tag}
    labels, names = (list(dict.fromkeys(tag[k] for tag in places)) for k in (0, 1))
    if not len(places) == len(tags) == len(labels) * len(names):
        return None
    return _Grid(names, {f"chain {c}": [places[c, name] for name in names] for c in labels})


def _split(part: Chains, names: list[str], columns_of: dict[str, list[int]]) -> Chains:
    wide = part.chains[0]
    chains: list[Chain] = []
    for label, columns in columns_of.items():
        values = wide.values[:, columns]
        length = np.flatnonzero(~np.isnan(values).all(axis=1)).max(initial=-1) + 1  # less any padding
        chains.append(Chain(label, values[:length], wide.divergent[:length] & (not chains)))
    if len(chains) > 1:
        part.columns.notes.append("The columns were read as chains side by side.")
    return replace(part, names=names, chains=chains)


def _are_unnamed(part: Chains) -> bool:
    return not part.has_header or all(map(_UNNAMED.fullmatch, part.names))


def _are_repeats(columns: list[str], numbered: _Grid) -> bool:
    """Whether the numbers count runs, or copies of a name, as R and pandas write mu, mu.1, mu.2."""
    if any(_RUN.search(name) for name in columns):
        return True
    copies = range(1, len(numbered.chains))
    return {*columns} == {*numbered.names, *(f"{name}.{k}" for name in numbered.names for k in copies)}


def _doubt_columns(part: Chains, grid: _Grid, *, likely: bool) -> None:
    """Columns may be parameters or chains. That is a warning if chains are likely, and would disagree."""
    draws = part.chains[0].values
    draws = draws[:: draws.size // _MOST_RANKED + 1]
    as_chains = np.fmax.reduce([rhat(draws[:, list(js)].T) for js in zip(*grid.chains.values(), strict=True)])
    reading = (
        "chains of one" if len(grid.names) == 1 else f"{len(grid.chains)} chains of {listed(grid.names)}"
    )
    message = f"The {len(part.names):,} columns were read as parameters, but they may be {reading}."
    if as_chains > RHAT_LIMIT:
        message += f" If so, the chains disagree: R-hat is {as_chains:.3f}."
    if as_chains > RHAT_LIMIT and likely:
        part.columns.doubts.append(ChoiceNeeded(message, "columns_are", COLUMN_READINGS))
    else:
        part.columns.notes.append(message)


def _period(draws: Array) -> int | None:
    """The first lag at which the autocorrelation jumps up to near its highest, as one chain's does not."""
    if len(draws) < 100 or not np.isfinite(draws).all() or len(np.unique(draws)) < 20:
        return None
    rho = autocorrelation(ranks(draws), min(len(draws) // 4, _MAX_WALKERS))
    lag = 1 + int(np.argmax(rho[1:] >= 0.8 * rho[1:].max()))
    before = max(rho[lag - 1], rho[lag - 1] ** 2)  # an antithetic chain has ρ₂ = ρ₁²
    return lag if rho[lag] - before > 0.1 + 5 / np.sqrt(len(draws)) else None
