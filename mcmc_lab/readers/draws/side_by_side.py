"""Chains that no column names: side by side, one to a row, or taking turns. Their numbers tell them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mcmc_core.base import Array, Flags
from mcmc_core.diagnostics import autocorrelation, ranks, rhat
from mcmc_core.formulas import plain_name
from mcmc_lab.readers.draws.chains import Chain, Chains
from mcmc_lab.readers.draws.columns import PAIR, Columns
from mcmc_lab.readers.draws.labels import RUN_WORDS
from mcmc_lab.readers.draws.layout import ROW_READINGS
from mcmc_lab.readers.numbers import read_numbers
from mcmc_lab.readers.roles import UNUSED, Answer, spans
from mcmc_lab.readers.table import ChoiceNeeded, listed, quoted

# mu_chain1, chain:1.mu, muChain1, mu (chain 1), and the X1.mu that R makes of a list of chains.
_CHAIN_TAG = re.compile(
    r"[ _.:,(\[-]*(?:(?<![A-Za-z])(?i:chain|walker)|Chain)[\W_]*(?P<tagged>\d+)[ _.:,)\]-]*"
    r"|^X?(?P<listed>\d+)\.(?=[^\W\d])"
)
_NUMBERED_RUN = re.compile(rf"(?<![a-z])({RUN_WORDS})\W?_?\d+$", re.IGNORECASE)
_UNNAMED = re.compile(r"(?:[VX]|(?i:var|col|column|run))?[\W_]*\d+\]?")
# Where a name may hold its chain's label. R and pandas write copies of a name as mu, mu.1, mu.2.
_LABELS = (
    re.compile(r"[ _.-]*(?:(?<![A-Za-z])(?i:run)[ _.-]*)?(\d+)$"),
    re.compile(r"[ _.:-]+([^ _.:-]+)$"),
    re.compile(r"^([^_.:]+?)[ _.:-]+(?=[^ _.:-]+$)"),
)
_CUSTOMARY = re.compile(r"[xyz]|alpha|beta|gamma|theta|lambda|mu|phi|rho|sigma|tau", re.IGNORECASE)
_MAX_WALKERS = 2000
_FEWEST_DRAWS = 20  # fewer rows are no chain, and show no pattern
_SAME_QUANTITY = 1.1  # an R-hat that columns of different quantities would pass only by design


class _Grid(NamedTuple):
    """The parameters' names, and each chain's column for each of them."""

    names: list[str]
    chains: dict[str, list[int]]


def lies_sideways(columns: Columns) -> bool:
    """Whether the rows are too few to be draws, and the columns are many and only numbered."""
    names, rows = columns.names[2:], len(columns.rows)
    is_wide = rows < _FEWEST_DRAWS and len(names) >= max(30, 4 * rows)
    return (is_wide and _differ_by_number(names)) or (len(names) > 1 and all(map(PAIR.fullmatch, names)))


def rows_as_columns(columns: Columns, variables: Sequence[str]) -> Chains:
    """A row is a chain or a parameter. Text before its draws is its name."""
    draws, decimal = columns.every("parameter"), columns.layout.decimal
    values = read_numbers(columns.table, columns.rows, draws, decimal=decimal, finite=False)
    given, label = columns.layout.rows_are, columns.first("names", UNUSED)
    names = [f"x{k}" for k in range(1, len(values) + 1)] if len(values) > 1 else ["x"]
    if label is not None and len(set(columns.cells(label))) == len(values):
        names = columns.cells(label)
    part = Chains(names, [Chain("", values.T, np.zeros((values.shape[1], 2), dtype=bool))])
    if all(PAIR.fullmatch(columns.names[j]) for j in draws):
        labels = np.array([PAIR.sub(r"chain \1", columns.names[j]) for j in draws])
        whole = part.chains[0]
        chains = [Chain(c, whole.values[labels == c], whole.troubles[labels == c]) for c in np.unique(labels)]
        return Chains(names, chains)
    if given is None and len(values) > 1:
        tagged = _grid(map(_chain_and_parameter, names))
        if tagged:
            return _split(part, tagged)
        is_named = not _differ_by_number(names)
        # One odd row among two or three is as likely another parameter as a stray chain.
        are_alike = _may_be_chains(values.T) and (len(values) > 3 or rhat(values) < _SAME_QUANTITY)
        if "chain" in columns.roles or (are_alike and not is_named and len(variables) < 2):
            given = "chains"
        elif not is_named or _may_be_chains(values.T):
            raise _rows_question(f"The draws run along the {len(values)} rows", ("chains", "parameters"))
    if given == "chains":
        return _split(part, _each_a_chain(names)).noting("Each row was read as a chain.")
    return part.noting("Each row was read as a parameter.")


def _rows_question(seen: str, readings: Sequence[str]) -> ChoiceNeeded:
    labels = {reading: f"each row is a {reading[:-1]}" for reading in readings}
    return ChoiceNeeded(
        f"{seen}. The rows may be {', '.join(readings[:-1])} or {readings[-1]}.", "rows_are", labels
    )


def side_by_side(part: Chains, columns: Columns, variables: Sequence[str], *, alone: bool) -> Chains:
    """Split columns that are chains into those chains. `alone` says that no other file gives a chain."""
    layout, names, values = columns.layout, part.names, part.chains[0].values
    if len(part.chains) > 1 or layout.columns_are == "parameters":
        return part
    tags = [_chain_and_parameter(name) for name in names]
    if tagged := _grid(tags):
        return _split(part, tagged)
    unnamed = not any(columns.header.own) or all(map(_UNNAMED.fullmatch, names))
    grids = [*([] if unnamed else _labelled_grids(names)), _each_a_chain(names)]
    likely = (grid for grid in grids if _holds_chains(values, names, grid, unnamed))
    if layout.columns_are == "chains":
        return _split(part, next(likely, grids[0]))
    if len({tag[0] for tag in tags if tag}) > 1:
        raise _stray_columns(columns, [name for name, tag in zip(names, tags, strict=True) if not tag])
    of_variables = len(names) == len(variables) or {*map(plain_name, variables)} & {*map(plain_name, names)}
    is_settled = columns.is_laid_out() or columns.every("index", "names") or not columns.free("parameter")
    if not alone or len(names) == 1 or of_variables or is_settled:
        return part
    is_wide = unnamed and layout.rows_are is None and len(names) >= 2 * len(values) >= _FEWEST_DRAWS
    if is_wide and (_may_be_chains(values.T) or _may_be_chains(values, anywhere=True)):
        raise _rows_question(f"There are {len(names):,} columns and {len(values):,} rows", ROW_READINGS)
    of_target = len(variables) == 1 and _differ_by_number(names)
    if of_target and rhat(values[~np.isnan(values).any(axis=1)].T) < _SAME_QUANTITY:
        return _split(part, grids[-1])
    if grid := grids[-1] if of_target else next(likely, None):
        of = "one parameter" if len(grid.names) == 1 else listed(grid.names)
        raise ChoiceNeeded(
            f"The columns {listed(names, 4)} may be {len(grid.chains):,} chains of {of}, or "
            f"{len(names):,} parameters.",
            "columns_are",
            {"chains": "they are chains side by side", "parameters": "each is a parameter"},
        )
    return part


def check_agreement(part: Chains, question: ChoiceNeeded) -> None:
    """Groups that only may be chains are pooled if they agree, since their figures are then the same."""
    length = min(len(chain.values) for chain in part.chains)
    for j in range(min(len(part.names), 50)):
        if not rhat(np.array([chain.values[:length, j] for chain in part.chains])) < _SAME_QUANTITY:
            raise question


def check_turns(part: Chains) -> None:
    """In a flattened ensemble, a row resembles the same walker's last row more than the row above."""
    for column in part.chains[0].values.T[:3] if len(part.chains) == 1 else ():
        if walkers := _period(column[:100_000]):
            raise ChoiceNeeded(
                f"Each row resembles the one {walkers} rows before it more than those in between. The rows "
                f"may be {walkers} chains that take turns, as in emcee's flat output, or one chain.",
                "interleaved",
                {str(walkers): f"{walkers} chains take turns", "1": "they are one chain"},
            )


