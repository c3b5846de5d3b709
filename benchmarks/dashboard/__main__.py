"""`python -m benchmarks.dashboard [PART ...]`. Any fault on a page stops the run."""

import argparse
import asyncio
from statistics import median

import numpy as np

from benchmarks.dashboard import browser, room
from benchmarks.dashboard.server import Server, on_a_quarter_core, warm_server
from benchmarks.dashboard.split import split_rerun
from benchmarks.measure import SEEDS, figure, print_table
from mcmc_lab.lessons.syllabus import SYLLABUS

EVERY_LESSON, DRUG = list(SYLLABUS), ["drug_effect"]
WAITS = ["Thirty visitors", "Changes", "Median (s)", "95% (s)", "Longest (s)", "Peak memory (MB)"]


def _responses(server: Server, routes: list[str]) -> dict[str, tuple[float, float]]:
    """Seconds to the first picture, and median milliseconds from a change to the next."""
    found = {}
    with browser.chromium() as chromium:
        for route in routes:
            with browser.new_profile(chromium, server) as visit:
                first = browser.first_picture(visit, route)
                found[route] = first, median(browser.change_of_seed(visit) for _ in SEEDS)
    return found


def _waits(name: str, record: room.Class) -> list[str]:
    quantiles = np.quantile(record.waits, [0.5, 0.95, 1])
    return [name, *map(figure, [len(record.waits), *quantiles, max(record.megabytes)])]


def _openings(server: Server, title: str) -> None:
    with browser.chromium() as chromium, browser.new_profile(chromium, server) as visit:
        files = browser.files_of_a_first_visit(visit, "drug_effect")
    seconds = [asyncio.run(room.open_together(server, needed)) for needed in ([], files)]
    print_table(title, ["Scripts cached (s)", "Empty caches (s)"], [map(figure, seconds)])


def reruns(server: Server) -> None:
    rows = []
    for route, (first, change) in _responses(server, EVERY_LESSON).items():
        split, kilobytes = asyncio.run(split_rerun(server, route))
        rows.append([route, figure(first), *map(round, [change, *split, change - sum(split), kilobytes])])
    header = ["Lesson", "First picture (s)", "Change (ms)", "Sampling", "Scene", "Transfer", "Browser", "KB"]
    print_table("One visitor", header, rows)


def playback(server: Server) -> None:
    rates: dict[str, list[int]] = {route: [] for route in SYLLABUS}
    with browser.chromium() as chromium:
        for scale in (1, 2):
            with browser.new_profile(chromium, server, scale=scale) as visit:
                for route in SYLLABUS:
                    rates[route].append(round(browser.frames_a_second(visit, route)))
    print_table("Frames a second", ["Lesson", "1x", "2x"], ([route, *both] for route, both in rates.items()))


def slow_line(server: Server) -> None:
    with browser.chromium() as chromium, browser.new_profile(chromium, server, megabits=2) as visit:
        seconds = [browser.first_picture(visit, route) for route in ("drug_effect", "metropolis_hastings")]
        seconds.append(median(browser.change_of_seed(visit) for _ in SEEDS) / 1000)
    print_table("At 2 Mbit/s", ["First lesson (s)", "Next lesson (s)", "Change (s)"], [map(figure, seconds)])


def thirty(server: Server) -> None:
    _openings(server, "Thirty open the drug lesson together")
    rows = [
        _waits(name, asyncio.run(room.hold_class(server, routes, 40)))
        for name, routes in (("over all lessons", EVERY_LESSON), ("all in the drug lesson", DRUG))
    ]
    crowded = asyncio.run(room.hold_class(server, EVERY_LESSON, 40, heavy=True))
    beside = f"beside one at the limits, whose longest wait was {figure(max(crowded.heavy_waits))} s"
    print_table("A change every 5 s", WAITS, [*rows, _waits(beside, crowded)])


def _largest_room(server: Server, sizes: list[int], title: str) -> None:
    medians = {}
    for size in sizes:
        medians[size] = median(asyncio.run(room.hold_class(server, EVERY_LESSON, 20, size=size)).waits)
        if medians[size] > 0.5:
            break
    print_table(title, ["Visitors", *map(str, medians)], [["Median (s)", *map(figure, medians.values())]])


def largest(server: Server) -> None:
    _largest_room(server, [30, 35, 40, 50, 60, 80, 100], "Larger rooms")


def quarter(server: Server) -> None:
    with on_a_quarter_core(server):
        rows = [[route, *map(figure, both)] for route, both in _responses(server, EVERY_LESSON).items()]
        print_table("One visitor, on a quarter core", ["Lesson", "First picture (s)", "Change (ms)"], rows)
        _openings(server, "Thirty open the drug lesson together, on a quarter core")
        record = asyncio.run(room.hold_class(server, EVERY_LESSON, 40))
        print_table("A change every 5 s, on a quarter core", WAITS, [_waits("over all lessons", record)])
        _largest_room(server, [2, 4, 6, 8, 12, 18], "Smaller rooms, on a quarter core")


def soak(server: Server) -> None:
    record = asyncio.run(room.hold_class(server, DRUG, 20 * 60))
    print_table("Twenty minutes", WAITS, [_waits("all in the drug lesson", record)])
    peaks = [figure(part.max()) for part in np.array_split(record.megabytes, 5)]
    print_table("Memory", ["By minute", "4", "8", "12", "16", "20"], [["Peak (MB)", *peaks]])


PARTS = {part.__name__: part for part in (reruns, playback, slow_line, thirty, largest, quarter, soak)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default")
    names = parser.parse_args().parts or list(PARTS)
    if unknown := [name for name in names if name not in PARTS]:
        parser.error(f"no part is called {unknown[0]}; choose from {', '.join(PARTS)}")
    for name in names:
        with warm_server() as started:
            PARTS[name](started)
