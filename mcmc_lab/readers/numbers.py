"""Numbers as people write them. One decimal mark holds for a whole table, and is never guessed."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import chain, pairwise
from operator import itemgetter
from unicodedata import normalize

import numpy as np

from mcmc_core.base import Array, Flags, InputError
from mcmc_core.base.missing import is_missing, missing_codes
from mcmc_lab.readers.table import UNSAVED_FORMULA, ChoiceNeeded, StoredNumber, Table, numbered, quoted

DECIMALS = ("point", "comma")
_INFINITE = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_PLAIN_SIGNS = str.maketrans("−–\u00a0\u202f\u2009’⁄－．０１２３４５６７８９", "--   '/-.0123456789")
_THREE_PLACES = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
_COUNT = re.compile(r"\d{1,15}(\.0+)?|\d\.\d{1,30}e\+0\d")  # numpy's savetxt writes 12 as 1.200e+01
# 10^-2, 10**(-2), 10⁻², 5 x 10^-3 and 2^-4
_POWER = re.compile(r"(?:(.+?) ?[x×*·] ?)?(10|2) ?(?:\^|\*\*) ?[({]?([-+]?\d{1,2}(?:[.,]\d+)?)[)}]?")
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
_DILUTION = re.compile(r"1 ?(?::| in ) ?([1-9][\d.,' ]*)")
_MAX_LENGTH = 400
_BLOCK = 4096  # cells converted at a time


def _pattern(mark: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}([{thousands} '])\d{{3}}(?:\1\d{{3}})*)"
    return re.compile(rf"[-+]?(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+]?\d+)?", re.ASCII)


_PATTERNS = {"point": _pattern(r"\.", ","), "comma": _pattern(",", ".")}
_FOR_FLOAT = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}


def parse_number(
    cell: str, decimal: str = "point", *, fractions: bool = False, dilutions: bool = False
) -> float | None:
    """The cell's value, or None. `fractions` admits 1/3 and 35%, and `dilutions` 1:20 and 10³."""
    if isinstance(cell, StoredNumber):
        decimal = "point"
    if len(cell) > _MAX_LENGTH:
        return None
    text = cell.translate(_PLAIN_SIGNS).strip()
    if fractions and (text.endswith("%") or "/" in text):
        parts = (text[:-1], "100") if text.endswith("%") else text.split("/", 1)
        top, bottom = (parse_number(part, decimal) for part in parts)
        return top / bottom if top is not None and bottom else None
    if _PATTERNS[decimal].fullmatch(text):
        return float(text.translate(_FOR_FLOAT[decimal]))
    if dilutions and (dilution := _DILUTION.fullmatch(text)):
        # Nobody dilutes 1:1.000, so three digits after a mark are thousands under either convention.
        volumes = parse_number(re.sub(r"[.,](?=\d{3}(?!\d))", "", dilution[1]), decimal)
        return 1 / volumes if volumes else None
    if dilutions:  # elsewhere, a raised digit may mark a footnote
        text = _RAISED.sub(lambda raised: "^" + normalize("NFKC", raised[0]).replace("−", "-"), text)
    return _power(text, decimal)


def _power(text: str, decimal: str) -> float | None:
    if not ("^" in text or "**" in text) or not (power := _POWER.fullmatch(text)):
        return None
    factor, exponent = parse_number(power[1] or "1", decimal), parse_number(power[3], decimal)
    if factor is None or exponent is None or abs(exponent) >= 100:
        return None
    return float(f"{factor * float(power[2]) ** exponent:.15g}")  # so that 3 x 10^-1 equals 0.3


def looks_numeric(cell: str) -> bool:
    """Whether the cell is a number, a fraction or a percentage under either decimal mark."""
    if len(cell) <= _MAX_LENGTH and _PATTERNS["point"].fullmatch(cell):  # as most cells are
        return True
    readings = (parse_number(cell, decimal, fractions=True) for decimal in DECIMALS)
    return cell == UNSAVED_FORMULA or any(value is not None for value in readings)


