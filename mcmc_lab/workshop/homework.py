"""A term's homework sheets. Each is a few files of one name in `sheets/`.

NAME.md is the text, and NAME.py the solution, which becomes the starter code without its marked parts.
NAME.csv is the data and NAME.txt the model, where the sheet has them.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from mcmc_lab.scene.text import paragraphs
from mcmc_lab.workshop.handout import page_to_print

_NAMES = (
    "inverse_transform",
    "rejection",
    "importance",
    "hastings",
    "gibbs",
    "bioassay",
    "change_point",
    "pumps",
)
_FOLDER = Path(__file__).with_name("sheets")
_SOLVED = re.compile(r"^( *)# BEGIN SOLUTION\n(.*?) *# END SOLUTION\n", re.MULTILINE | re.DOTALL)

TITLE = "Homework sheets"
INTRODUCTION = (
    "In each sheet, students write a sampler and hand in its draws. One command marks the whole class."
)


@dataclass(frozen=True)
class Sheet:
    """`text` and `marking` are Markdown. Files go by their names, and those `kept_back` give answers."""

    name: str
    number: int
    title: str
    text: str
    command: str
    marking: str
    handed_out: dict[str, str]
    kept_back: dict[str, str]

    @property
    def to_print(self) -> str:
        listings = (f"## {name}\n\n```\n{content}```\n" for name, content in self.handed_out.items())
        return page_to_print(self.title, paragraphs("\n\n".join([f"# {self.title}", self.text, *listings])))


@cache
def sheets() -> dict[str, Sheet]:
    return {name: _sheet(name, number) for number, name in enumerate(_NAMES, start=1)}


def _sheet(name: str, number: int) -> Sheet:
    files = {path.suffix: path.read_text(encoding="utf-8") for path in _FOLDER.glob(f"{name}.*")}
    opening, layout, target, answers = map(str.strip, re.split(r"^## .*", files[".md"], flags=re.MULTILINE))
    title, task = opening.removeprefix("# ").split("\n\n", 1)
    command = f"mcmc-lab diagnose submissions --each {target}"
    data, model = ({name + suffix: files[suffix]} if suffix in files else {} for suffix in (".csv", ".txt"))
    beside = f", beside `{name}.txt` and `{name}.csv`" * bool(model)
    text = (
        f"{task}\n\nUse any language, and no MCMC library. The starter code is in Python. Hand in your "
        f"answers, and one CSV file named after you, with a header and a row for each draw:\n\n{layout}"
    )
    marking = (
        f"Put the files in a folder called `submissions`{beside}, or name your course platform's zip in its "
        f"place. Then run:\n\n```\n{command}\n```\n\nEach file gets a verdict, with the likely mistake where "
        f"there is evidence of one. Add `--csv` for a spreadsheet.\n\n**Answers.** {answers}"
    )
    starter = _SOLVED.sub(r"\1raise NotImplementedError  # your code goes here\n", files[".py"])
    handed_out = {f"{name}_starter.py": starter, **data}
    kept_back = {f"{name}_solution.py": _SOLVED.sub(r"\2", files[".py"]), **model}
    return Sheet(name, number, f"Sheet {number}: {title}", text, command, marking, handed_out, kept_back)
