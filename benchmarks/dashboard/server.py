"""The server under test."""

import asyncio
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.dashboard.visitor import Visitor
from mcmc_lab.lessons import SYLLABUS
from tests.servers import free_port, serving


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def site(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def warm_server() -> Iterator[Server]:
    """`mcmc-lab` as a user starts it, after one visit to each lesson and its story."""
    port = free_port()
    command = [sys.executable, "-m", "mcmc_lab", "--no-browser", "--port", str(port)]
    as_a_user = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    with serving(command, port, env=as_a_user) as process:
        asyncio.run(_visit_each_lesson(port))
        yield Server(port, process.pid)


async def _visit_each_lesson(port: int) -> None:
    for route in SYLLABUS:
        async with Visitor(port, route) as visitor:
            await visitor.open()
            await visitor.open_story(route)


@contextmanager
def on_a_quarter_core(server: Server) -> Iterator[None]:
    """Holds the server to one core, and stops it for 75 ms of every 100."""
    for thread in Path(f"/proc/{server.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), {min(os.sched_getaffinity(0))})
    done = threading.Event()

    def ration() -> None:
        while not done.wait(0.025):
            os.kill(server.pid, signal.SIGSTOP)
            time.sleep(0.075)
            os.kill(server.pid, signal.SIGCONT)

    rationing = threading.Thread(target=ration)
    rationing.start()
    try:
        yield
    finally:
        done.set()
        rationing.join()
