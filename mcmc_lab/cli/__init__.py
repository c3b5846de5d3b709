"""The `mcmc-lab` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from mcmc_lab import __version__

_COMMANDS = {
    "fit": "fit a dose-response table",
    "chain": "analyse a transition matrix",
    "diagnose": "check draws from any sampler",
    "sample": "sample a density typed as a formula",
    "estimate": "estimate an integral by plain Monte Carlo",
    "site": "write the course as static files",
    "model": "fit a typed model to a table",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main(argv: Sequence[str] | None = None) -> int:
    try:
        return _run(sys.argv[1:] if argv is None else list(argv))
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain as it flushes the rest at exit.
        for stream in sys.stdout, sys.stderr:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return _PIPE_CLOSED


def _run(words: list[str]) -> int:
    # Imported here, so that Ctrl-C is quiet while numpy loads too.
    from mcmc_core.base import InputError, NoAnswerError
    from mcmc_core.base.errors import NO_ANSWER
    from mcmc_lab.cli import serve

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
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except (InputError, OSError) as error:
        print(f"mcmc-lab: {_reason(error)}", file=sys.stderr)
        return 2
    except NoAnswerError as error:
        from mcmc_lab.cli import output

        if args.json:
            output.print_json({"warnings": error.warnings})
        print(f"mcmc-lab: {NO_ANSWER}", file=sys.stderr)
        output.print_warnings(error.warnings)
        return 3
    return 0


def _reason(error: Exception) -> str:
    """The system's own words, without Python's "[Errno 2]"."""
    if not (isinstance(error, OSError) and error.strerror):
        return str(error)
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
