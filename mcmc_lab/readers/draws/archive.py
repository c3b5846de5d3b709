"""The files in a zip of submissions, as a course platform gives it. Nothing is written to disk."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath

from mcmc_core.base import InputError
from mcmc_lab.readers.table import MAX_BYTES, quoted

MAX_ENTRIES = 5000
MAX_UNPACKED_BYTES = 2**30

_STUDENT = re.compile(r"([^/]*?_\d+)_(assignsubmission|\d+_)")  # a name and a number, in Moodle and Canvas
_WRITE_UP = re.compile(r"\.(pdf|docx?|odt|html?|md|tex|png|jpe?g|py|ipynb|r|rmd|qmd|jl|m)$", re.IGNORECASE)

# A file's name, and a function that reads it.
Member = tuple[str, Callable[[], bytes]]


def is_zip(name: str) -> bool:
    """A workbook is a zip too, so the name decides."""
    return name.lower().endswith(".zip")


def is_hidden(name: str) -> bool:
    """What an operating system leaves in a folder."""
    return name.startswith((".", "__MACOSX")) or name in ("Thumbs.db", "desktop.ini")


def members(name: str, source: Path | bytes, most_bytes: int = MAX_UNPACKED_BYTES) -> list[Member]:
    """By their paths in the archive. A student's own zip inside it is opened too."""
    found: list[Member] = []
    size = 0
    for path, archive, entry in _entries(name, source, is_inner=False):
        size += min(entry.file_size, MAX_BYTES)  # a larger one is refused unread
        if len(found) == MAX_ENTRIES or size > most_bytes:
            raise InputError(
                f"{quoted(name)} holds over {MAX_ENTRIES:,} files or {most_bytes // 2**20:,} MB, which is "
                "the limit. Split it, or take out the files that hold no draws."
            )
        if archive:
            found.append((path, partial(_read, archive, entry)))
    if not found:
        raise InputError(f"There are no files in {quoted(name)}.")
    return _without_write_ups(found)


def _without_write_ups(found: list[Member]) -> list[Member]:
    """Answers and code go, but only from a student who also gave a CSV file, so that nobody is left out."""
    students = {path: start[1] for path, _ in found if (start := _STUDENT.match(path))}
    done = {student for path, student in students.items() if path.lower().endswith(".csv")}
    return [
        (path, read) for path, read in found if students.get(path) not in done or not _WRITE_UP.search(path)
    ]


def _entries(
    name: str, source: Path | bytes, *, is_inner: bool
) -> Iterator[tuple[str, zipfile.ZipFile | None, zipfile.ZipInfo]]:
    """An inner zip that is opened comes with no archive: it only counts towards the size."""
    with _unpacking(name):
        archive = zipfile.ZipFile(source if isinstance(source, Path) else io.BytesIO(source))
    for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
        path = entry.filename
        if path.endswith("/") or any(map(is_hidden, PurePosixPath(path).parts)):
            continue
        try:
            opens = is_zip(path) and not is_inner
            inner = list(_entries(path, _read(archive, entry), is_inner=True)) if opens else []
        except InputError:  # it gets a row of its own, and the rest go on
            inner = []
        yield path, None if inner else archive, entry
        yield from ((f"{path}/{within}", holder, each) for within, holder, each in inner)


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.file_size > MAX_BYTES:
        raise InputError(f"The file is over {MAX_BYTES // 2**20} MB, which is the limit.")
    # Other methods unpack without limit, whatever size is asked for.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The file is packed in an unusual way. Unpack the zip, and give the folder.")
    with _unpacking(entry.filename), archive.open(entry) as file:
        return file.read(entry.file_size)


@contextmanager
def _unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise
    except Exception as error:  # damage shows as an error of zipfile, zlib, struct or the system
        raise InputError(f"{quoted(name)} cannot be unpacked: it is damaged, or has a password.") from error
