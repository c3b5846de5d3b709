"""The JavaScript that plays scenes and stories, and checks exercises. It knows no host.

A host joins the files that it needs into one script, so they share a scope, and adds a few lines that
call `mount(element, bytes, options)` or `mountExercises(element, sheet, options)`.
"""

from pathlib import Path

_DRAWING = ("dom", "wire", "words", "axes", "grids", "marks", "handles", "brush", "panel", "pictures")
_STORY = ("bookmark", "fitting", "story")
PLAYER = (*_DRAWING, "gif", "clock", "stage", "memory", "address", "player", *_STORY, "mount")
EXERCISES = ("dom", "memory", "address", "exercises", "answers")


def script(*names: str) -> str:
    return "\n".join(_read(f"{name}.js") for name in names)


def style(*names: str) -> str:
    """The common style, which needs the host to set --ink, --paper, --shade, --edge and --accent."""
    return "\n".join(_read(f"{name}.css") for name in ("common", *names))


def _read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
