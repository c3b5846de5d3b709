"""Which columns are parameters, and which only say where a draw belongs."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from mcmc_core.base import InputError
from mcmc_lab.readers.draws.layout import NONE, ROLES, Layout
from mcmc_lab.readers.header import ROW_NAME, Header, roles_of
from mcmc_lab.readers.numbers import counts_rows, is_value
from mcmc_lab.readers.roles import UNUSED, Answer, Roles
from mcmc_lab.readers.table import Table, listed, quoted

MAX_PARAMETERS = 5000
PAIR = re.compile(r"\((\d+), ?(\d+)\)")  # ArviZ labels a row (chain, draw)
_WARMUP_LABELS = {"warmup", "warm-up", "burnin", "burn-in"}
TRUE = {"1", "1.0", "true", *_WARMUP_LABELS}

_SAMPLE = 20
_NUMBER = r"(id|no|nr|num|number|index)?"
CHAIN = re.compile(rf"(chain|walker)s?{_NUMBER}")
DRAW = re.compile(rf"(draw|iter|iteration|step|sample)s?{_NUMBER}")
_WARMUP = re.compile(r"(is)?(warmup|burnin|tune)")
_DIVERGENT = re.compile(r"(samplestats)?diverg(ent|ing|ed)|numericalerror")
MARKED = re.compile(r".*__$|\W*sample_?stats|\('(?!posterior')\w+', '")  # by Stan or ArviZ, as no parameter
_WHOLE = re.compile(r"(-?\d+([.,]0+)?|[1-9]\d{0,2}([\s,.'’]\d{3})+|[\d.]+[eE]\+\d+)?")
_FLAGS = TRUE | {"0", "0.0", "false"}


class Columns:
    """A name and a role for each column. Headings suggest the roles, and the cells must bear them out."""

    def __init__(self, table: Table, header: Header, rows: range, layout: Layout) -> None:
        self.table, self.header, self.rows, self.layout = table, header, rows, layout
        self.names = _names(header) if any(header.own) else _default_names(table, rows)
        self.roles = [UNUSED] * len(self.names)
        self.given = table.given_roles(layout.overrides, ROLES)
        self.given |= {self._find(name): "parameter" for name in layout.parameter}
        if layout.chain_column not in (None, NONE):
            self.given[self._find(layout.chain_column)] = "chain"
        if layout.weights not in (None, NONE):
            self.given[self._find(layout.weights)] = "log-weight" if is_log(layout.weights) else "weight"

    def every(self, *roles: str) -> list[int]:
        return [j for role in roles for j, each in enumerate(self.roles) if each == role]

    def first(self, *roles: str) -> int | None:
        return next(iter(self.every(*roles)), None)

    def cells(self, column: int) -> list[str]:
        return self.table.cells(self.rows, column)

    def as_roles(self) -> Roles:
        return roles_of(self.table, self.header, self.roles, ROLES, self.rows)

    def answer(self, column: int, role: str, label: str) -> Answer:
        return Answer("role", f"{self.table.column_numbers[column]}={role}", label)

    def is_laid_out(self) -> bool:
        """Whether the chains are named, or a known sampler wrote the table. Then none is hidden in it."""
        return bool(self.every("chain", "divergent")) or any(map(MARKED.match, self.names))

    def assign(self, *, sideways: bool) -> None:
        """In a table that lies `sideways`, only the first columns can be anything but draws."""
        judged = range(2 if sideways else len(self.names))
        self.roles = [
            self.given.get(j) or (self._suggested(j) if j in judged else "parameter")
            for j in range(len(self.names))
        ]
        if sideways:
            return
        self._keep_one_of_each()
        self._leave_out_settings()

    def _find(self, name: str) -> int:
        names = self.names if name in self.names else list(self.header.names)
        if name not in names:
            raise InputError(f"There is no column {quoted(name)}. The columns are {listed(names)}.")
        return names.index(name)

    def free(self, *roles: str) -> list[int]:
        return [j for j in self.every(*roles) if j not in self.given]

    def _sample(self, column: int) -> list[str]:
        return self.table.cells(self.rows[:: len(self.rows) // _SAMPLE + 1], column)

    def is_whole(self, column: int) -> bool:
        return all(map(_WHOLE.fullmatch, self._sample(column)))

    def is_text(self, column: int) -> bool:
        return not any(is_value(cell) for cell in self._sample(column) if cell)

    def _suggested(self, j: int) -> str:
        name, cells = self.names[j], self._sample(j)
        plain = bare(name)
        if all(map(PAIR.fullmatch, cells)) and not MARKED.match(name):
            return "chain"
        if CHAIN.fullmatch(plain) and (self.is_text(j) or self.is_whole(j)):
            return "parameter" if plain.endswith("s") and _is_count(self.cells(j)) else "chain"
        are_flags = all(cell.lower() in _FLAGS for cell in cells)
        if are_flags and (_WARMUP.fullmatch(plain) or _DIVERGENT.fullmatch(plain)):
            return "warmup" if _WARMUP.fullmatch(plain) else "divergent"
        if MARKED.match(name):
            return "treedepth" if name == "treedepth__" else UNUSED
        if self.is_text(j) and any(self.cells(j)):
            if any(cell.lower() in _WARMUP_LABELS for cell in cells) and len(set(self.cells(j))) == 2:
                return "warmup"
            return "names" if plain in ("parameter", "variable", "param") else UNUSED
        if len(self.names) > 1 and self.is_whole(j) and self._numbers_draws(j, plain):
            return "draw"
        return "parameter" if name or any(self.cells(j)) else UNUSED

    def _numbers_draws(self, j: int, plain: str) -> bool:
        if j == 0 and plain in ("", "unnamed0") and self.header.rows:
            return True
        if (j == 0 or len(self.rows) > _SAMPLE) and counts_rows(self.table.cells(self.rows[:50], j)):
            return True
        if DRAW.fullmatch(plain):
            return _is_counter(self.cells(j))
        if 100 * len(set(top := self.table.cells(self.rows[:20_000], j))) < len(top):  # too few values
            return False
        counts = Counter(self.cells(j))  # no parameter takes many values, each exactly as often
        return len(counts) > _SAMPLE and len(set(counts.values())) == 1 and counts_rows(_in_order(counts))

    def _keep_one_of_each(self) -> None:
        """Of several counters, one called "draw" or the like comes first, and one with no name last."""
        has_chains = self.layout.chain_column or "chain" in self.given.values()
        for j in self.free("chain")[0 if has_chains else 1 :]:
            labels = [PAIR.sub(r"\1", cell) for cell in self._sample(self.every("chain")[0])]
            is_copy = j != self.first("chain") and self._sample(j) == labels
            self.roles[j] = UNUSED if is_copy or self.is_text(j) else "parameter"
        for role in ("draw", "names", "warmup", "divergent"):
            columns = self.every(role)
            if len(columns) > 1:
                columns.sort(key=self._precedence)
            for j in columns[1:]:
                self.roles[j] = UNUSED

    def _precedence(self, j: int) -> tuple[bool, bool, bool]:
        plain = bare(self.names[j])
        return j not in self.given, not DRAW.fullmatch(plain), plain in ("", "unnamed0")

    def _leave_out_settings(self) -> None:
        """A sampler that records divergences moves every parameter, so what stays fixed is a setting."""
        divergent, chain = self.first("divergent"), self.first("chain")
        if divergent is None or MARKED.match(self.names[divergent]):  # Stan and ArviZ mark their settings too
            return
        labels = [""] * len(self.rows) if chain is None else self.cells(chain)
        free, chains = self.free("parameter"), len(set(labels))
        fixed = [j for j in free if len(set(zip(labels, self.cells(j), strict=True))) == chains]
        for j in fixed if len(fixed) < len(self.every("parameter")) else ():
            self.roles[j] = UNUSED

    def settle_parameters(self) -> None:
        """Keep those that the user asked for, and see that each has a name of its own."""
        for j in self.free("parameter") if self.layout.parameter else ():
            self.roles[j] = UNUSED
        table, rows, parameters = self.table, self.rows, self.every("parameter")
        if not parameters:
            text = [j for j in self.every(UNUSED) if self.is_text(j) and table.rows[rows[0]][j]][-1:]
            held = "".join(
                f" {table.place(rows[0], j)} holds {quoted(table.rows[rows[0]][j])}." for j in text
            )
            raise InputError(
                f"No column holds the draws of a parameter.{held} Give each a column of plain numbers."
            )
        for j in (j for j in parameters if not self.names[j]):
            if j not in self.given:
                i = next(i for i in rows if table.rows[i][j])
                raise InputError(
                    f"{table.place(i, j)} holds {quoted(table.rows[i][j])}, but its column has no name. "
                    "Put one name above each column, in the row just above the draws."
                )
            self.names[j] = self.header.names[j]
        name, count = Counter(self.names[j] for j in parameters).most_common(1)[0]
        if count > 1:
            raise InputError(f"Two columns are called {quoted(name)}. Give each parameter its own name.")


def check_count(parameters: int) -> None:
    if parameters > MAX_PARAMETERS:
        raise InputError(
            f"There are over {MAX_PARAMETERS:,} parameters, which is the limit. Keep those that you need, "
            "and check that each row is one draw."
        )


def is_log(name: str) -> bool:
    return bare(name).startswith(("log", "ln", "lw"))


def _names(header: Header) -> list[str]:
    """A name that is used twice takes the headings above it, such as its chain's."""
    uses = Counter(header.own)
    names = [
        " ".join(filter(None, headings)) if own and uses[own] > 1 else own
        for own, headings in zip(header.own, header.headings, strict=True)
    ]
    if header.headings[0][0] == "label" and len(header.headings[0]) > 1:  # ArviZ's levels of headings
        names = [
            name if top == "label" else top for name, (top, *_) in zip(names, header.headings, strict=True)
        ]
    # An apostrophe keeps a spreadsheet from running a name as a formula.
    return ["" if name == ROW_NAME else re.sub(r"^'(?=[-+=@])", "", name) for name in names]