def any_number(cell: str) -> float:
    """The cell's value under either decimal mark and in any notation, or NaN."""
    readings = (parse_number(cell, mark, fractions=True, dilutions=True) for mark in DECIMALS)
    return next((value for value in readings if value is not None), math.nan)


def is_value(cell: str) -> bool:
    """Whether the cell can stand in a column of numbers."""
    return looks_numeric(cell) or is_missing(cell) or bool(_INFINITE.fullmatch(cell))


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells begin 1, 2, 3, ... or 0, 500, 1000, ... or the like, as no measurement would."""
    if len(cells) < 4 or not all(map(_COUNT.fullmatch, cells[:50])):
        return False
    stride, *others = {float(after) - float(before) for before, after in pairwise(cells[:50])}
    return not others and stride > 0 and stride.is_integer()


def check_codes(
    table: Table, rows: Sequence[int], column: int, name: str, values: Array, codes: str | None
) -> Flags:
    """Which of a column's `values` are codes for a missing one. `codes` is the user's answer, if any."""
    coded = missing_codes(values) & (codes != "numbers")
    if codes is None and coded.any():
        where = numbered("row", [table.row_numbers[rows[k]] for k in np.flatnonzero(coded).tolist()])
        code = quoted(table.rows[rows[int(coded.argmax())]][column])
        raise ChoiceNeeded(
            f"The column {quoted(name)} holds {code} in {where}, far from its other values. That may be a "
            "code for a missing value, or a real number.",
            "codes",
            {"missing": "it marks a missing value", "numbers": "it is a real number"},
        )
    return coded


def decimal_mark(table: Table, rows: Sequence[int], columns: Sequence[int]) -> str:
    """The mark that these cells use, "point" or "comma". Raises `ChoiceNeeded` if they leave it open."""
    marks = "," if table.delimiter in (",", " ") else ",."
    text = "".join(["".join(table.rows[i]) for i in rows])
    if not any(mark in text for mark in marks):
        return "point"
    cells = [table.cells(rows, j) for j in columns]
    if marks == "," and not any("," in "".join(column) for column in cells):
        return "point"

    def find(cell: str) -> str:
        i, j = next((i, j) for i in rows for j in columns if table.rows[i][j] == cell)
        return f"{table.place(i, j)} holds {quoted(cell)}"

    proofs = _proofs(cell for column in cells for cell in column)
    if len(proofs) > 1:
        raise InputError(
            f"The table mixes decimal points and decimal commas. {find(proofs['point'])}. "
            f"{find(proofs['comma'])}. Use one mark throughout."
        )
    if not proofs and (doubtful := next(filter(None, (_doubt(c, table.delimiter) for c in cells)), None)):
        proofs = _proofs(cell for i in rows for cell in table.rows[i])
        if len(proofs) != 1:
            readings = sorted(parse_number(doubtful.rstrip("% "), decimal) or 0 for decimal in DECIMALS)
            raise ChoiceNeeded(
                f"{find(doubtful)}, which may mean {readings[0]:g} or {readings[1]:g}. "
                "Choose the table's decimal mark: point or comma.",
                "decimal",
                DECIMALS,
            )
    return next(iter(proofs), "point")


def _proofs(cells: Iterable[str]) -> dict[str, str]:
    """For each decimal mark, the first cell that is a number under that mark alone."""
    proofs: dict[str, str] = {}
    for cell in cells:
        # Once a mark is proved, only a cell that holds the other one can tell us more.
        if ("." in cell and "point" not in proofs) or ("," in cell and "comma" not in proofs):
            valid = [mark for mark in DECIMALS if parse_number(cell, mark, fractions=True) is not None]
            if len(valid) == 1:
                proofs.setdefault(valid[0], cell)
    return proofs


def _doubt(column: list[str], delimiter: str | None) -> str | None:
    """A cell such as 1,000 or 2.500, whose mark may be a decimal one or may part thousands."""
    both = [c for c in column if not isinstance(c, StoredNumber) and _THREE_PLACES.fullmatch(c.rstrip("% "))]
    if not both:
        return None
    # Outside semicolon files, a column of values like 1.691 and 1.724 is plainly three decimals.
    decimals = delimiter != ";" and all("." in cell for cell in both)
    decimals = decimals and not any(map(str.isdigit, column)) and not all(cell.endswith("0") for cell in both)
    return None if decimals else both[0]


def read_numbers(
    table: Table,
    rows: Sequence[int],
    columns: Sequence[int],
    *,
    decimal: str | None = None,
    fractions: bool = False,
    dilutions: bool = False,
    finite: bool = True,
) -> Array:
    """These cells as a `(row, column)` array. Any that is not a number is refused with its place.

    Unless `finite`, a missing value (an empty cell, NA) is NaN and inf is allowed.
    """
    values = np.empty((len(rows), len(columns)))
    if not columns:
        return values
    decimal = decimal or decimal_mark(table, rows, columns)
    value_of = lru_cache(_BLOCK, typed=True)(
        partial(_value, decimal=decimal, fractions=fractions, dilutions=dilutions, finite=finite)
    )
    height, pick = _BLOCK // len(columns) + 1, itemgetter(*columns)
    for top in range(0, len(rows), height):
        block = rows[top : top + height]
        picked = map(pick, map(table.rows.__getitem__, block))
        cells = list(chain.from_iterable(picked) if len(columns) > 1 else picked)
        numbers = _plain_numbers(cells, decimal)
        if numbers is None and fractions:
            numbers = _plain_fractions(cells, decimal)
        if numbers is None:
            found = list(map(value_of, cells))
            if None in found:
                i, j = divmod(found.index(None), len(columns))
                raise _refusal(
                    table.rows[block[i]][columns[j]], table.place(block[i], columns[j]), decimal, fractions
                )
            numbers = np.array(found)
        values[top : top + height] = numbers.reshape(len(block), len(columns))
    return values


def _plain_numbers(cells: list[str], decimal: str) -> Array | None:
    """The quick way, for cells that hold only what `float` reads as we do."""
    text = "".join(cells)
    if "_" in text or not text.isascii() or (decimal == "comma" and "." in text):
        return None
    pointed = [cell.replace(",", ".") for cell in cells] if decimal == "comma" else cells
    try:
        values = np.fromiter(map(float, pointed), float, len(cells))
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _plain_fractions(cells: list[str], decimal: str) -> Array | None:
    """The quick way, for plain numbers and the fractions and percentages made of them."""
    ratios = [c if "/" in c else c[:-1] + "/100" if c.endswith("%") else c + "/1" for c in cells]
    parts = _plain_numbers("/".join(ratios).split("/"), decimal)
    if parts is None or len(parts) != 2 * len(cells):
        return None
    with np.errstate(all="ignore"):
        values = parts[::2] / parts[1::2]
    return values if np.isfinite(values).all() else None


def _value(cell: str, decimal: str, fractions: bool, dilutions: bool, finite: bool) -> float | None:
    value = parse_number(cell, decimal, fractions=fractions, dilutions=dilutions)
    if finite:
        return value if value is not None and math.isfinite(value) else None
    if value is None and is_missing(cell):
        return math.nan
    return float(cell) if _INFINITE.fullmatch(cell) else value


def _refusal(cell: str, place: str, decimal: str, fractions: bool) -> InputError:
    if cell == UNSAVED_FORMULA:
        return InputError(
            f"{place} is a formula with no saved value. Open the workbook in a spreadsheet and save it again."
        )
    if is_missing(cell):
        return InputError(f"{place} has no value. Fill it in, or delete the row.")
    if parse_number(cell, decimal, fractions=fractions) is not None:
        return InputError(f"{place} holds {quoted(cell)}, which is not a finite number. Correct it.")
    other = "comma" if decimal == "point" else "point"
    mark = f" with a decimal {decimal}" if parse_number(cell, other) is not None else ""
    return InputError(f"{place} holds {quoted(cell)}, which is not a number{mark}. Correct it.")
