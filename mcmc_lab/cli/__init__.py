"""The `mcmc-lab` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from mcmc_core.base import InputError
from mcmc_lab import __version__
from mcmc_lab.cli import serve

_COMMANDS = {
    "fit": "fit a dose-response table",
    "chain": "analyse a transition matrix",
    "diagnose": "check draws from any sampler",
    "sample": "sample a density typed as a formula",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else list(argv)
    parser = argparse.ArgumentParser(prog="mcmc-lab", description="With no command, open the dashboard.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    serve.add_arguments(parser)
    parser.set_defaults(run=serve.run)
    commands = parser.add_subparsers(title="commands")
    for name, purpose in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in words:  # importing only what is asked for keeps start-up short
            module = import_module(f"mcmc_lab.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        print(f"mcmc-lab: {error}", file=sys.stderr)
        return 2
    return 0
