"""The chains of one file or several, joined into one array."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from mcmc_core.base import Array, InputError, Trace
from mcmc_lab.readers.cells import Source, read_table
from mcmc_lab.readers.draws import coda, side_by_side, stan, weights
from mcmc_lab.readers.draws.chains import Chains, Rows
from mcmc_lab.readers.draws.columns import Columns, check_count
from mcmc_lab.readers.draws.labels import find_labels
from mcmc_lab.readers.draws.layout import Layout
from mcmc_lab.readers.header import find_header, with_decimal_commas_joined
from mcmc_lab.readers.roles import Roles
from mcmc_lab.readers.table import MAX_BYTES, MAX_CELLS, Table, quoted, showing

MAX_FILES = 32
MAX_TOTAL_BYTES = 4 * MAX_BYTES
_MAX_INDEX_BYTES = 200_000


@dataclass(frozen=True, eq=False)
class Draws:
    trace: Trace
    notes: tuple[str, ...]  # sentences on what was read
    roles: Roles  # in the first table of draws
    weights: Array | None = None  # the importance weights by which the draws were resampled


def read_draws(
    files: Sequence[tuple[str, Source]],
    *,
    warmup: int = 0,
    layout: Layout | None = None,
    variables: Sequence[str] = (),
) -> Draws:
    """Read named files, each of one chain or more, and set aside the first `warmup` draws of every chain.

    `variables` are those of a target that the draws will be compared with. Chains may then differ in length.
    """
    layout = layout or Layout()
    _check_size([source for _, source in files])
    files, coda_names = _without_index(files, layout)
    parts, roles = [], []
    for name, source in files:
        with _naming(name):
            columns = _columns(read_table(source, sheet=layout.sheet), layout)
            with showing(columns.as_roles):
                parts.append(_chains(columns, coda_names, variables, len(files)))
            roles.append(columns.as_roles())
            del columns  # one table of cells at a time
    lengths = [len(chain.values) for part in parts for chain in part.chains]
    trace = _join([name for name, _ in files], parts, warmup, min(lengths) if variables else None)
    notes = [_size_note(trace), *(note for part in parts for note in part.notes)]
    if min(lengths) < max(lengths):
        notes.append(
            f"The chains had up to {max(lengths):,} draws, and were cut to the length of the shortest."
        )
    if len(trace.draws) == 1:
        notes.append("R-hat compares the two halves of this one chain. Four chains would be a sharper test.")
    used = [part.weights for part in parts if part.weights is not None]
    return Draws(trace, tuple(dict.fromkeys(notes)), roles[0], np.concatenate(used) if used else None)


def _columns(table: Table, layout: Layout) -> Columns:
    table = with_decimal_commas_joined(table.without(layout.overrides.skip_rows), layout.decimal)
    header = find_header(table)
    if not header.data:
        raise InputError("There are no draws here. Give one row a draw, with a column for each parameter.")
    rows = range(stan.first_kept_row(table, header.data), header.data.stop)
    if not rows:
        raise InputError("The file ends before warm-up does. Let the run finish.")
    return Columns(table, header, rows, layout)


def _chains(columns: Columns, coda_names: list[str] | None, variables: Sequence[str], files: int) -> Chains:
    layout = columns.layout
    if layout.rows_are != "draws" and (layout.rows_are or side_by_side.lies_sideways(columns)):
        columns.assign(sideways=True)
        part = side_by_side.rows_as_columns(columns, variables)
    else:
        if not layout.parameter:
            check_count(len(columns.names) // 4)  # refuse a hopeless table before looking at each column
        columns.assign(sideways=False)
        presumed = find_labels(columns)
        columns.settle_parameters()
        rows = Rows(columns)
        weights.check_for_weights(columns, rows.values)
        part = weights.with_weights(rows.chains(coda_names), columns, MAX_CELLS // files)
        del rows  # the chains have their own copy of its values
        if presumed:
            side_by_side.check_agreement(part, presumed)
        part = side_by_side.side_by_side(part, columns, variables, alone=files == 1 and not coda_names)
    check_count(len(part.names))
    if not layout.chain_count and not columns.is_laid_out():
        side_by_side.check_turns(part)
    return part.noting("Saved warm-up was left out.") if columns.rows != columns.header.data else part


def _without_index(
    files: Sequence[tuple[str, Source]], layout: Layout
) -> tuple[Sequence[tuple[str, Source]], list[str] | None]:
    """The files that hold draws, and what a CODA index among them says."""
    for k, (name, source) in enumerate(files):
        with _naming(name):
            is_small = _size(source) < _MAX_INDEX_BYTES
            index = is_small and coda.parameter_of_each_row(read_table(source, sheet=layout.sheet))
        if index and len(files) == 1:
            raise InputError("This is the index of a CODA output. Give the chains' files with it.")
        if index:
            return [*files[:k], *files[k + 1 :]], index
    return files, None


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
    troubles = np.sum([c.troubles[warmup:length].sum(axis=0) for part in parts for c in part.chains], axis=0)
    return Trace(
        names=tuple(names),
        draws=values[:, warmup:],
        warmup=values[:, :warmup],
        divergences=int(troubles[0]),
        max_tree_depth_hits=int(troubles[1]),
    )


def _check_size(sources: Sequence[Source]) -> None:
    if len(sources) > MAX_FILES:
        raise InputError(f'The limit is {MAX_FILES} files. Join them, with a column called "chain".')
    if len(sources) > 1 and sum(map(_size, sources)) > MAX_TOTAL_BYTES:
        raise InputError(
            f"Together the files are over {MAX_TOTAL_BYTES // 2**20} MB, which is the limit. "
            "Keep only the parameters that you need."
        )


def _size(source: Source) -> int:
    """In bytes. Cells that have been read already cost nothing more."""
    return (
        source.stat().st_size if isinstance(source, Path) else 0 if isinstance(source, Table) else len(source)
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
