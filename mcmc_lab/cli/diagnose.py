"""`mcmc-lab diagnose`: R-hat, ESS and MCSE for any draws, and a check against the exact answer."""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mcmc_core.base import InputError
from mcmc_core.diagnostics import Summary
from mcmc_core.draw_checking import Comparison, Reference, reference_for
from mcmc_core.formulas import target_from_formula
from mcmc_lab.cli import choices, draws_options, exact, output
from mcmc_lab.cli.choices import naming_flags, with_flag
from mcmc_lab.readers.cells import Source
from mcmc_lab.readers.draws import Draws, archive, read_draws
from mcmc_lab.readers.roles import Overrides
from mcmc_lab.readers.table import MAX_ROWS
from mcmc_lab.tools.draws import submissions
from mcmc_lab.tools.draws.comparison import agreement, comparison_json
from mcmc_lab.tools.draws.submissions import Submission
from mcmc_lab.tools.draws.summary import summary_csv

_MOST_PLOTS = 2


class _ModelAndTable(argparse.Action):
    """Whatever follows the table is a file of draws."""

    def __call__(self, parser: Any, args: argparse.Namespace, paths: Any, flag: str | None = None) -> None:
        args.against_model, args.files = paths[:2], [*(args.files or ()), *paths[2:]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="*",
        action="extend",
        help="chain,draw,<parameter>,... or plain columns or CmdStan's output; one file, or one a chain",
    )
    parser.add_argument(
        "--warmup",
        metavar="N",
        type=output.whole_number(0, MAX_ROWS),
        default=0,
        help="leave out the first N draws of each chain (warm-up that the file marks is always left out)",
    )
    against = parser.add_mutually_exclusive_group().add_argument
    against("--against", metavar="FORMULA", help='compare with this density, such as "dbeta(theta, 8, 4)"')
    against(
        "--against-model",
        metavar=("MODEL", "TABLE"),
        type=Path,
        nargs="+",
        action=_ModelAndTable,
        help="compare with this posterior; leave the table out if the model needs none",
    )
    exact.add_bounds_flag(parser)
    exact.add_whole_flag(parser)
    parser.add_argument(
        "--each", action="store_true", help="check each file, or each file in a folder or a zip, on its own"
    )
    choices.add_table_arguments(parser)
    formats = parser.add_mutually_exclusive_group().add_argument
    formats("--json", action="store_true", help="print JSON in place of a table")
    formats("--csv", action="store_true", help="print CSV in place of a table")
    draws_options.add_arguments(parser)
    choices.add_model_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if not args.files:
        raise InputError(
            "Name the files of draws first, as in: mcmc-lab diagnose FILE --against-model MODEL."
        )
    reference = _reference(args)
    if args.each:
        _run_each(args, reference)
        return
    if many := next((path for path in args.files if path.is_dir() or archive.is_zip(path.name)), None):
        raise InputError(
            f"{many} is a {'folder' if many.is_dir() else 'zip'}. Add --each to check each of its files on "
            "its own, or name the files that hold the chains of one run."
        )
    with naming_flags():
        draws = _read(list(zip(_labels(args.files), args.files, strict=True)), args, reference)
    choices.print_roles(draws.roles)
    summary = submissions.check_draws(draws, reference)
    _print_notes(submissions.notes_on(draws, summary))
    if args.json:
        chains, length, _ = draws.trace.draws.shape
        output.print_json(_json(summary, chains, chains * length))
    elif args.csv:
        _print_csv(summary_csv(summary))
    else:
        output.print_summary(summary)
        if isinstance(summary, Comparison):
            _print_comparison(draws, summary)
    output.print_warnings(summary.warnings)


def _reference(args: argparse.Namespace) -> Reference | None:
    if args.against is not None:
        return reference_for(target_from_formula(args.against, bounds=args.bounds, whole=args.whole))
    if args.bounds or args.whole:
        raise InputError("--bounds and --whole describe a formula, so they need --against.")
    return _model_reference(args) if args.against_model else None


