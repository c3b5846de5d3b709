"""`mcmc-lab diagnose`: R-hat, ESS and MCSE for any draws, and a check against the exact answer."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from mcmc_core.base import InputError
from mcmc_core.diagnostics import Summary
from mcmc_core.draw_checking import Comparison, Reference, reference_for
from mcmc_core.formulas import target_from_formula
from mcmc_lab.cli import choices, draws_options, exact, output
from mcmc_lab.cli.choices import naming_flags, with_flag
from mcmc_lab.readers.draws import Draws, read_draws
from mcmc_lab.readers.roles import Overrides
from mcmc_lab.readers.table import MAX_ROWS
from mcmc_lab.tools.draws import submissions
from mcmc_lab.tools.draws.comparison import agreement, comparison_json
from mcmc_lab.tools.draws.submissions import Submission
from mcmc_lab.tools.draws.summary import summary_csv

_MOST_PLOTS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        metavar="FILE",
        type=Path,
        nargs="+",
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
        "--against-model", metavar=("MODEL", "TABLE"), type=Path, nargs=2, help="compare with this posterior"
    )
    exact.add_bounds_flag(parser)
    parser.add_argument(
        "--each", action="store_true", help="check each file, or each file in a folder, on its own"
    )
    choices.add_table_arguments(parser)
    formats = parser.add_mutually_exclusive_group().add_argument
    formats("--json", action="store_true", help="print JSON in place of a table")
    formats("--csv", action="store_true", help="print CSV in place of a table")
    draws_options.add_arguments(parser)
    choices.add_model_table_arguments(parser)


def run(args: argparse.Namespace) -> None:
    reference = _reference(args)
    if args.each:
        _run_each(args, reference)
        return
    if folder := next(filter(Path.is_dir, args.files), None):
        raise InputError(
            f"{folder} is a folder. Add --each to check each of its files on its own, or name the files that "
            "hold the chains of one run."
        )
    with naming_flags():
        draws = _read(args.files, args, reference)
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
        return reference_for(target_from_formula(args.against, bounds=args.bounds))
    if args.bounds:
        raise InputError("--bounds cuts off a formula, so it needs --against.")
    return _model_reference(args) if args.against_model else None


def _model_reference(args: argparse.Namespace) -> Reference:
    # Imported here, so that other uses of the command start without the model language.
    from mcmc_core.draw_checking.models import reference_for_model
    from mcmc_lab.cli.model import read_model_text
    from mcmc_lab.readers.named_columns import read_columns

    model, table = args.against_model
    text = read_model_text(model)
    with naming_flags():
        # --role and --skip-rows go by the numbers of the draws' columns and rows, so they are not passed on.
        settings = choices.model_table_settings(args)
        return reference_for_model(
            text, read_columns(table, text, overrides=Overrides(codes=args.codes), **settings)
        )


def _read(paths: Sequence[Path], args: argparse.Namespace, reference: Reference | None) -> Draws:
    return read_draws(
        list(zip(_labels(paths), paths, strict=True)),
        warmup=args.warmup,
        layout=draws_options.layout(args),
        variables=reference.names if reference else (),
    )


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
    checked = [
        submissions.check_submission(str(path), partial(_read, [path], args, reference), reference, with_flag)
        for path in paths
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
        shown = [each for each in inner if not each.name.startswith((".", "__MACOSX"))]
        for each in shown:
            yield from [each] if each.is_symlink() else _files_in([each])
        if not shown:
            yield path


def _submission_json(submission: Submission) -> dict[str, Any]:
    if submission.summary is None:
        return {"file": submission.file, "warnings": [], "error": submission.error}
    figures = _json(submission.summary, submission.chains, submission.draws)
    return {"file": submission.file, **figures, "notes": submission.notes}