def _stray_columns(columns: Columns, strays: list[str]) -> ChoiceNeeded:
    numbers = [
        columns.table.column_numbers[j] for j in columns.every("parameter") if columns.names[j] in strays
    ]
    drop = Answer("role", f"{','.join(spans(numbers))}={UNUSED}", "compare the chains without the others")
    return ChoiceNeeded(
        "Some columns are named for chains, but not every chain has the same columns"
        f"{f': {listed(strays)} belongs to none' if strays else ''}.",
        "columns_are",
        [*[drop] * bool(numbers), Answer("columns_are", "parameters", "each column is a parameter")],
    )


def _holds_chains(values: Array, names: list[str], grid: _Grid, unnamed: bool) -> bool:
    """Names that count runs or copies are reason enough to ask. Otherwise the numbers must agree."""
    copies = {f"{name}.{k}" for name in grid.names for k in range(1, len(grid.chains))}
    if {*names} == {*grid.names, *copies} or all(map(_NUMBERED_RUN.search, names)):
        return True
    if all(name.endswith("]") for name in names) and not unnamed:  # the parts of a vector
        return False
    if len(names) == 2 and all(map(_CUSTOMARY.fullmatch, names)):  # two columns are weak evidence
        return False
    sets = list(zip(*grid.chains.values(), strict=True))[:10]
    return all(_may_be_chains(values[:, list(each[:64])], anywhere=unnamed) for each in sets)


