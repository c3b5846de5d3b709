"""Where a dose table's header is, and which column is which."""

import re
from collections import Counter
from dataclasses import dataclass

from mcmc_core.base import InputError
from mcmc_lab.readers.doses.choices import NONE, Choices
from mcmc_lab.readers.doses.words import (
    PLAIN,
    as_unit,
    is_bookkeeping,
    is_covariate,
    is_derived,
    is_measurement,
    is_scale,
    is_unit,
    role_of,
)
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import HEADER_ROWS, ChoiceNeeded, Table, quoted

PURPOSE = (
    "This model is for yes/no outcomes (how many subjects responded at each dose), "
    "not for a measured response such as blood pressure or percent inhibition."
)
_MAX_COLUMNS = 2000
_CONTENTS = {"dose": "the doses", "n": "the numbers of subjects", "responses": "the responses"}


@dataclass(frozen=True)
class Header:
    row: int  # an index into the table's rows; -1 when the data start at once
    names: tuple[str, ...]  # one for each column, all different


@dataclass(frozen=True, kw_only=True)
class Columns:
    dose: int
    responses: int
    n: int | None
    others: int | None  # those who did not respond, when the table gives them in place of n


def find_header(table: Table) -> Header:
    if len(table.column_numbers) > _MAX_COLUMNS:
        raise InputError(f"The table has over {_MAX_COLUMNS:,} columns. Give each dose or subject a row.")
    row = _header_row(table.rows[:HEADER_ROWS])
    cells = table.rows[row] if row >= 0 else [""] * len(table.column_numbers)
    if row > 0 and sum(map(bool, above := table.rows[row - 1])) > 1:  # a heading merged down two rows
        cells = [cell or (top if role_of(top)[0] else "") for cell, top in zip(cells, above, strict=True)]
    if row >= 0:
        cells = _with_units(cells, table.rows[max(row - 1, 0) : row], table.rows[row + 1 : row + 2])
    cells = [" ".join(cell[:200].split()) for cell in cells]
    uses = Counter(cell.casefold() for cell in [*cells, "", NONE])
    names = (
        cell if uses[cell.casefold()] == 1 else f"{cell} (column {number})" if cell else f"column {number}"
        for cell, number in zip(cells, table.column_numbers, strict=True)
    )
    return Header(row, tuple(names))


def _with_units(names: list[str], above: list[list[str]], below: list[list[str]]) -> list[str]:
    """A "%", "mg" or "log10" on a line of its own says what a column means, so it joins the name."""
    units = [[cell * is_scale(cell) for cell in row] for row in above]
    units += [list(map(as_unit, row)) for row in below if not any(map(looks_numeric, row))]
    return [name and " ".join([name, *more]) for name, *more in zip(names, *units, strict=True)]