def _model_reference(args: argparse.Namespace) -> Reference:
    # Imported here, so that other uses of the command start without the model language.
    from mcmc_core.draw_checking.models import reference_for_model
    from mcmc_lab.cli.model import read_model_text
    from mcmc_lab.readers.named_columns import read_columns

    model, *table = args.against_model
    text = read_model_text(model)
    if not table:
        return reference_for_model(text)
    with naming_flags():
        # --role and --skip-rows go by the numbers of the draws' columns and rows, so they are not passed on.
        settings = choices.model_table_settings(args)
        return reference_for_model(
            text, read_columns(table[0], text, overrides=Overrides(codes=args.codes), **settings)
        )


def _read(
    files: Sequence[tuple[str, Source]], args: argparse.Namespace, reference: Reference | None
) -> Draws:
    variables = reference.parameters if reference else ()
    return read_draws(files, warmup=args.warmup, layout=draws_options.layout(args), variables=variables)


def _labels(paths: Sequence[Path]) -> list[str]:
    distinct = len({path.name for path in paths}) == len(paths)
    return [path.name if distinct else f"{path.parent.name}/{path.name}" for path in paths]


def _json(summary: Summary, chains: int, draws: int) -> dict[str, Any]:
    compared = comparison_json(summary) if isinstance(summary, Comparison) else {}
    return {**output.summary_json(summary), **compared, "chains": chains, "draws": draws}


def _print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        print(output.printable(note), file=sys.stderr)


def _print_csv(text: str) -> None:
    print(*map(output.printable, text.split("\n")[:-1]), sep="\n")


def _print_comparison(draws: Draws, comparison: Comparison) -> None:
    exact.print_exact(comparison)
    for name in comparison.worst_first[:_MOST_PLOTS]:
        values = draws.trace.draws[:, :, draws.trace.names.index(name)]
        exact.print_plot(values, name, comparison.marginals[name])
    print(f"\n{agreement(comparison)}" if comparison.verdict == "agrees" else "")


def _run_each(args: argparse.Namespace, reference: Reference | None) -> None:
    paths = list(_files_in(args.files))
    if all(path.is_dir() for path in paths):
        raise InputError("There are no files in that folder.")

    def read(name: str, source: Callable[[], Source]) -> Draws:
        return _read([(Path(name).name, source())], args, reference)

    files = [file for path in paths for file in _unpacked(path, is_named=path in args.files)]
    checked = [
        submissions.check_submission(name, partial(read, name, source), reference, with_flag)
        for name, source in files
    ]
    _print_notes(reference.notes if reference else ())
    if args.json:
        output.print_json({"submissions": [_submission_json(submission) for submission in checked]})
    elif args.csv:
        _print_csv(submissions.submissions_csv(checked))
    else:
        rows = [submissions.HEADINGS, *map(submissions.submission_row, checked)]
        rows = [[output.printable(cell) for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            print("  ".join(map(str.ljust, row, widths)).rstrip())
        print(f"\n{submissions.tally(checked)}")


def _files_in(paths: Sequence[Path]) -> Iterator[Path]:
    """Course platforms give each student a folder, so the folders inside are searched too."""
    for path in paths:
        inner = sorted(path.iterdir()) if path.is_dir() else []
        shown = [each for each in inner if not archive.is_hidden(each.name)]
        for each in shown:
            yield from [each] if each.is_symlink() else _files_in([each])
        if not shown:
            yield path


def _unpacked(path: Path, *, is_named: bool) -> list[tuple[str, Callable[[], Source]]]:
    """A zip that cannot be opened stops the command if it was named, and otherwise gets a row."""
    try:
        if archive.is_zip(path.name):
            return [(f"{path}/{name}", read) for name, read in archive.members(path.name, path)]
    except (InputError, OSError):
        if is_named:
            raise
    return [(str(path), lambda: path)]


def _submission_json(submission: Submission) -> dict[str, Any]:
    if submission.summary is None:
        return {"file": submission.file, "warnings": [], "error": submission.error}
    figures = _json(submission.summary, submission.chains, submission.draws)
    return {"file": submission.file, **figures, "notes": submission.notes}
