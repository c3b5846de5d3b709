"""The start page, for the dashboard and for the static site, whose pages have a `suffix`."""

from functools import cache
from html import escape

from mcmc_lab.lessons import CORE_PATH, FURTHER_LESSONS, PAGES, STORIES, TOOLS, Entry, menu_title
from mcmc_lab.lessons.ising.cleaning import emerging_picture
from mcmc_lab.scene.wire import encode

WHAT_THIS_IS = (
    "**Markov chain Monte Carlo** (MCMC) answers questions that have too many possible answers to try. Which "
    "picture lies under this noise? No computer could check every picture, so MCMC takes a random walk "
    "among them, and lingers on the likely ones."
)
OPENING_OPTIONS = {"autoplay": True, "speed": 20, "plain": True}


@cache
def opening_scene() -> bytes:
    return encode(emerging_picture())


def ways_in(suffix: str = "") -> str:
    """Three doors, and every page. player/start.js adds what the browser remembers."""
    doors = {
        f"why_sample{suffix}?view=story": (
            "Learn",
            "Eight short stories, in about an hour. Basic probability is enough.",
        ),
        f"workshop{suffix}": ("Teach", "A class of 45 minutes or two hours, or a course of thirteen weeks."),
        f"dose_response{suffix}": (
            "Use your own data",
            "Fit a dose-response table, with a report to defend.",
        ),
    }
    links = "".join(
        f'<a href="{href}"><strong>{verb} →</strong> <span>{what}</span></a>'
        for href, (verb, what) in doors.items()
    )
    further = "".join(
        f"<div><h3>{group}</h3>{page_list(entries, suffix)}</div>"
        for group, entries in FURTHER_LESSONS.items()
    )
    return (
        f'<div class="start"><div class="doors">{links}</div>'
        f'<section class="core"><h2>Start here: the core path</h2>{page_list(CORE_PATH, suffix)}</section>'
        f'<h2>Afterwards, whichever you like</h2><div class="groups">{further}</div>'
        f'<section class="tools"><h2>Tools</h2>{page_list(TOOLS, suffix)}</section></div>'
    )


def page_list(entries: dict[str, Entry], suffix: str, *, questions: bool = True) -> str:
    items = "".join(
        f'<li><a href="{route}{suffix}"{f" data-progress={route}" * (route in STORIES)}>'
        f"{escape(menu_title(route))}</a>{f'<br>{escape(PAGES[route].question)}' * questions}</li>"
        for route in entries
    )
    return f"<ul>{items}</ul>"
