"""The one way in which a file is written: `check_outputs` before the work, `save` after it."""

import os
import re
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mcmc_core.base import InputError


@dataclass(frozen=True)
class Kind:
    """A kind of output. An existing file is of this kind if it has such a suffix, or begins as ours do."""

    name: str
    suffixes: tuple[str, ...]
    opening: bytes  # a regular expression


CSV = Kind("a CSV table", (".csv",), rb"chain,draw,")
HTML = Kind("an HTML page", (".html", ".htm"), rb"(?i)<!doctype html")
PYTHON = Kind("a Python script", (".py",), rb"(?s).*\nfrom mcmc_core")
SVG = Kind("an SVG figure", (".svg",), rb"(<\?xml[^>]*>\s*)?<svg")
PNG = Kind("a PNG figure", (".png",), rb"\x89PNG")


def check_outputs(*outputs: tuple[Path | None, Kind], inputs: Iterable[Path] = ()) -> None:
    """Refuse an output that cannot be written or would destroy a file. A path of None is not asked for."""
    taken = list(inputs)
    for path, kind in outputs:
        if path is None or _is_stream(path):
            continue
        if any(_same_file(path, other) for other in taken):
            raise InputError(f"{path} is named twice, and would be overwritten. Choose another name.")
        taken.append(path)
        folder = _destination(path).parent
        if not folder.is_dir():
            raise InputError(f"Cannot save {path}: there is no folder {path.parent}. Make it first.")
        if path.is_dir():
            raise InputError(f"Cannot save {path}: it is a folder. Give a file's name.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise InputError(f"Cannot save {path}: it or its folder is read-only. Choose another name.")
        if path.exists() and not _is_of_kind(path, kind):
            raise InputError(
                f"{path} exists and is not {kind.name}, so it was not overwritten. "
                f"Choose a name that ends in {kind.suffixes[0]}."
            )


def save(path: Path, content: str | bytes) -> None:
    """Write beside the file and then rename, so that a failed write leaves the old file whole."""
    data = content.encode() if isinstance(content, str) else content
    if _is_stream(path):
        path.write_bytes(data)
        return
    destination = _destination(path)
    partial = destination.with_name(f".mcmc-lab-{secrets.token_hex(4)}.part")
    try:
        with partial.open("xb") as file:
            with suppress(OSError):  # there may be no old file, or a disk that has no permissions
                shutil.copymode(destination, partial)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(destination)
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}. Nothing was overwritten.") from error
    finally:
        partial.unlink(missing_ok=True)


def _destination(path: Path) -> Path:
    """The file itself, so that a symbolic link to it stays a link."""
    return Path(os.path.realpath(path))


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, is written to and never replaced."""
    return path.exists() and not path.is_dir() and (not path.is_file() or path.parent.match("/dev"))


def _same_file(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.samefile(other)  # sees through hard links
    return _destination(path) == _destination(other)


def _is_of_kind(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file:
        start = file.read(4096)
    return (
        not start or _destination(path).suffix.lower() in kind.suffixes or bool(re.match(kind.opening, start))
    )
