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

_OPENING_BYTES = 2**20  # the header of a file of draws can hold thousands of names


@dataclass(frozen=True)
class Kind:
    """A kind of output, and how such a file begins when MCMC Lab wrote it. A file's name proves nothing."""

    name: str
    opening: bytes  # a regular expression


DRAWS = Kind("a file of draws", rb"chain,draw,[^\r\n]*\n1,1,-?\d\.\d{16}E[+-]\d\d")
ARVIZ = Kind("a file for ArviZ", rb'\{"attrs": \{"inference_library": "MCMC Lab"')
REPORT = Kind("a report", rb"(?s)<!doctype html>.*content=\"default-src 'none'; script-src 'unsafe-inline';")
SCRIPT = Kind("a script", rb'"""Repeats .* With mcmc-lab \S+ installed')
PYMC = Kind("a PyMC script", rb'"""A model written by MCMC Lab for PyMC')
STAN = Kind("a Stan program", rb"// Written by MCMC Lab")
STAN_INPUT = Kind("a file for Stan", rb'\{\n  "written_by_mcmc_lab": 1')
SVG = Kind("an SVG figure", rb"(?s)<\?xml.*<dc:title>MCMC Lab</dc:title>")
PNG = Kind("a PNG figure", rb"(?s)\x89PNG.*tEXtSoftware\x00MCMC Lab")


def check_outputs(
    *outputs: tuple[Path | None, Kind], inputs: Iterable[Path] = (), force: bool = False
) -> None:
    """Refuse an output that cannot be written or would destroy a file. A path of None is not asked for.

    `force` allows any file to be replaced but an input.
    """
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
        if path.exists() and not force and not _is_empty_or_ours(path, kind):
            raise InputError(
                f"{path} exists and is not marked as {kind.name} from MCMC Lab, so it was not overwritten. "
                "Choose another name, or add --force to replace it."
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


def _is_empty_or_ours(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file:
        start = file.read(_OPENING_BYTES)
    return not start or bool(re.match(kind.opening, start))
