"""The static site: how long it takes to build, and to show each page's first picture on a slow line."""

import gzip
import subprocess
import sys
import tempfile
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from benchmarks.dashboard import browser
from benchmarks.measure import figure, print_table
from mcmc_lab.lessons import STORIES, SYLLABUS


class Compressed(SimpleHTTPRequestHandler):
    """Serves the copies that were gzipped beforehand, as a web server would."""

    sent = 0

    def do_GET(self) -> None:
        path = self.translate_path(self.path)
        body = Path(f"{path}.gz").read_bytes()
        Compressed.sent += len(body)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def main(folder: Path) -> None:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "mcmc_lab", "site", folder], check=True, stdout=subprocess.DEVNULL)
    seconds, files = time.perf_counter() - began, [path for path in folder.rglob("*") if path.is_file()]
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print_table("Building", ["Seconds", "Files", "MB"], [[figure(seconds), len(files), figure(megabytes)]])
    for path in files:
        Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes(), 6))

    addresses = ["index.html", *(f"{route}.html" for route in STORIES)]
    for route in SYLLABUS:
        largest = max(folder.glob(f"runs/{route}.run-*.gz"), key=lambda path: path.stat().st_size)
        addresses.append(
            f"{route}.html?view=explore&scenario={largest.name.partition('.run-')[2].removesuffix('.js.gz')}"
        )
    rows = []
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Compressed, directory=folder)) as server,
        browser.chromium() as chromium,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        for address in addresses:
            with browser.new_profile(chromium, f"http://127.0.0.1:{server.server_port}", megabits=2) as visit:
                Compressed.sent = 0
                rows.append(
                    [address, figure(browser.first_picture(visit, address)), round(Compressed.sent / 1000)]
                )
        server.shutdown()
    print_table("At 2 Mbit/s and 40 ms, with an empty cache", ["Page", "First picture (s)", "KB"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
