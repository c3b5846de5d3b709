"""One sheet of an .xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from openpyxl import load_workbook

from mcmc_core.base import InputError
from mcmc_lab.readers.numbers import looks_numeric
from mcmc_lab.readers.table import (
    HEADER_ROWS,
    UNSAVED_FORMULA,
    ChoiceNeeded,
    StoredNumber,
    Table,
    check_rows,
    listed,
    quoted,
)

MAX_UNPACKED_BYTES = 100 * 2**20
_MAX_STYLE_BYTES = 5 * 2**20  # styles are parsed whole, at many times their size in memory
_EXCEL_ROWS = 2**20
_NUMBER_CELL = re.compile(rb'<c(?: (?:[rs]="\w{1,12}"|t="n")){0,3}><v>')
_TOP_ROWS = 12
_FORMULA = re.compile(rb"<f[ >]")  # far quicker to look for
# A cell of type "str" may rightly be empty: its formula gave empty text.
_UNSAVED = re.compile(
    rb'<c( r="\w+")?(?![^<>]*t="str")[^<>]*+><f\b[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_LITERAL = re.compile(r'"[^"]*"|\\.')  # text in a number format


def read_workbook(data: bytes, sheet: str | None, check_top: Callable[[Table], None] | None) -> Table:
    try:
        _check_size(data)
        data = _with_unsaved_formulas_marked(data)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about features that hold no values
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            with closing(book):
                name = _choose_sheet(book, sheet)
                if check_top:
                    check_top(Table.of(islice(_filled_rows(book[name]), _TOP_ROWS)))
                table = Table.of(_rows(book[name]))
                return replace(table, sheet=name, sheets=tuple(page.title for page in book.worksheets))
    except InputError:
        raise
    except Exception as error:  # a damaged archive fails in zipfile, zlib, the XML parser or openpyxl
        raise InputError(
            'The file is not a readable .xlsx workbook. Save it again as .xlsx or as "CSV UTF-8".'
        ) from error


def _check_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        styles = sum(part.file_size for part in parts if part.filename.endswith("styles.xml"))
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES or styles > _MAX_STYLE_BYTES:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB "
                f'({_MAX_STYLE_BYTES // 2**20} MB for its styles). Save the sheet as "CSV UTF-8".'
            )
        for part in parts:
            if "worksheets/" in part.filename:  # counting tags takes a moment; parsing them, half a minute
                xml = archive.read(part)
                first = _NUMBER_CELL.search(xml)
                check_rows(
                    xml.count(b"</row>", first.start()) if first else xml.count(b"</row>") - HEADER_ROWS
                )


def _with_unsaved_formulas_marked(data: bytes) -> bytes:
    """A program may write formulas without computing them, and openpyxl would give those as empty cells."""
    marked = rb'<c\1 t="str"><v>' + UNSAVED_FORMULA.encode() + b"</v></c>"
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = map(archive.read, archive.namelist())
        if not any(_FORMULA.search(xml) and _UNSAVED.search(xml) for xml in parts):
            return data
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as copy:
            for name in set(archive.namelist()):
                copy.writestr(name, _UNSAVED.sub(marked, archive.read(name)))
    return file.getvalue()


def _choose_sheet(book: Any, wanted: str | None) -> str:
    names: list[str] = [page.title for page in book.worksheets]
    if wanted is not None:
        if wanted in names:
            return wanted
        raise ChoiceNeeded(
            f"There is no sheet {quoted(wanted)}. Choose one of {listed(names, 20)}.", "sheet", names
        )
    tables = [name for name in names if book[name].sheet_state == "visible" and _holds_numbers(book[name])]
    if len(tables) > 1:
        raise ChoiceNeeded(f"Several sheets hold numbers: {listed(tables, 20)}. Choose one.", "sheet", names)
    return (tables or names)[0]


def _holds_numbers(sheet: Any) -> bool:
    return sum(any(map(looks_numeric, row)) for _, row in islice(_filled_rows(sheet), HEADER_ROWS)) >= 2


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    return ((number, row) for number, row in _rows(sheet) if any(row))


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, row in enumerate(islice(sheet.iter_rows(), _EXCEL_ROWS), 1):
        yield number, [_text(cell) for cell in row]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).strip()
    style = cell.number_format
    if "%" not in style:
        return StoredNumber(value)
    scales = "%" in _LITERAL.sub("", style)  # a sign that is only text does not multiply by 100
    return StoredNumber(f"{100 * value:.15g}%" if scales else f"{value}%")
