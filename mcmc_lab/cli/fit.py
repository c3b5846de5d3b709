"""`mcmc-lab fit`: the dose-response analysis of a file."""

import argparse
import sys
import textwrap
from pathlib import Path
from typing import Any

from mcmc_core.dose_response import CURVES, Fit, reporting_to
from mcmc_lab.cli import fit_reading, output
from mcmc_lab.cli.choices import naming_flags
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.readers.doses.words import BASES
from mcmc_lab.tools import saving
from mcmc_lab.tools.dose_response import sentences, tables
from mcmc_lab.tools.dose_response.analysis import NAMES, USUAL_PERCENTS, Analysis, AnyFit, fit_table
from mcmc_lab.tools.dose_response.script import python_script
from mcmc_lab.tools.tables import TextTable

_FIGURE_KINDS = {".svg": saving.SVG, ".png": saving.PNG}
_MOST_REFITTED_GROUPS = 12  # the check of the prior fits each group twice more
_YES_NO_OPTIONS = ("curve", "background", "overdispersed", "prior_sd")
_MEASURED_OPTIONS = ("top", "bottom", "hill", "growing_scatter")
_FLAGS = {  # for each value of the options that a fit chooses itself
    ("log_dose", True): "--log-dose",
    ("log_dose", False): "--linear-dose",
    ("background", True): "--background",
    ("background", False): "--no-background",
    ("overdispersed", True): "--overdispersed",
    ("overdispersed", False): "--binomial",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="dose,n,responses or dose,response: CSV or xlsx"
    )
    scale = parser.add_mutually_exclusive_group()
    _add_choice(scale, "log_dose", "model the natural log of the dose", "model the dose as it is given")
    scale.add_argument("--logged-base", choices=BASES, help="the doses are already logs, to this base")
    add = parser.add_argument
    add("--draws", type=int, metavar="N", help="kept draws, over all four chains; by default, enough")
    add("--seed", type=output.seed_number, default=0, metavar="N", help="the same seed repeats a run")
    _add_model_arguments(parser)
    _add_output_arguments(parser)
    fit_reading.add_arguments(parser)


def _add_choice(group: argparse._MutuallyExclusiveGroup, option: str, if_true: str, if_false: str) -> None:
    for value, purpose in ((True, if_true), (False, if_false)):
        group.add_argument(
            _FLAGS[option, value], dest=option, action="store_const", const=value, help=purpose
        )


def _add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("yes/no outcomes", "The table decides what no flag does.")
    add, one_of = group.add_argument, group.add_mutually_exclusive_group
    add("--curve", choices=CURVES, help="logistic unless given")
    _add_choice(one_of(), "background", "estimate the rate at dose 0", "take it as 0 if no control responded")
    _add_choice(one_of(), "overdispersed", "beta-binomial: batches may differ", "batches are all alike")
    add("--prior-sd", type=float, metavar="S", help="N(0, S^2) priors on the raw intercept and slope")
    group = parser.add_argument_group("measured responses")
    add = group.add_argument
    add("--measured", action="store_true", help="fit a Hill curve to measurements")
    add("--top", type=float, metavar="T", help="fix the upper plateau")
    add("--bottom", type=float, metavar="B", help="fix the lower plateau")
    add = group.add_mutually_exclusive_group().add_argument
    add("--hill", type=float, metavar="H", help="fix the size of the slope")
    add("--emax", dest="hill", action="store_const", const=1.0, help="the Emax curve, which has hill 1")
    group.add_argument("--growing-scatter", action="store_true", default=None, help="sd grows with the mean")
    add = parser.add_argument_group("groups").add_argument
    add("--shared-controls", action="store_true", help="all rows at dose 0 serve every group")
    add("--shared-slope", action="store_true", help="one slope, and so a relative potency")


