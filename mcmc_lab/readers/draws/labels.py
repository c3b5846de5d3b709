"""Columns that share the rows out among chains, or among the parts of a parameter, under any heading."""

import re
from collections import Counter, defaultdict
from itertools import groupby

from mcmc_lab.readers.draws.columns import CHAIN, DRAW, MARKED, Columns, bare
from mcmc_lab.readers.draws.layout import NONE
from mcmc_lab.readers.roles import UNUSED, Answer
from mcmc_lab.readers.table import ChoiceNeeded, quoted

RUN_WORDS = "chain|walker|run|seed|rep|replicate|thread|lauf|kette|cha[iî]ne|cadena"
_RUN = re.compile(rf"({RUN_WORDS})s?(id|no|nr|number)?")
_LISTS_NAMES = ("name", "key", "term")


def find_labels(columns: Columns) -> ChoiceNeeded | None:
    """Give such columns their roles. If one was only presumed to name chains, return its question."""
    free = [j for j in columns.free(UNUSED, "parameter") if not MARKED.match(columns.names[j])]
    labels = [
        j
        for j in free
        if columns.is_text(j) or columns.is_whole(j) or CHAIN.fullmatch(bare(columns.names[j]))
    ]
    if labels and columns.every("parameter") == labels[-1:]:
        labels.pop()
    repeats = _rows_of_some_draws(columns) if labels and "draw" in columns.roles else []
    presumed = None
    for j in labels:
        if repeats and _tells_apart(columns, j, repeats):
            repeats = [same for rows in repeats for same in _repeats(columns, rows, [j])]
            if _has_chains(columns) or bare(columns.names[j]) in _LISTS_NAMES:
                columns.roles[j] = _kind_of_part(columns, j)
                continue
            is_clear = not repeats or "names" in columns.roles
        elif not repeats and (sizes := _shares(columns, j)):
            is_clear = len(set(sizes)) == 1 and not _has_chains(columns)
        else:
            continue
        question = _question(columns, j)
        if not is_clear:
            raise question
        columns.roles[j] = "chain"
        presumed = None if _names_runs(columns, j) else question
    return presumed


def _has_chains(columns: Columns) -> bool:
    return bool("chain" in columns.roles or columns.layout.chain_count or columns.layout.chain_column)


def _names_runs(columns: Columns, j: int) -> bool:
    first = columns.table.rows[columns.rows[0]][j]
    return bool(
        _RUN.fullmatch(bare(columns.names[j])) or CHAIN.match(bare(first)) or not columns.header.own[j]
    )


def _rows_of_some_draws(columns: Columns) -> list[list[int]]:
    """For a few draws that have several rows, those rows."""
    numbers = columns.cells(columns.every("draw")[0])
    some = set(numbers[:: len(numbers) // 7 + 1])
    rows = [i for i, number in zip(columns.rows, numbers, strict=True) if number in some]
    return _repeats(columns, rows, columns.every("chain", "draw", "names", "index"))


def _repeats(columns: Columns, rows: list[int], keys: list[int]) -> list[list[int]]:
    """The sets of rows that these columns do not tell apart."""
    found = defaultdict(list)
    for i in rows:
        found[tuple(columns.table.rows[i][j] for j in keys)].append(i)
    return [same for same in found.values() if len(same) > 1]


def _tells_apart(columns: Columns, j: int, repeats: list[list[int]]) -> bool:
    """Whether the column takes several values among the rows of every draw, each equally often."""
    counts = [Counter(columns.table.cells(rows, j)) for rows in repeats]
    is_even = all(len(each) > 1 and len(set(each.values())) == 1 for each in counts)
    return is_even and len(set().union(*counts)) == max(map(len, counts))


def _shares(columns: Columns, j: int) -> list[int]:
    """The sizes of the groups, if the column divides a chain's rows in blocks or in strict turns."""
    layout, chain, draw = columns.layout, columns.first("chain"), columns.first("draw")
    if layout.chain_count or layout.chain_column == NONE or layout.columns_are:
        return []
    if chain is not None and draw is not None and DRAW.fullmatch(bare(columns.names[draw])):
        return []
    cells_of = columns.table.rows
    for rows in (columns.rows[:2000], columns.rows):  # the first rows rule out most columns
        cells = [
            cells_of[i][j] for i in rows if chain is None or cells_of[i][chain] == cells_of[rows[0]][chain]
        ]
        count = len(set(cells))
        if sum(1 for _ in groupby(cells)) != count and cells[count:] != cells[:-count]:
            return []
    sizes = list(Counter(cells).values())
    is_long = count > 1 and len(cells) >= count * max(count, 4)  # chains are longer than they are many
    return sizes if is_long and (chain is None or len(set(sizes)) == 1) else []


def _kind_of_part(columns: Columns, j: int) -> str:
    """Beside one column of values, words may be the parameters' whole names."""
    values = [bare(columns.names[k]) for k in columns.every("parameter") if not columns.is_whole(k)]
    says_so = values in (["value"], ["values"]) or bare(columns.names[j]) in _LISTS_NAMES
    return (
        "names"
        if says_so and len(values) < 2 and columns.is_text(j) and "names" not in columns.roles
        else "index"
    )


def _question(columns: Columns, j: int) -> ChoiceNeeded:
    name = columns.names[j] or columns.header.names[j]
    answers = [
        columns.answer(j, _kind_of_part(columns, j), "each group has parameters of its own"),
        columns.answer(j, columns.roles[j], "it divides nothing"),
    ]
    readings = "parts of a parameter, or mean nothing"
    if not _has_chains(columns):
        answers.insert(0, Answer("chain_column", name, "each group is a chain"))
        readings = "chains, or parts of a parameter"
    count = len(set(columns.cells(j)))
    message = f"The column {quoted(name)} divides the rows into {count:,} groups. They may be {readings}."
    return ChoiceNeeded(message, answers[0].setting, answers, columns.as_roles())
