"""Many visitors at once."""

import asyncio
import random
import time
import urllib.request
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from benchmarks.dashboard.server import Server
from benchmarks.dashboard.visitor import Visitor
from mcmc_lab.lesson_kit import Number, Scale
from mcmc_lab.lessons import SYLLABUS, load

PAUSE_SECONDS = 5


@dataclass
class Class:
    waits: list[float] = field(default_factory=list)
    pictures: list[float] = field(default_factory=list)  # the part of each wait before the first picture
    heavy_waits: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)  # once a second


async def hold_class(
    server: Server, routes: Sequence[str], seconds: float, *, size: int = 30, heavy: bool = False
) -> Class:
    """`size` visitors, dealt out over `routes`, each change the seed every five seconds."""
    record, ends = Class(), time.monotonic() + PAUSE_SECONDS + seconds

    async def attend(number: int) -> None:
        chance = random.Random(number)
        await asyncio.sleep(chance.uniform(0, PAUSE_SECONDS))
        async with Visitor(server.port, routes[number % len(routes)]) as visitor:
            wait = await visitor.open()
            while True:
                await asyncio.sleep(max(0, PAUSE_SECONDS * chance.uniform(0.8, 1.2) - wait))
                if time.monotonic() > ends:
                    break
                record.waits.append(wait := await visitor.change_seed())
                record.pictures.append(visitor.to_picture)

    async def overdo() -> None:
        while time.monotonic() < ends:
            for route in SYLLABUS:
                async with Visitor(server.port, route) as visitor:
                    record.heavy_waits.append(await visitor.open(**largest(route)))
                if time.monotonic() > ends:
                    break

    async def watch_memory() -> None:
        while time.monotonic() < ends:
            record.megabytes.append(server.megabytes())
            await asyncio.sleep(1)

    await asyncio.gather(*map(attend, range(size)), watch_memory(), *([overdo()] if heavy else []))
    return record


async def follow_stories(server: Server, minutes: int, size: int = 30) -> Class:
    """Each opens the next lesson's story once a minute, at a second of their own."""
    record, routes = Class(), list(SYLLABUS)

    async def attend(number: int) -> None:
        await asyncio.sleep(random.Random(number).uniform(0, 60))
        async with Visitor(server.port, routes[0]) as visitor:
            for minute in range(minutes):
                record.waits.append(wait := await visitor.open_story(routes[(number + minute) % len(routes)]))
                record.megabytes.append(server.megabytes())
                await asyncio.sleep(max(0, 60 - wait) * (minute + 1 < minutes))

    await asyncio.gather(*map(attend, range(size)))
    return record


def largest(route: str) -> dict[str, float]:
    """Every amount at its largest, but for those that pick a state or throw draws away."""
    amounts = (control for control in load(route).controls if isinstance(control, Number | Scale))
    return {c.key: c.extremes()[-1] for c in amounts if c.key not in ("burn_in", "start", "to")}


async def open_together(server: Server, files: Sequence[str] = (), size: int = 30) -> float:
    """Seconds until all have the drug lesson, each with a seed of their own, after fetching `files`."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.addheaders = [("Accept-Encoding", "gzip")]

    def fetch() -> None:
        for path in files:
            with direct.open(server.site + path) as response:
                response.read()

    async def arrive(threads: ThreadPoolExecutor) -> None:
        await asyncio.get_running_loop().run_in_executor(threads, fetch)
        async with Visitor(server.port, "drug_effect") as visitor:
            await visitor.open()

    began = time.perf_counter()
    with ThreadPoolExecutor(size) as threads:
        await asyncio.gather(*(arrive(threads) for _ in range(size)))
    return time.perf_counter() - began
