"""The site's Workshop page, with its handouts and homework sheets. Answers need `solutions`."""

from collections.abc import Iterable, Iterator
from html import escape

from mcmc_lab.lessons import PAGES
from mcmc_lab.standalone.markup import typeset
from mcmc_lab.standalone.site.pages import page, presenter_switch, stop_link
from mcmc_lab.workshop import course, homework
from mcmc_lab.workshop.glossary import GLOSSARY_TEXT
from mcmc_lab.workshop.handout import HANDOUTS, handout
from mcmc_lab.workshop.paths import INTRODUCTION, PATHS, stops


def workshop_files(site_url: str, *, solutions: bool) -> Iterator[tuple[str, str]]:
    for path in PATHS:
        for label, name in _handouts(path, solutions).items():
            yield name, handout(path, site_url, solutions=HANDOUTS[label], suffix=".html")
    for sheet in homework.sheets().values():
        files = {
            f"{sheet.name}.html": sheet.to_print,
            **sheet.handed_out,
            **(sheet.kept_back if solutions else {}),
        }
        yield from ((f"sheets/{name}", content) for name, content in files.items())
    lengths = " ".join(
        f'<label><input type="radio" name="path" value="{path}"{" checked" * (not i)}> {title}</label>'
        for i, (path, (title, _)) in enumerate(PATHS.items())
    )
    body = [
        f"{typeset(INTRODUCTION)}<p>{lengths}</p>",
        f"<p>{presenter_switch('Open the steps in presenter mode, for a projector')}</p>",
        *(_guide(path, solutions) for path in PATHS),
        f"<h2>{course.TITLE}</h2>{typeset(course.INTRODUCTION)}",
        *(_week(number, week) for number, week in enumerate(course.WEEKS, start=1)),
        f"<h2>{homework.TITLE}</h2>{typeset(homework.INTRODUCTION)}",
        *(_sheet(sheet, solutions) for sheet in homework.sheets().values()),
        _folded("<b>Glossary</b>", typeset(GLOSSARY_TEXT)),
    ]
    yield "workshop.html", page("workshop", "".join(body))


def _handouts(path: str, solutions: bool) -> dict[str, str]:
    labels = [label for label, has_solutions in HANDOUTS.items() if solutions or not has_solutions]
    return {label: f"{label.lower().replace(' ', '-')}-{path}.html" for label in labels}


def _guide(path: str, solutions: bool) -> str:
    ways = [stop_link(stops(path)[0], "Begin at step 1 →")]
    ways += [f'<a href="{name}">{label}</a>' for label, name in _handouts(path, solutions).items()]
    steps = "".join(
        _folded(
            f"<b>{stop.number}. {escape(stop.step.title)}</b> · {stop.times}",
            typeset(stop.step.notes)
            + _folded("Show the answer", typeset(stop.step.answer)) * solutions
            + f"<p>{stop_link(stop, f'Open step {stop.number} →')}</p>",
        )
        for stop in stops(path)
    )
    return f'<section data-path="{path}" aria-label="{PATHS[path].title}">{_ways(ways)}{steps}</section>'


def _week(number: int, week: course.Week) -> str:
    lessons = ", ".join(f'<a href="{route}.html">{escape(PAGES[route].title)}</a>' for route in week.lessons)
    work = f'<a href="{week.lessons[0]}.html?view=explore&amp;open=exercises">{course.EXERCISES}</a>'
    if week.sheet:
        work = f'<a href="sheets/{week.sheet}.html">{escape(homework.sheets()[week.sheet].title)}</a>'
    cells = f"<b>Week {number}.</b> {escape(week.topic)}", lessons, work
    return f'<div class="columns week">{"".join(f"<div>{cell}</div>" for cell in cells)}</div>'


def _sheet(sheet: homework.Sheet, solutions: bool) -> str:
    to_print = f'<a href="sheets/{sheet.name}.html">Sheet {sheet.number}, to print</a>'
    marking = typeset(sheet.marking) + _ways(_downloads(sheet.kept_back))
    return _folded(
        f"<b>{escape(sheet.title)}</b>",
        typeset(sheet.text)
        + _ways([to_print, *_downloads(sheet.handed_out)])
        + _folded("Show how to mark it, and the solution", marking) * solutions,
    )


def _downloads(names: Iterable[str]) -> list[str]:
    return [f'<a href="sheets/{name}" download>{name}</a>' for name in names]


def _ways(links: Iterable[str]) -> str:
    return f'<p class="ways">{" ".join(links)}</p>'


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>{body}</details>"