def _add_output_arguments(parser: argparse.ArgumentParser) -> None:
    output.add_json_flag(parser)
    output.add_force_flag(parser)
    add = parser.add_argument_group("results").add_argument
    repeatable: dict[str, Any] = {"type": float, "action": "append", "default": []}
    add("--ed", metavar="P", help="also report EDp, the dose of a p%% effect; repeatable", **repeatable)
    add("--at", metavar="DOSE", help="report the probability or mean response here", **repeatable)
    add("--crosses", metavar="VALUE", help="report the dose at which the curve has this value", **repeatable)
    add("--name", type=str.upper, choices=NAMES, default=NAMES[0], help="what to call ED50")
    add("--compare", action="store_true", help="compare the models that suit the table")
    add("--out", type=Path, metavar="draws.csv", help="save the draws")
    add("--report", type=Path, metavar="report.html", help="save a report that opens offline")
    add("--script", type=Path, metavar="repeat.py", help="save a script that repeats the fit")
    figures: dict[str, Any] = {"type": _figure_path, "action": "append", "default": [], "metavar": "FILE"}
    add("--figure", help="save the figure for a paper, as .svg or .png; repeatable", **figures)
    add("--residuals", help="save the residual plot, as .svg or .png; repeatable", **figures)
    add("--x-title", metavar="TEXT", help="the title of the dose axis")
    add("--y-title", metavar="TEXT", help="the title of the response axis")


def _figure_path(text: str) -> Path:
    if Path(text).suffix.lower() not in _FIGURE_KINDS:
        raise argparse.ArgumentTypeError(f"give a name that ends in .svg or .png, not {text!r}")
    return Path(text)


def run(args: argparse.Namespace) -> None:
    figures = [(path, _FIGURE_KINDS[path.suffix.lower()]) for path in (*args.figure, *args.residuals)]
    files = (args.out, saving.DRAWS), (args.report, saving.REPORT), (args.script, saving.SCRIPT)
    saving.check_outputs(*files, *figures, inputs=[args.file], force=args.force)
    # The reader refuses these for measurements, by the names of their flags.
    yes_no = [
        _FLAGS.get((option, value), option).removeprefix("--")
        for option, value in _given(args, _YES_NO_OPTIONS).items()
    ] + ["linear-dose"] * (args.log_dose is False)
    table = fit_reading.read(args, _given(args, _MEASURED_OPTIONS), yes_no)
    if not args.json:
        print(*map(output.printable, table.account), "", sep="\n", file=sys.stderr)
    with output.progress_line("sampling") as progress, reporting_to(progress):
        analysis = _analyse(table, args)
        answers = tables.answers(analysis)  # refuses a bad --ed or --at before any file is saved
        _save(analysis, args)
        shown = _as_json(analysis) if args.json else [*answers, *_checks(analysis)]
    if isinstance(shown, dict):
        output.print_json(shown)
    else:
        _print_tables(analysis, shown)
    output.print_warnings(analysis.warnings)
    for option, reason in sentences.offers(analysis).items():
        print(f"hint: {reason} Try --{option.replace('_', '-')}.", file=sys.stderr)


def _analyse(table: DoseTable, args: argparse.Namespace) -> Analysis:
    with naming_flags():
        fit = fit_table(
            table,
            log_dose=args.log_dose,
            logged_base=BASES.get(args.logged_base),
            shared_controls=args.shared_controls,
            shared_slope=args.shared_slope,
            draws=args.draws,
            seed=args.seed,
            **_given(args, _MEASURED_OPTIONS + _YES_NO_OPTIONS),
        )
    return Analysis(
        table,
        fit,
        tuple(sorted({*USUAL_PERCENTS, *args.ed})),
        tuple(args.at),
        tuple(args.crosses),
        args.name,
        args.compare,
        args.x_title,
        args.y_title,
    )


