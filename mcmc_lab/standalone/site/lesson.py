"""A lesson's page: its story, and an Explore of ready-made runs. Each run and section is loaded on demand."""

import json
from collections.abc import Iterator
from html import escape
from typing import Any

from mcmc_lab.lesson_kit import Lesson, Outcome, Scenario, Settings
from mcmc_lab.lesson_kit.closing import code_blocks, result_blocks
from mcmc_lab.lessons import SYLLABUS, exercise_sheet, load
from mcmc_lab.standalone import markup
from mcmc_lab.standalone.site.blocks import BlockWriter, typeset
from mcmc_lab.standalone.site.pages import page, story_element

_DEFAULTS = Scenario("default", "The usual settings", {}, "")


def lesson_files(route: str, app_url: str) -> Iterator[tuple[str, str]]:
    lesson = load(route)
    settings = lesson.settings()
    outcome = lesson.run(settings)
    for scenario in [_DEFAULTS, *lesson.scenarios]:
        chosen = lesson.settings(scenario.values)
        run = outcome if chosen == settings else lesson.run(chosen)
        yield _piece(f"{route}/run-{scenario.id}", _run(lesson, chosen, run, scenario, app_url))
    for section in lesson.sections:
        writer = BlockWriter(lesson, settings, app_url, section.name)
        yield _piece(f"{route}/section-{section.name}", writer.write(section.blocks(outcome, settings)))
    yield f"{route}.html", page(route, story_element(route) + _explore(lesson, settings, app_url))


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


def _explore(lesson: Lesson[Any], settings: Settings, app_url: str) -> str:
    route, writer = lesson.route, BlockWriter(lesson, settings, app_url)
    options = "".join(
        f'<option value="{s.id}">{escape(s.label)}</option>' for s in [_DEFAULTS, *lesson.scenarios]
    )
    no_tasks = BlockWriter(lesson, settings, app_url, "exercises").needs_python("Checking a run of your own")
    sheet = escape(json.dumps({"sheet": exercise_sheet(route, solutions=True), "noTasks": no_tasks}))
    folded = [
        *(
            (each.name, each.title, f'<div data-piece="{route}/section-{each.name}"></div>')
            for each in lesson.sections
        ),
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
        f'<p class="note">The sections describe the usual settings.</p>{sections}</div>'
    )
