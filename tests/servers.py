"""Starting the dashboard on loopback, and a browser to look at it."""

import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress

QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(command, port, *, base="", **options):
    """Runs `command` until the block ends, and gives its process once it answers on `port`."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    health = f"http://127.0.0.1:{port}{base}/_stcore/health"
    try:
        for _ in range(600):
            assert process.poll() is None, f"{command} stopped"
            with suppress(OSError), direct.open(health, timeout=5):
                break
            time.sleep(0.1)
        else:
            raise TimeoutError(f"{command} did not answer")
        yield process
    finally:
        process.kill()
        process.wait()
