"""The chains of one file or several, joined into one array."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mcmc_core.base import InputError, Notice, Trace
from mcmc_core.diagnostics import Summary
from mcmc_lab.readers.cells import read_file, read_table
from mcmc_lab.readers.draws import coda, readings
from mcmc_lab.readers.draws.chains import Chains, read_chains
from mcmc_lab.readers.draws.columns import check_parameters
from mcmc_lab.readers.draws.layout import Layout
from mcmc_lab.readers.table import MAX_BYTES, MAX_CELLS, ChoiceNeeded, quoted

MAX_FILES = 32
MAX_TOTAL_BYTES = 4 * MAX_BYTES


@dataclass(frozen=True, eq=False)
class Draws:
    """What was read, and sentences for the user on how it was read.

    Each of `doubts` names another reading, which would change the results, and the setting that chooses it.
    """

    trace: Trace
    notes: tuple[str, ...]
    doubts: tuple[ChoiceNeeded, ...]
    columns: tuple[str, ...]  # the names in the first table, for choosing among

    def warned(self, summary: Summary, describe: Callable[[ChoiceNeeded], str] = str) -> Summary:
        """The summary of these draws, with the doubts as its first warning."""
        if not self.doubts:
            return summary
        warning = Notice("ambiguous_layout", " ".join(map(describe, self.doubts)))
        return replace(summary, warnings=(warning, *summary.warnings))


def read_draws(
    files: Sequence[tuple[str, Path | bytes]],
    *,
    warmup: int = 0,
    sheet: str | None = None,
    decimal: str | None = None,
    layout: Layout | None = None,
    variables: Sequence[str] = (),
) -> Draws:
    """Read named files, each of one chain or more, and set aside the first `warmup` draws of every chain.

    `variables` are those of a target that the draws will be compared with. Chains may then differ in length.
    """
    layout = layout or Layout()
    _check_size([source for _, source in files])
    tables, coda_names = _tables_and_index(files)
    parts = []
    for name, data in tables:
        with _naming(name):
            part = read_chains(read_table(data, sheet=sheet), decimal, layout, coda_names)
            part = readings.with_weights(part, layout, MAX_CELLS // len(tables))
            part = readings.side_by_side(part, layout, variables, alone=len(tables) == 1)
            check_parameters(len(part.names))
            if not layout.interleaved:
                readings.doubt_interleaving(part)
            parts.append(part)
    lengths = [len(chain.values) for part in parts for chain in part.chains]
    trace = _join([name for name, _ in tables], parts, warmup, min(lengths) if variables else None)
    notes = [_size_note(trace), *(note for part in parts for note in part.columns.notes)]
    if min(lengths) < max(lengths):
        notes.append(
            f"The chains had up to {max(lengths):,} draws, and were cut to the length of the shortest."
        )
    if len(trace.draws) == 1:
        notes.append("R-hat compares the two halves of this one chain. Four chains would be a sharper test.")
    doubts = {doubt.setting: doubt for part in parts for doubt in part.columns.doubts}
    columns = tuple(filter(None, parts[0].columns.names))
    return Draws(trace, tuple(dict.fromkeys(notes)), tuple(doubts.values()), columns)


def _tables_and_index(
    files: Sequence[tuple[str, Path | bytes]],
) -> tuple[list[tuple[str, bytes]], list[str] | None]:
    """The files that hold draws, and what a CODA index among them says."""
    tables, coda_names = [], None
    for name, source in files:
        with _naming(name):
            data = read_file(source)
        if coda_names is None and (index := coda.parameter_of_each_row(data)):
            coda_names = index
        else:
            tables.append((name, data))
    if not tables:
        raise InputError("This is the index of a CODA output. Give the chains' files with it.")
    return tables, coda_names


def _join(files: list[str], parts: list[Chains], warmup: int, length: int | None) -> Trace:
    names = parts[0].names
    labels, chains = [], []
    for file, part in zip(files, parts, strict=True):
        order = _column_order(part, file, names, files[0])
        for chain in part.chains:
            labels.append(f"{quoted(file)} {chain.label}".strip() if len(files) > 1 else chain.label)
            chains.append(chain.values[:length, order])
    _check_lengths(labels, [len(chain) for chain in chains], warmup)
    values = np.stack(chains)
    divergences = int(sum(chain.divergent[warmup:length].sum() for part in parts for chain in part.chains))
    return Trace(
        names=tuple(names), draws=values[:, warmup:], warmup=values[:, :warmup], divergences=divergences
    )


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
