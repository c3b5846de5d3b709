"""`mcmc-lab` with no command: serve the dashboard."""

import argparse
import os
import socket
from pathlib import Path

from mcmc_core.base import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets your whole network in")
    parser.add_argument("--port", type=int, help="default: the first free port from 8501")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    from streamlit.web.cli import main as streamlit

    _check_address(args.host, args.port or 0)
    package = Path(__file__).resolve().parents[1]
    # A wheel carries the pages inside the package; a checkout has them beside it.
    site = package / "site" if (package / "site").is_dir() else package.parent
    os.chdir(site)  # Streamlit reads .streamlit/config.toml from here
    flags = [f"--server.address={args.host}", "--server.showEmailPrompt=false"]
    flags += [f"--server.headless={args.no_browser}"]
    if args.port is not None:
        flags.append(f"--server.port={args.port}")
    streamlit(["run", str(site / "app.py"), *flags])


def _check_address(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen on {host}: {error}. Try another --host or --port.") from error
