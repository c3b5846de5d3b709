"""The course as static files. They work from disk or under any path, and make no outside request."""

from collections.abc import Iterator

from mcmc_lab import player
from mcmc_lab.lessons import SYLLABUS, TOOLS
from mcmc_lab.standalone import markup
from mcmc_lab.standalone.site.lesson import lesson_files
from mcmc_lab.standalone.site.pages import start_page, tool_page
from mcmc_lab.standalone.site.workshop import workshop_files


def site_files(
    *, app_url: str = "", site_url: str = "", solutions: bool = False
) -> Iterator[tuple[str, str]]:
    """Each file's path within the site, and its text."""
    yield "assets/site.css", markup.player_style("exercises", "start") + markup.read("site/site.css")
    scripts = player.script(*(name for name in player.EXERCISES if name not in player.PLAYER), "start")
    scripts += markup.read("site/disk.js")
    yield "assets/site.js", markup.player_script() + scripts + markup.read("site/site.js")
    yield "index.html", start_page()
    for route in SYLLABUS:
        yield from lesson_files(route, app_url, solutions=solutions)
    for route in [route for route in TOOLS if route != "workshop"]:
        yield f"{route}.html", tool_page(route, app_url)
    yield from workshop_files(site_url, solutions=solutions)
