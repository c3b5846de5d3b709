"""What the pages' scripts declare."""

import re

from tests.installs import ROOT

CLOSING_SECTIONS = ["maths", "code", "exercises", "downloads", "reading"]


def sections(route):
    script = (ROOT / "pages" / f"{route}.py").read_text(encoding="utf-8")
    return re.findall(r'section\(\s*"([\w-]+)"', script) + CLOSING_SECTIONS
