"""Tables that can be read, but perhaps not as they were meant."""

import re

import numpy as np

from mcmc_core.base import Array, InputError, Notice
from mcmc_lab.readers.doses.counts import Counts
from mcmc_lab.readers.doses.header import Columns, Header
from mcmc_lab.readers.doses.rows import TOTAL, listed
from mcmc_lab.readers.doses.words import PLAIN, is_bookkeeping, role_of
from mcmc_lab.readers.table import Table, quoted

_MEAN = re.compile(r"mean|average|avg|mittelwert|moyenne", re.IGNORECASE)


def check_no_summaries(
    table: Table, rows: list[int], unused: list[int], dose: Array, counts: Counts, group: list[str] | None
) -> None:
    """A row of totals or means that has a dose of its own would count its subjects twice."""

    def refusal(row: int, fault: str) -> InputError:
        number = table.row_numbers[row]
        return InputError(f"Row {number} {fault}, so subjects would count twice. Delete such rows.")

    if counts.n.max() <= 1:
        return
    for j in unused:
        cells = {table.rows[i][j] for i in rows}
        labels = {cell for cell in cells if TOTAL.fullmatch(cell) or _MEAN.fullmatch(cell)}
        if labels and labels != cells:
            row = next(i for i in rows if table.rows[i][j] in labels)
            raise refusal(row, f"is called {quoted(table.rows[row][j])}")
    for name in filter(TOTAL.fullmatch, dict.fromkeys(group or ())):
        members = np.array([each == name for each in group or ()])
        if 2 * counts.n[members].sum() == counts.n.sum():
            raise refusal(rows[members.argmax()], f"starts a group {quoted(name)} that adds up the others")
    is_sum = [np.isclose(x[:-1].sum(), x[-1], atol=0) for x in (counts.n, counts.responses, dose)]
    if len(rows) > 3 and is_sum[0] and is_sum[1] and (is_sum[2] or dose[-1] == dose[-2]):
        raise refusal(rows[-1], "is the sum of the rows above it")


def rows_left_out(table: Table, incomplete: list[int]) -> list[Notice]:
    message = (
        f"Left out for missing values: {listed(table, incomplete)}. The answer holds only if being "
        "missing has nothing to do with the outcome. Say so when you report it."
    )
    return [Notice("rows_left_out", message)] if incomplete else []


def similar_groups(group: list[str] | None) -> list[Notice]:
    warnings = []
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(group or ()):
        first = spellings.setdefault(name.casefold(), name)
        if first != name:  # not merged, since the genotypes Aa and aa do differ
            message = f"{quoted(first)} and {quoted(name)} count as two groups. If not, spell them alike."
            warnings.append(Notice("similar_groups", message))
    return warnings


def pooled_series(
    table: Table, header: Header, rows: list[int], unused: list[int], dose: Array, group: list[str] | None
) -> list[Notice]:
    """Counts at 24 h and at 48 h, or under two products, are not replicates of one curve."""
    trials = list(zip(dose.tolist(), group or [""] * len(rows), strict=True))
    distinct = len(set(trials))
    for j in unused if distinct < len(rows) else ():
        name = header.names[j]
        if role_of(name)[0] not in (None, "group") or is_bookkeeping(name):
            continue
        cells = [table.rows[i][j] for i in rows]
        pairs = len(set(zip(trials, cells, strict=True)))
        if pairs > distinct and 4 * pairs > 3 * distinct * len(set(cells)) and all(cells):  # nearly crossed
            message = (
                f"Rows at the same dose are added up, though they differ in {quoted(name)}. That is right "
                "for replicates only. For different conditions, choose it as the group column. If the same "
                "subjects were counted more than once, keep one count."
            )
            return [Notice("rows_pooled", message)]
    return []


def unbalanced_counts(
    table: Table, header: Header, rows: list[int], unused: list[int], columns: Columns, counts: Counts
) -> list[Notice]:
    """Dead and alive should add up to the total."""
    opposite = [j for j in unused if role_of(header.names[j]) == ("others", PLAIN)]
    if columns.n is None or len(opposite) != 1 or counts.meaning != "counts":
        return []
    rest = zip(rows, (counts.n - counts.responses).tolist(), strict=True)
    cells = ((i, table.rows[i][opposite[0]], due) for i, due in rest)
    odd = [i for i, cell, due in cells if cell.isdecimal() and float(cell) != due]
    yes, no, total = (quoted(header.names[j]) for j in (columns.responses, opposite[0], columns.n))
    message = (
        f"{yes} and {no} do not add up to {total} in {listed(table, odd)}. Everyone who is not under {yes} "
        f"counts as not responding. Take subjects that were lost out of {total}."
    )
    return [Notice("counts_disagree", message)] if odd else []
