"""The chains of one file or several, joined into one array."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mcmc_core.base import InputError, Trace
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.draws.chains import Chains, read_chains
from mcmc_lab.readers.table import MAX_BYTES, quoted

MAX_FILES = 32
MAX_TOTAL_BYTES = 4 * MAX_BYTES


@dataclass(frozen=True, eq=False)
class Draws:
    """What was read, and sentences for the user on how it was read."""

    trace: Trace
    notes: tuple[str, ...]


def read_draws(
    files: Sequence[tuple[str, Path | bytes]],
    *,
    warmup: int = 0,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Draws:
    """Read named files, each of one chain or more, and set aside the first `warmup` draws of every chain."""
    _check_size([source for _, source in files])
    parts = []
    for name, source in files:
        with _naming(name):
            parts.append(read_chains(read_table(source, sheet=sheet), decimal))
    names = parts[0].names
    labels, chains = [], []
    for (name, _), part in zip(files, parts, strict=True):
        order = _column_order(part, name, names, files[0][0])
        for chain in part.chains:
            labels.append(f"{quoted(name)} {chain.label}".strip() if len(files) > 1 else chain.label)
            chains.append(chain.values[:, order])
    _check_lengths(labels, [len(chain) for chain in chains], warmup)

    values = np.stack(chains)
    divergences = int(sum(chain.divergent[warmup:].sum() for part in parts for chain in part.chains))
    trace = Trace(
        names=tuple(names), draws=values[:, warmup:], warmup=values[:, :warmup], divergences=divergences
    )
    notes = [_size_note(trace), *(note for part in parts for note in part.notes)]
    if len(chains) == 1:
        notes.append("R-hat compares the two halves of this one chain. Four chains would be a sharper test.")
    return Draws(trace, tuple(dict.fromkeys(notes)))


def _check_size(sources: Sequence[Path | bytes]) -> None:
    if len(sources) > MAX_FILES:
        raise InputError(f'The limit is {MAX_FILES} files. Join them, with a column called "chain".')
    if len(sources) > 1:
        total = sum(source.stat().st_size if isinstance(source, Path) else len(source) for source in sources)
        if total > MAX_TOTAL_BYTES:
            raise InputError(
                f"Together the files are over {MAX_TOTAL_BYTES // 2**20} MB, which is the limit. "
                "Keep only the parameters that you need."
            )


@contextmanager
def _naming(file: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{quoted(file)}: {error}",)  # in place, so that a question keeps its options
        raise


def _column_order(part: Chains, file: str, names: list[str], first_file: str) -> list[int]:
    places = {name: j for j, name in enumerate(part.names)}
    if strays := places.keys() ^ set(names):
        stray = min(strays)
        has, lacks = (file, first_file) if stray in places else (first_file, file)
        raise InputError(
            f"{quoted(has)} has a column {quoted(stray)}, but {quoted(lacks)} has none. "
            "Give chains of the same model, with the same parameters."
        )
    return [places[name] for name in names]


def _check_lengths(labels: list[str], lengths: list[int], warmup: int) -> None:
    shortest, longest = min(lengths), max(lengths)
    if shortest != longest:
        raise InputError(
            f"The chains are of unequal length: {labels[lengths.index(longest)]} has {longest:,} draws, and "
            f"{labels[lengths.index(shortest)]} has {shortest:,}. Cut them to one length, or leave the short "
            "one out."
        )
    if warmup >= shortest:
        raise InputError(f"A warm-up of {warmup:,} leaves none of a chain's {shortest:,} draws. Lower it.")


def _size_note(trace: Trace) -> str:
    chains, draws, parameters = (
        f"{count:,} {noun}{'s' * (count != 1)}"
        for count, noun in zip(trace.draws.shape, ("chain", "draw", "parameter"), strict=True)
    )
    return f"Read {chains} of {draws}, with {parameters}."