def _default_names(table: Table, rows: range) -> list[str]:
    counter = [""] * (len(table.column_numbers) > 1 and counts_rows(table.cells(rows[:50], 0)))
    count = len(table.column_numbers) - len(counter)
    return counter + (["x"] if count == 1 else [f"x{k + 1}" for k in range(count)])


def _is_count(cells: list[str]) -> bool:
    """Chains lie in blocks or are about equally long. The values of a count are scattered and uneven."""
    sizes = Counter(cells).values()
    return max(sizes) > 2 * min(sizes) and sum(1 for _ in groupby(cells)) > 2 * len(sizes)


def _is_counter(cells: list[str]) -> bool:
    """Whether these may number the draws: they rise down the file, or fill a regular grid equally often."""
    try:
        numbers = np.array(cells, dtype=float)
    except ValueError:  # thousands marks, a decimal comma, or a fault that reading the column will report
        numbers = np.array([re.sub(r"\D", "", cell) or "nan" for cell in cells], dtype=float)
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) < 2 or (np.diff(numbers) > 0).mean() >= 0.75:
        return True
    distinct, repeats = np.unique(numbers, return_counts=True)
    return (
        len(distinct) > 2
        and _commonest(repeats.tolist()) >= 0.75
        and _commonest(np.diff(distinct).tolist()) > 0.5
    )


def _commonest(values: Sequence[float]) -> float:
    """The share of the values that equal the commonest."""
    return max(Counter(values).values()) / len(values)


def _in_order(numbers: Counter[str]) -> list[str]:
    return sorted(numbers, key=lambda cell: (len(cell), cell))


def bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