def _may_be_chains(values: Array, *, anywhere: bool = False) -> bool:
    """Whether the columns move independently, and are alike: all, all but one, or in pairs of one spread.

    With `anywhere`, they need be alike only in scale, as chains in different modes are.
    """
    draws = values[max(len(values) // 2 - 2000, 0) :][:4000, :64]
    draws = draws[np.isfinite(draws).all(axis=1)]
    if len(draws) < _FEWEST_DRAWS:
        return False
    steps = np.diff(draws, axis=0)
    # Parameters of one chain step up together or stay put together. Signs are safe from heavy tails.
    for moves in (np.sign(steps), 1.0 * (steps == 0)):
        moves = moves - moves.mean(axis=0)
        moves /= np.maximum(np.linalg.norm(moves, axis=0), 3)  # a few ties show nothing
        if np.abs(np.triu(moves.T @ moves, 1)).max() > 0.1 + 5 / np.sqrt(len(steps)):
            return False
    late = draws[len(draws) // 4 :]  # chains differ while they warm up
    spread, step, centre = late.std(axis=0), np.abs(steps).mean(axis=0), np.median(late, axis=0)
    # Chains that mix slowly share only their steps, and chains that were tuned apart only their spread.
    of_one_scale = _are_close(step) | _are_close(spread)
    is_near = np.abs(centre[:, None] - centre) <= 2 * np.minimum(spread[:, None], spread)
    company = (of_one_scale & (is_near | anywhere)).sum(axis=1)
    in_two_modes = len(company) <= 8 and company.min() > 1 and of_one_scale.all()
    return bool(company.max() >= max(2, len(company) - 1) or in_two_modes)


def _are_close(sizes: Array) -> Flags:
    """For each pair, whether neither is more than 1.4 times the other."""
    is_within = sizes[:, None] <= 1.4 * sizes
    return is_within & is_within.T


def _differ_by_number(names: Sequence[str]) -> bool:
    return len({re.sub(r"\d+", "", name) for name in names}) == 1


def _chain_and_parameter(name: str) -> tuple[str, str] | None:
    tag = _CHAIN_TAG.search(name)
    return tag and (tag["tagged"] or tag["listed"], name[: tag.start()] + name[tag.end() :] or "x")


def _labelled_grids(names: list[str]) -> Iterator[_Grid]:
    for pattern in _LABELS:
        found = zip(names, map(pattern.search, names), strict=True)
        grid = _grid((tag[1], pattern.sub("", name) or "x") if tag else ("0", name) for name, tag in found)
        if grid and len(grid.chains) > 1:
            yield grid


def _each_a_chain(names: list[str]) -> _Grid:
    return _Grid(
        ["x"], {quoted(name) if len(name) <= 40 else f"chain {j + 1}": [j] for j, name in enumerate(names)}
    )


def _grid(each_column: Iterable[tuple[str, str] | None]) -> _Grid | None:
    """From each column's chain and parameter, if every chain has every parameter once."""
    tags = list(each_column)
    places = {tag: j for j, tag in enumerate(tags) if tag}
    labels, names = (list(dict.fromkeys(tag[k] for tag in places)) for k in (0, 1))
    if not len(places) == len(tags) == len(labels) * len(names):
        return None
    return _Grid(names, {f"chain {c}": [places[c, name] for name in names] for c in labels})


def _split(part: Chains, grid: _Grid) -> Chains:
    wide = part.chains[0]
    chains: list[Chain] = []
    for label, columns in grid.chains.items():
        values = wide.values[:, columns]
        length = np.flatnonzero(~np.isnan(values).all(axis=1)).max(initial=-1) + 1  # less any padding
        chains.append(Chain(label, values[:length], wide.troubles[:length] & (not chains)))
    return replace(part, names=grid.names, chains=chains)


def _period(draws: Array) -> int | None:
    """The first lag at which the autocorrelation jumps up to near its highest, as one chain's does not."""
    if len(draws) < 100 or not np.isfinite(draws).all() or len(np.unique(draws)) < 20:
        return None
    rho = autocorrelation(ranks(draws), min(len(draws) // 4, _MAX_WALKERS))
    lag = 1 + int(np.argmax(rho[1:] >= 0.8 * rho[1:].max()))
    before = max(rho[lag - 1], rho[lag - 1] ** 2)  # an antithetic chain has ρ₂ = ρ₁²
    return lag if rho[lag] - before > 0.1 + 5 / np.sqrt(len(draws)) else None
