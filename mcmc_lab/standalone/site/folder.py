"""Puts a site in its folder, without harm to other files or to the site that was there."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mcmc_core.base import InputError

_MANIFEST = "mcmc-lab-files.txt"
_STAGING = ".mcmc-lab-building"
_LEFT_BY_THE_SYSTEM = (".DS_Store", "Thumbs.db", "desktop.ini")


def write_site(folder: Path, files: Iterable[tuple[str, str]]) -> int:
    """All files are written to one side first, and only then renamed into place. Gives their number."""
    old, existed, staging = _our_files(folder), folder.exists(), folder / _STAGING
    try:
        names = []
        for name, text in files:
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_text(text, encoding="utf-8")
            names.append(name)
        # It lists the old files too, so that a run which is stopped while renaming can be repeated.
        (staging / _MANIFEST).write_text("\n".join(sorted({*names, *old})), encoding="utf-8")
        for name in [_MANIFEST, *names]:
            (folder / name).parent.mkdir(exist_ok=True)
            (staging / name).replace(folder / name)
    except OSError as error:
        raise InputError(f"Cannot write the site to {folder}: {error.strerror}.") from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if not existed:
            with suppress(OSError):  # it is empty only after a failure
                folder.rmdir()
    for name in old - set(names):
        (folder / name).unlink()
    return len(names)


def _our_files(folder: Path) -> set[str]:
    """Those of an earlier build. A folder that holds any others is refused."""
    if not folder.exists():
        return set()
    if not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new or empty folder for the site.")
    manifest = folder / _MANIFEST
    listed = set(
        manifest.read_text(encoding="utf-8", errors="replace").splitlines() if manifest.is_file() else ()
    )
    found = set()
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if name == _MANIFEST or name.partition("/")[0] == _STAGING or path.name in _LEFT_BY_THE_SYSTEM:
            continue
        if name in listed and path.is_file():
            found.add(name)
        elif path.is_symlink() or not path.is_dir():
            raise InputError(
                f"{folder} holds {name}, which is not part of an MCMC Lab site, so nothing was written. "
                "Name a new or empty folder."
            )
    return found
