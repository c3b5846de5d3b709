"""`mcmc-lab fit`: the dose-response analysis of a file."""

import argparse
import math
import sys
import textwrap
from dataclasses import fields
from pathlib import Path
from typing import Any

from mcmc_core.dose_response import DEFAULT_DRAWS, Fit
from mcmc_lab.cli import output, saving
from mcmc_lab.cli.choices import add_table_arguments, naming_flags
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import MISSING, RESPONSE_FORMS, Choices, read_doses
from mcmc_lab.report.dose import sentences, tables
from mcmc_lab.report.dose.analysis import USUAL_PERCENTS, Analysis, fit_table
from mcmc_lab.report.dose.script import python_script

_BASES = {"10": 10.0, "2": 2.0, "e": math.e}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="dose,n,responses or dose,response: CSV or xlsx"
    )
    scale = parser.add_mutually_exclusive_group()
    scale.add_argument("--log-dose", action="store_true", help="model the natural log of the dose")
    scale.add_argument("--logged-base", choices=_BASES, help="the doses are already logs, to this base")
    add = parser.add_argument
    add("--prior-sd", type=float, metavar="S", help="N(0, S^2) priors on the raw intercept and slope")
    add("--draws", type=int, default=DEFAULT_DRAWS, metavar="N", help="kept draws, over all four chains")
    add("--seed", type=output.seed_number, default=0, metavar="N", help="the same seed repeats a run")
    add("--ed", type=float, action="append", default=[], metavar="P", help="also report EDp; repeatable")
    add("--at", type=float, action="append", default=[], metavar="DOSE", help="report the probability here")
    add("--out", type=Path, metavar="draws.csv", help="save the draws")
    add("--report", type=Path, metavar="report.html", help="save a report that opens offline")
    add("--script", type=Path, metavar="repeat.py", help="save a script that repeats the fit")
    output.add_json_flag(parser)
    add_table_arguments(parser)
    add = parser.add_argument_group(
        "when the table is ambiguous (a COLUMN is a name or a number)"
    ).add_argument
    add("--dose", metavar="COLUMN", help="the doses")
    add("--n", metavar="COLUMN", help="the numbers of subjects, or none for one row a subject")
    add("--responses", metavar="COLUMN", help="the responses")
    add("--group", metavar="COLUMN", help="fit a curve for each value here, or none for one curve")
    add("--responses-are", choices=RESPONSE_FORMS, help="what the column of responses holds")
    add("--counted", metavar="OUTCOME", help="the outcome that counts as a response")
    add(
        "--missing",
        choices=MISSING,
        help="skip rows with a missing value, or fill doses and groups from above",
    )


def run(args: argparse.Namespace) -> None:
    saving.check_outputs(
        (args.out, saving.CSV), (args.report, saving.HTML), (args.script, saving.PYTHON), inputs=[args.file]
    )
    choices = Choices(**{field.name: getattr(args, field.name) for field in fields(Choices)})
    with naming_flags():
        table = read_doses(read_table(args.file, sheet=args.sheet, comments=False), choices)
    if not args.json:
        print(*map(output.printable, table.account), "", sep="\n", file=sys.stderr)
    fit = fit_table(
        table,
        log_dose=args.log_dose,
        logged_base=None if args.log_dose else _BASES.get(args.logged_base, table.logged_base),
        prior_sd=args.prior_sd,
        draws=args.draws,
        seed=args.seed,
        progress=_show_progress if sys.stderr.isatty() else None,
    )
    analysis = Analysis(table, fit, tuple(sorted({*USUAL_PERCENTS, *args.ed})), tuple(args.at))
    results = [tables.effective_doses(analysis), tables.probabilities(analysis), tables.ratios(analysis)]
    _save(analysis, args)
    if args.json:
        output.print_json(_as_json(analysis))
    else:
        checks = [tables.coefficients(analysis), tables.predicted(analysis), tables.sensitivity(analysis)]
        _print_tables(analysis, results + checks)
    output.print_warnings(analysis.warnings)


def _show_progress(fraction: float) -> None:
    print("\r" + (f"sampling {fraction:4.0%}" if fraction < 1 else " " * 13), end="\r", file=sys.stderr)


def _save(analysis: Analysis, args: argparse.Namespace) -> None:
    if args.out:
        saving.save(args.out, analysis.draws_csv())
    if args.script:
        saving.save(args.script, python_script(analysis))
    if args.report:
        from mcmc_lab.report.dose.document import html_report  # imports Plotly

        saving.save(args.report, html_report(analysis, args.file.name))


def _print_tables(analysis: Analysis, shown: list[tables.TextTable]) -> None:
    print(*map(output.printable, sentences.headline(analysis)), sep="\n")
    if advice := sentences.scale_advice(analysis):
        print(advice)
    print("", textwrap.fill(output.printable(" ".join(sentences.model_and_prior(analysis))), 100), sep="\n")
    for table in shown:
        if table.rows:
            print(f"\n{table.title}")
            output.print_table(table.headings, table.rows)
            print(textwrap.fill(table.note, 100))


def _as_json(analysis: Analysis) -> dict[str, Any]:
    def curve(fit: Fit) -> dict[str, Any]:
        bands = [(dose, fit.probability([dose])._asdict()) for dose in analysis.doses]
        return {
            **output.summary_json(fit.summary),
            "ed50": fit.ed50._asdict(),
            "subjects": fit.subjects,
            "ed": [{"percent": percent, **fit.ed(percent)._asdict()} for percent in analysis.percents],
            "probability": [{"dose": dose, **{q: v[0] for q, v in band.items()}} for dose, band in bands],
            "warnings": fit.warnings,
        }

    fit = analysis.fit
    result = curve(fit) | {"read": analysis.table.account, "warnings": analysis.warnings}
    if fit.groups:
        result["groups"] = {name: curve(group) for name, group in fit.groups.items()}
        result["ed50_ratios"] = [ratio._asdict() for ratio in fit.ed50_ratios]
    return result
