"""The one way from a path, uploaded bytes or pasted text to a `Table`."""

from collections.abc import Callable
from pathlib import Path

from mcmc_core.base import InputError
from mcmc_lab.readers.delimited import read_delimited
from mcmc_lab.readers.table import MAX_BYTES, Table

_SAVE_AS = 'Save it from your spreadsheet as "CSV UTF-8" or as .xlsx.'


def read_table(
    source: Path | bytes | str,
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
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(MAX_BYTES + 1)
    if len(source) > MAX_BYTES:
        raise InputError(f"The table is over {MAX_BYTES // 2**20} MB, which is the limit. Make it smaller.")
    if isinstance(source, bytes) and source.startswith(b"PK\x03\x04"):
        from mcmc_lab.readers.workbook import read_workbook  # openpyxl is slow to import

        return read_workbook(source, sheet, check_top)
    if sheet is not None:
        raise InputError("Only an .xlsx workbook has sheets, and this is not one. Leave the sheet out.")
    try:
        text = source.decode("utf-8-sig") if isinstance(source, bytes) else source
    except UnicodeDecodeError as error:
        raise InputError(f"The file is neither UTF-8 text nor an .xlsx workbook. {_SAVE_AS}") from error
    if "\0" in text:
        raise InputError(f"The file is not UTF-8 text: it holds zero bytes. {_SAVE_AS}")
    return read_delimited(text, comments=comments)
