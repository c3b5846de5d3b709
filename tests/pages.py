"""The names that links may give to a lesson's sections."""

import re

from mcmc_lab.lessons.kit.closing import CLOSING_NAMES
from mcmc_lab.lessons.syllabus import load
from tests.installs import ROOT


def sections(route):
    script = (ROOT / "pages" / f"{route}.py").read_text(encoding="utf-8")
    return (
        re.findall(r'section\(\s*"([\w-]+)"', script)
        + [section.name for section in load(route).sections]
        + [*CLOSING_NAMES]
    )