def _header_row(rows: list[list[str]]) -> int:
    numeric = [any(map(looks_numeric, row)) for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    roles = [len({role_of(cell)[0] for cell in row if cell} - {None}) for row in rows]
    roles = [0 if all(map(is_unit, filter(None, row))) else n for row, n in zip(rows, roles, strict=True)]
    merit = [(roles[i], not numeric[i], filled[i]) for i in range(len(rows))]
    best = merit.index(max(merit))
    if roles[best] >= 2:
        # A title may use the same words as the header below it.
        end = next((i for i in range(best + 1, len(rows)) if numeric[i]), len(rows))
        return max(i for i in range(best, end) if merit[i] == merit[best])
    data = next((i for i in range(len(rows)) if numeric[i] and 2 * filled[i] > max(filled)), 1)
    if (
        data > 1
        and roles[data - 2]
        and not roles[data - 1]
        and all(map(is_unit, filter(None, rows[data - 1])))
    ):
        data -= filled[data - 2] > 1
    return data - 1 if data and filled[data - 1] > 1 else -1


def choose_columns(table: Table, header: Header, choices: Choices) -> Columns:
    if len(header.names) < 2:
        raise InputError(
            "The table has one column. It needs dose, n and responses, or dose and response, "
            "parted by commas, semicolons or tabs."
        )
    chosen = {role: chosen_column(table, header, choices, role) for role in (*_CONTENTS, "group")}
    taken = [j for j in chosen.values() if j is not None]
    if len(set(taken)) < len(taken):
        twice = header.names[max(taken, key=taken.count)]
        raise InputError(f"The column {quoted(twice)} is chosen for two purposes. Choose it for one.")

    def find(role: str) -> int | None:
        if getattr(choices, role, None) is not None:
            return chosen[role]
        found = named_columns(table, header, role, taken)
        if len(found) > 1:
            raise question(header, role, "Several columns could be meant.", found)
        return found[0] if found else None

    dose, n, responses = find("dose"), find("n"), find("responses")
    if dose is None:
        cause = "No column is named dose." if header.row >= 0 else "The table has no header row."
        raise question(header, "dose", cause)
    rest = [j for j in range(len(header.names)) if j not in (*taken, dose, n, responses)]
    opposite = named_columns(table, header, "others", taken)
    others = opposite[0] if len(opposite) == 1 else None
    if responses is None:
        responses, others = others if others is not None else _only_candidate(header, rest), None
    if responses is None:
        raise question(header, "responses", f"No column is named responses. {PURPOSE}", rest)
    name = header.names[responses]
    is_two_valued = len({row[responses].casefold() for row in table.rows[header.row + 1 :]} - {""}) <= 2
    if choices.responses is None and is_measurement(name) and not is_two_valued:
        raise InputError(
            f"The column {quoted(name)} looks like a measurement. {PURPOSE} "
            "If it does count subjects, choose it as the column of responses."
        )
    if choices.responses is None and is_derived(name) and not is_two_valued:
        raise InputError(
            f"The column {quoted(name)} looks worked out from the counts, and the model needs the counts "
            "themselves. If it does count subjects, choose it as the column of responses."
        )
    if choices.n is None and n is not None and _is_share_of_subjects(header, n, rest):
        cause = f"{quoted(header.names[n])} may count only some of the subjects in a row."
        raise question(header, "n", f"{cause} If so, add a column with all of them.", [n])
    if name.casefold() == "yes":
        others = next((j for j in rest if header.names[j].casefold() == "no"), None)
    elif others is not None and not _is_complement(header.names[others], name):
        others = None
    return Columns(dose=dose, responses=responses, n=n, others=None if n is not None or choices.n else others)


def _is_share_of_subjects(header: Header, n: int, rest: list[int]) -> bool:
    """As "n per tank" is, beside a column that counts the tanks."""
    per = re.search(r"(?:\bper |/ ?)([a-z]{3,})", header.names[n].casefold())
    plural = rf"\b{per[1]}\w*s\b" if per else None
    return plural is not None and any(re.search(plural, header.names[j].casefold()) for j in rest)


def _is_complement(others: str, responses: str) -> bool:
    """With "dead (48 h)", "alive (48 h)" gives the subjects. "Alive (0 h)" and "survival time" do not."""
    when = re.findall(r"\d+|start|initial", others.casefold())
    return role_of(others)[1] == PLAIN and (not when or when == re.findall(r"\d+", responses))


def _only_candidate(header: Header, rest: list[int]) -> int | None:
    """The responses go by the name of the effect ("pain-free"), so no list of words can hold them all."""
    names = header.names
    left = [j for j in rest if role_of(names[j])[0] is None and not is_bookkeeping(names[j])]
    return left[0] if len(left) == 1 and header.row >= 0 and not is_covariate(names[left[0]]) else None


def named_columns(table: Table, header: Header, role: str, taken: list[int]) -> list[int]:
    """The columns whose headers name this role most plainly, without mere copies."""
    roles = {j: role_of(name) for j, name in enumerate(header.names) if j not in taken}
    plainness = {j: rank for j, (named, rank) in roles.items() if named == role}
    best = [j for j, rank in plainness.items() if rank == max(plainness.values())]
    data = table.rows[header.row + 1 :] if len(best) > 1 else []
    return best[:1] + [j for j in best[1:] if any(row[j] != row[best[0]] for row in data)]


def chosen_column(table: Table, header: Header, choices: Choices, role: str) -> int | None:
    wanted: str | None = getattr(choices, role)
    if wanted is None or (wanted.casefold() == NONE and role in ("n", "group")):
        return None
    for names in (header.names, map(str, table.column_numbers)):
        for j, name in enumerate(names):
            if name.casefold() == wanted.strip().casefold():
                return j
    raise question(header, role, f"There is no column {quoted(wanted)}.")


def question(header: Header, role: str, cause: str, columns: list[int] | None = None) -> ChoiceNeeded:
    names = header.names if columns is None else [header.names[j] for j in columns]
    listed = ", ".join(map(quoted, names[:12])) + (", ..." if len(names) > 12 else "")
    contents = _CONTENTS.get(role, "the groups")
    listed += f", or {NONE}" if role in ("n", "group") else ""
    ask = f"Choose the column that holds {contents}: {listed}." if names else f"Add a column for {contents}."
    return ChoiceNeeded(f"{cause} {ask}", role, [*names, NONE] if role in ("n", "group") else names)
