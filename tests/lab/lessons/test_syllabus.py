"""The table in docs/syllabus.md leads to places that exist."""

import re
from urllib.parse import parse_qsl

import pytest

from mcmc_lab.lesson_kit import links
from mcmc_lab.lessons import SYLLABUS, load
from tests.installs import ROOT
from tests.pages import sections

TABLE = (ROOT / "docs" / "syllabus.md").read_text(encoding="utf-8")
PLACES = re.findall(r"\[([^]]+)\]\(http://localhost:8501/(\w+)\??(\S*)\)", TABLE)


def test_every_row_has_a_place_and_every_lesson_a_row():
    assert len(PLACES) == len(re.findall(r"^\| (?!Topic)", TABLE, flags=re.MULTILINE))
    assert {route for _, route, _ in PLACES} == set(SYLLABUS)


@pytest.mark.parametrize(("title", "route", "query"), PLACES)
def test_a_place_names_its_lesson_and_uses_its_controls_and_sections(title, route, query):
    link = links.read(load(route), dict(parse_qsl(query)))
    assert title == SYLLABUS[route].title
    assert not link.notices
    assert {link.view[key] for key in ("open", "goto") if key in link.view} <= set(sections(route))
