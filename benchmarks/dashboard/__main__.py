"""`python -m benchmarks.dashboard [PART ...]`. Any fault on a page stops the run."""

import argparse
import asyncio
from statistics import median

import numpy as np

from benchmarks.dashboard import browser, room
from benchmarks.dashboard.server import Server, on_a_quarter_core, warm_server
from benchmarks.dashboard.visitor import fresh_query
from benchmarks.measure import SEEDS, figure, print_table
from mcmc_lab.lessons import SYLLABUS

EVERY_LESSON, DRUG = list(SYLLABUS), ["drug_effect"]
RESPONSES = ["Lesson", "First picture (s)", "Change (ms)", "Handle (ms)"]
WAITS = ["Thirty visitors", "Changes", "Median (s)", "95% (s)", "Longest (s)", "Peak memory (MB)"]


def _responses(server: Server, routes: list[str]) -> dict[str, tuple[float, float, float]]:
    """Seconds to the first picture, and milliseconds to the next: from a control (median), and a handle."""
    found = {}
    with browser.chromium() as chromium:
        for route in routes:
            with browser.new_profile(chromium, server.site) as visit:
                first = browser.first_picture(visit, f"{route}?{fresh_query(route)}")
                change = median(browser.change_of_seed(visit) for _ in SEEDS)
                found[route] = first, change, browser.move_of_a_handle(visit)
    return found


def _waits(name: str, record: room.Class) -> list[str]:
    quantiles = np.quantile(record.waits, [0.5, 0.95, 1])
    return [name, *map(figure, [len(record.waits), *quantiles, max(record.megabytes)])]


def _openings(server: Server, title: str) -> None:
    with browser.chromium() as chromium, browser.new_profile(chromium, server.site) as visit:
        files = browser.files_of_a_first_visit(visit, "drug_effect")
    seconds = [asyncio.run(room.open_together(server, needed)) for needed in ([], files)]
    print_table(title, ["Scripts cached (s)", "Empty caches (s)"], [map(figure, seconds)])


def reruns(server: Server) -> None:
    found = _responses(server, EVERY_LESSON)
    rows = [[route, *map(figure, times)] for route, times in found.items()]
    columns = np.array(list(found.values()))
    for name, summary in ("median", np.nanmedian), ("slowest", np.nanmax):
        rows.append([name, *map(figure, summary(columns, axis=0))])
    print_table("One visitor", RESPONSES, rows)


def stories(server: Server) -> None:
    rows = []
    with browser.chromium() as chromium:
        for route in SYLLABUS:
            with browser.new_profile(chromium, server.site) as visit:
                first = browser.first_picture(visit, route)
                redraws, messages = browser.read_story(visit)
                rows.append([route, *map(figure, [first, *np.quantile(redraws, [0.5, 0.95, 1])]), messages])
    header = ["Story", "First picture (s)", "Redraw, median (ms)", "95%", "Longest", "Messages to the server"]
    print_table("Next, Back and drags", header, rows)


def story_room(server: Server) -> None:
    with on_a_quarter_core(server):
        record = asyncio.run(room.follow_stories(server, minutes=2))
    print_table("A new story every minute, on a quarter core", WAITS, [_waits("over all stories", record)])


def drug_room(server: Server) -> None:
    record = asyncio.run(room.hold_class(server, DRUG, 40))
    print_table("A change every 5 s", WAITS, [_waits("all in the drug lesson", record)])


def playback(server: Server) -> None:
    rates: dict[str, list[int]] = {route: [] for route in SYLLABUS}
    with browser.chromium() as chromium:
        for scale in (1, 2):
            with browser.new_profile(chromium, server.site, scale=scale) as visit:
                for route in SYLLABUS:
                    rates[route].append(round(browser.frames_a_second(visit, route)))
    print_table("Frames a second", ["Lesson", "1x", "2x"], ([route, *both] for route, both in rates.items()))


def slow_line(server: Server) -> None:
    with browser.chromium() as chromium, browser.new_profile(chromium, server.site, megabits=2) as visit:
        addresses = "why_sample", "inverse_transform", "metropolis_hastings?view=explore"
        seconds = [browser.first_picture(visit, address) for address in addresses]
        seconds.append(median(browser.change_of_seed(visit) for _ in SEEDS) / 1000)
    print_table(
        "At 2 Mbit/s",
        ["First story (s)", "Next story (s)", "Explore (s)", "Change (s)"],
        [map(figure, seconds)],
    )


def thirty(server: Server) -> None:
    _openings(server, "Thirty open the drug lesson together")
    rows = [_waits("over all lessons", asyncio.run(room.hold_class(server, EVERY_LESSON, 40)))]
    crowded = asyncio.run(room.hold_class(server, EVERY_LESSON, 40, heavy=True))
    beside = f"beside one at the limits, whose longest wait was {figure(max(crowded.heavy_waits))} s"
    print_table("A change every 5 s", WAITS, [*rows, _waits(beside, crowded)])


def _largest_room(server: Server, sizes: list[int], title: str) -> None:
    medians, pictures = {}, []
    for size in sizes:
        record = asyncio.run(room.hold_class(server, EVERY_LESSON, 20, size=size))
        medians[size] = median(record.waits)
        pictures.append(median(record.pictures))
        if medians[size] > 0.5:
            break
    rows = [
        ["Median to the whole page (s)", *map(figure, medians.values())],
        ["To the picture", *map(figure, pictures)],
    ]
    print_table(title, ["Visitors", *map(str, medians)], rows)


def largest(server: Server) -> None:
    _largest_room(server, [30, 45, 60, 80, 100], "Larger rooms")


def quarter(server: Server) -> None:
    with on_a_quarter_core(server):
        reruns(server)
        _openings(server, "Thirty open the drug lesson together, on a quarter core")
        record = asyncio.run(room.hold_class(server, EVERY_LESSON, 40))
        print_table("A change every 5 s, on a quarter core", WAITS, [_waits("over all lessons", record)])
        _largest_room(server, [2, 4, 6, 8, 12, 18], "Smaller rooms, on a quarter core")


def soak(server: Server) -> None:
    record = asyncio.run(room.hold_class(server, DRUG, 20 * 60))
    print_table("Twenty minutes", WAITS, [_waits("all in the drug lesson", record)])
    peaks = [figure(part.max()) for part in np.array_split(record.megabytes, 5)]
    waits = [figure(np.median(part)) for part in np.array_split(record.waits, 5)]
    print_table(
        "Over time",
        ["By minute", "4", "8", "12", "16", "20"],
        [["Median (s)", *waits], ["Peak (MB)", *peaks]],
    )


PARTS = {
    part.__name__: part
    for part in (stories, reruns, playback, slow_line, story_room, drug_room, thirty, largest, quarter, soak)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; choose from {', '.join(PARTS)}")
    for name in names:
        with warm_server() as started:
            PARTS[name](started)
