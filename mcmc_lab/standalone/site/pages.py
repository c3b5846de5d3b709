"""The frame that the site's pages share, and the pages that are not lessons."""

import json
from collections.abc import Mapping
from html import escape

from mcmc_lab.lessons import CORE_PATH, FURTHER_LESSONS, PAGES, STORIES, TOOLS, Entry, encoded_story, onward
from mcmc_lab.scene.text import line
from mcmc_lab.standalone import markup
from mcmc_lab.standalone.markup import typeset
from mcmc_lab.standalone.site.blocks import needs_python
from mcmc_lab.standalone.site.worked_fit import worked_fit
from mcmc_lab.standalone.start import OPENING_OPTIONS, WHAT_THIS_IS, opening_scene, page_list, ways_in
from mcmc_lab.tools.page import document
from mcmc_lab.workshop.paths import STOPS, Stop

_HEAD = '<link rel="stylesheet" href="assets/site.css"><script src="assets/site.js" defer></script>'


def page(route: str, body: str) -> str:
    title = PAGES[route].title if route else "MCMC Lab"
    presenter = presenter_switch("Presenter mode") * (route in STORIES)
    tours = "".join(_tour(stop) for stop in STOPS.values() if stop.step.route == route)
    header = f"<header><h1>{escape(title)}</h1>{presenter}{_menu() if route else ''}</header>"
    full_title = f"{title} · MCMC Lab" if route else title
    return document(full_title, f'<main data-route="{route}">{header}{tours}{body}</main>', head=_HEAD)


def story_element(route: str) -> str:
    following, label = onward(route)
    way_on = {"label": label, "href": f"{following}.html"}
    return f'<div id="story">{markup.embedded(encoded_story(route), onward=way_on)}</div>'


def start_page() -> str:
    opening = f'<div id="opening">{markup.embedded(opening_scene(), **OPENING_OPTIONS)}</div>'
    return page("", typeset(WHAT_THIS_IS) + opening + ways_in(".html"))


def tool_page(route: str, app_url: str) -> str:
    story = story_element(route) if route in STORIES else ""
    question = f"<p>{escape(TOOLS[route].question)}</p>"
    example = worked_fit() if route == "dose_response" else ""
    return page(route, story + question + needs_python("This tool", app_url, route) + example)


def _menu() -> str:
    def listed(groups: Mapping[str, dict[str, Entry]]) -> str:
        return "".join(
            f"<h2>{title}</h2>{page_list(entries, '.html', questions=False)}"
            for title, entries in groups.items()
        )

    columns = ({"The core path": CORE_PATH, "Tools": TOOLS}, FURTHER_LESSONS)
    lists = "".join(f"<div>{listed(column)}</div>" for column in columns)
    links = (
        f'<nav aria-label="Lessons"><a href="index.html">Start page</a><div class="lists">{lists}</div></nav>'
    )
    return f'<details id="menu"><summary>All lessons</summary>{links}</details>'


def presenter_switch(label: str) -> str:
    return f'<label><input type="checkbox" id="presenter"> {label}</label>'


def stop_link(stop: Stop, label: str) -> str:
    return f'<a class="stop" href="{escape(stop.address(suffix=".html"))}">{label}</a>'


def _tour(stop: Stop) -> str:
    words = escape(stop.step.title) if stop.step.headings else line(stop.step.prediction.question)
    ways = [stop_link(other, label) for label, other in stop.neighbours.items()]
    ways += ['<a href="workshop.html">Finish</a>'] * ("Next step" not in stop.neighbours)
    notes = f'<details class="notes"><summary>Notes</summary><div>{typeset(stop.step.notes)}</div></details>'
    bar = f"<p><b>{stop.place}</b> {words}</p>{notes}{''.join(ways)}"
    stretch = escape(json.dumps(stop.stretch(presenting=True, suffix=".html")))
    return f'<div class="tour ways" data-tour="{stop.id}" data-stretch="{stretch}" hidden>{bar}</div>'
