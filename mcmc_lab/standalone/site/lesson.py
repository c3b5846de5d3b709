"""A lesson's page: its story, and an Explore of ready-made runs. Each run and section is loaded on demand."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

from mcmc_lab.lesson_kit import Lesson, Outcome, Scenario, Section, Settings
from mcmc_lab.lesson_kit.closing import code_blocks, result_blocks
from mcmc_lab.lessons import SYLLABUS, exercise_sheet, load
from mcmc_lab.standalone import markup
from mcmc_lab.standalone.markup import typeset
from mcmc_lab.standalone.site.blocks import BlockWriter
from mcmc_lab.standalone.site.pages import page, story_element

_DEFAULTS = Scenario("default", "The usual settings", {}, "")


def lesson_files(route: str, app_url: str, *, solutions: bool) -> Iterator[tuple[str, str]]:
    lesson = load(route)
    settings = lesson.opening
    for scenario in [_DEFAULTS, *lesson.scenarios]:
        chosen = lesson.settings(scenario.values)
        outcome = lesson.run(chosen)
        yield _piece(f"{route}/run-{scenario.id}", _run(lesson, chosen, outcome, scenario, app_url))
        for section in lesson.sections:
            if section.needs_run or scenario is _DEFAULTS:
                writer = BlockWriter(lesson, chosen, app_url, section.name)
                html = writer.write(section.blocks(outcome, chosen))
                yield _piece(f"{route}/section-{section.name}" + f"-{scenario.id}" * section.needs_run, html)
    yield f"{route}.html", page(route, story_element(route) + _explore(lesson, settings, app_url, solutions))


def _piece(name: str, html: str) -> tuple[str, str]:
    """A script, because a page that is opened from disk may not fetch any other kind of file."""
    return f"runs/{name.replace('/', '.')}.js", f"received({json.dumps(name)}, {json.dumps(html)});\n"


def _run(
    lesson: Lesson[Any], settings: Settings, outcome: Outcome[Any], scenario: Scenario, app_url: str
) -> str:
    writer = BlockWriter(lesson, settings, app_url)
    return (
        typeset(scenario.note)
        + markup.embedded(outcome.encoded_scene)
        + writer.write([*result_blocks(outcome), *lesson.below(outcome, settings)])
        + writer.needs_python("Running your own settings, formula or table")
    )


def _place_for(route: str, section: Section) -> str:
    """A section about the run has a piece for each scenario."""
    return f'<div data-piece="{route}/section-{section.name}"{" data-of-run" * section.needs_run}></div>'


def _explore(lesson: Lesson[Any], settings: Settings, app_url: str, solutions: bool) -> str:
    route, writer = lesson.route, BlockWriter(lesson, settings, app_url)
    options = "".join(
        f'<option value="{s.id}"{" selected" * (s.id == lesson.opens_on)}>{escape(s.label)}</option>'
        for s in [_DEFAULTS, *lesson.scenarios]
    )
    no_tasks = BlockWriter(lesson, settings, app_url, "exercises").needs_python("Checking a run of your own")
    sheet = escape(
        json.dumps(
            {"sheet": exercise_sheet(route, solutions=solutions), "noTasks": no_tasks, "solutions": solutions}
        )
    )
    folded = [
        *((each.name, each.title, _place_for(route, each)) for each in lesson.sections),
        ("maths", "The maths", typeset(lesson.maths)),
        ("code", "The code that runs", writer.write(code_blocks(lesson, settings))),
        ("exercises", "Exercises", f'<div data-exercises="{sheet}"></div>'),
        ("reading", "Further reading", typeset("\n".join(f"- {work}" for work in lesson.reading))),
    ]
    sections = "".join(
        f'<details id="{name}"><summary>{escape(title)}</summary>{html}</details>'
        for name, title, html in folded
    )
    return (
        f'<div id="explore" hidden><p>{escape(SYLLABUS[route].question)} Choose a run, and press Play.</p>'
        f'<p class="lab"><label>Scenario <select id="scenario">{options}</select></label> '
        f'<button id="to-story">Story</button></p><div id="run"></div>'
        f"{sections}</div>"
    )