def _given(args: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def _save(analysis: Analysis, args: argparse.Namespace) -> None:
    if args.out:
        saving.save(args.out, analysis.draws_csv())
    if args.script:
        saving.save(args.script, python_script(analysis))
    if args.figure or args.residuals:
        from mcmc_lab.tools.dose_response.figure import curve_figure, residual_figure  # imports Matplotlib

        for paths, draw in ((args.figure, curve_figure), (args.residuals, residual_figure)):
            for path in paths:
                saving.save(path, draw(analysis, path.suffix.lower()[1:]))
    if args.report:
        from mcmc_lab.tools.dose_response.document import html_report  # imports Plotly too

        saving.save(args.report, html_report(analysis, args.file.name))


def _checks(analysis: Analysis) -> list[TextTable]:
    makers = {
        tables.comparison: analysis.compare,
        tables.coefficients: True,
        tables.predicted: True,
        tables.sensitivity: len(analysis.curves) <= _MOST_REFITTED_GROUPS,
    }
    return [make(analysis) for make, is_wanted in makers.items() if is_wanted]


def _print_tables(analysis: Analysis, shown: list[TextTable]) -> None:
    print(*map(output.printable, sentences.headline(analysis)), sep="\n", end="\n\n")
    for option, value, reason in analysis.chosen:
        print(f"{reason} To override: {_FLAGS[option, not value]}")
    model = textwrap.fill(output.printable(" ".join(sentences.model_and_prior(analysis))), 100)
    print("\n" * bool(analysis.chosen) + model)
    for table in shown:
        output.print_titled(table)
    if len(analysis.curves) > _MOST_REFITTED_GROUPS:
        print("\nWith this many groups, only --report has the answers under other priors.")


def _as_json(analysis: Analysis) -> dict[str, Any]:
    fit = analysis.fit
    result = _curve_json(analysis, fit) | {"read": analysis.table.account, "warnings": analysis.warnings}
    result["model"] = fit.label
    result["chosen"] = [
        each._asdict() | {"override": _FLAGS[each.option, not each.value]} for each in analysis.chosen
    ]
    if fit.groups:
        result["groups"] = {name: _curve_json(analysis, group) for name, group in analysis.curves.items()}
        result["ed50_ratios"] = [ratio._asdict() for ratio in fit.ed50_ratios]
    if check := fit.parallelism:
        result["relative_potencies"] = [potency._asdict() for potency in fit.relative_potencies]
        result["parallelism"] = {"p_value": check.p_value, "is_parallel": check.is_parallel}
    if analysis.compare:
        scores = ("is_current", "elpd", "se", "difference", "difference_se", "is_close", "unreliable")
        result["comparison"] = [
            {"model": each.label, "ed50": each.fit.ed50._asdict()}
            | {"groups": {name: {"ed50": group.ed50._asdict()} for name, group in each.fit.groups.items()}}
            | {key: getattr(each, key) for key in scores}
            for each in fit.comparison
        ]
    return result


def _curve_json(analysis: Analysis, fit: AnyFit) -> dict[str, Any]:
    bands = [(dose, fit.mean_response([dose])._asdict()) for dose in analysis.doses]
    heights = [{"dose": dose, **{q: ends[0] for q, ends in band.items()}} for dose, band in bands]
    if isinstance(fit, Fit):
        particular: dict[str, Any] = {"subjects": fit.subjects, "probability": heights}
    else:
        keys = ("row", "dose", "observed", "fitted")
        outliers = [{key: getattr(each, key) for key in keys} for each in fit.outliers]
        particular = {"measurements": fit.measurements, "mean_response": heights, "outliers": outliers}
    doses = [{"percent": p, **fit.ed(p)._asdict()} for p in analysis.percents]
    return {
        **output.summary_json(fit.summary),
        "ed50": fit.ed50._asdict(),
        "ed": doses,
        "effect_doses": doses,
        "crossings": [{"value": value, **fit.dose_at(value)._asdict()} for value in analysis.crossings],
        **particular,
        "warnings": fit.warnings,
    }
