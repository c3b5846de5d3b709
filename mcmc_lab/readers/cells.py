"""The one way from a path, uploaded bytes or pasted text to a `Table`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import AnyStr

from charset_normalizer import from_bytes

from mcmc_core.base import InputError
from mcmc_lab.readers.delimited import read_delimited
from mcmc_lab.readers.table import MAX_BYTES, Table

Source = Path | bytes | str | Table


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    comments: bool = True,
    check_top: Callable[[Table], None] | None = None,
) -> Table:
    """Read a file (`Path`), an upload (`bytes`) or pasted text (`str`): delimited text, or xlsx.

    Lines of text that start with # go to `Table.comments`, unless `comments` is false.
    Raises `ChoiceNeeded` when several sheets hold numbers and `sheet` names none.
    A large workbook is slow to read, so `check_top` may refuse one on its first rows.
    """
    if isinstance(source, Table):
        return source
    source = _within_limit(source) if isinstance(source, str) else read_file(source)
    if isinstance(source, bytes) and is_workbook(source):
        from mcmc_lab.readers.workbook import read_workbook  # openpyxl is slow to import

        return read_workbook(source, sheet, check_top)
    if sheet is not None:
        raise InputError("Only an .xlsx workbook has sheets, and this is not one. Leave the sheet out.")
    return read_delimited(decode(source) if isinstance(source, bytes) else source, comments=comments)


def read_file(source: Path | bytes) -> bytes:
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    return _within_limit(source)


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")  # a zip archive


def _within_limit(content: AnyStr) -> AnyStr:
    if len(content) > MAX_BYTES:
        raise InputError(f"The table is over {MAX_BYTES // 2**20} MB, which is the limit. Make it smaller.")
    return content


def decode(data: bytes) -> str:
    """The text of a file in UTF-8, or as Excel saves it: Windows-1252 or UTF-16."""
    # No threshold, because a table of numbers and units looks like noise to a test made for prose.
    match = from_bytes(data, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=math.inf).best()
    if match is None or "\0" in str(match):
        raise InputError(
            'The file is neither text nor an .xlsx workbook. Save it from your spreadsheet as "CSV UTF-8" '
            "or as .xlsx."
        )
    return str(match)
