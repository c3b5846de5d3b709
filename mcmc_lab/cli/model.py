"""`mcmc-lab model`: fit a typed model to a table."""

import argparse
import sys
from pathlib import Path

from mcmc_core.base import InputError
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.fitting import ModelFit, fit_model, weakly_informed
from mcmc_core.typed_models.fitting.run import MAX_CHAINS
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.posterior import FORMS
from mcmc_core.typed_models.language.syntax import MAX_LENGTH
from mcmc_lab.cli import choices, output
from mcmc_lab.readers.cells import decode
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.tools import saving
from mcmc_lab.tools.draws.export import draws_csv
from mcmc_lab.tools.models import words
from mcmc_lab.tools.models.script import Options, python_script

_STAN = saving.Kind("a Stan program", (".stan",), rb"// Written by MCMC Lab")
_JSON = saving.Kind("a JSON file", (".json",), rb'\{\s*"')


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="a text file with lines such as y ~ normal(a + b*x, sigma)")
    add("table", metavar="TABLE", type=Path, nargs="?", help="CSV, TSV or .xlsx, with a header row")
    add("--sampler", metavar="NAME", choices=SAMPLERS, help="%(choices)s (default: chosen for the model)")
    add(
        "--draws",
        metavar="N",
        type=output.whole_number(1, 4_000_000),
        help="kept draws over all chains (default: until ESS and R-hat pass)",
    )
    add("--chains", metavar="N", type=output.whole_number(1, MAX_CHAINS), help="default: 4 to 16")
    add("--seed", metavar="N", type=output.seed_number, default=0, help="default: %(default)s")
    add("--form", choices=FORMS, default="auto", help="how to sample group effects (default: %(default)s)")
    choices.add_table_arguments(parser)
    add("--out", metavar="FILE", type=Path, help="write the draws as chain,draw,...")
    add("--arviz", metavar="FILE", type=Path, help="write the draws as JSON for arviz.from_json")
    add("--report", metavar="FILE", type=Path, help="write an HTML report")
    add("--script", metavar="FILE", type=Path, help="write a Python script that repeats the fit")
    add("--pymc", metavar="FILE", type=Path, help="write the model and its data as a PyMC script")
    add("--stan", metavar="FILE", type=Path, help="write the model in Stan, and its data as FILE.data.json")
    output.add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    stan_data = args.stan and args.stan.with_name(f"{args.stan.stem}.data.json")
    saving.check_outputs(
        *(
            (args.out, saving.CSV),
            (args.arviz, _JSON),
            (args.report, saving.HTML),
            (args.script, saving.PYTHON),
        ),
        *((args.pymc, saving.PYTHON), (args.stan, _STAN), (stan_data, _JSON)),
        inputs=filter(None, [args.model, args.table]),
    )
    text, options = (
        read_model_text(args.model),
        Options(args.sampler, args.draws, args.chains, args.seed, args.form),
    )
    with choices.naming_flags():
        columns = args.table and read_columns(args.table, text, sheet=args.sheet, decimal=args.decimal)
        progress = _show_progress if sys.stderr.isatty() else None
        fit = fit_model(text, columns, **options.arguments(), progress=progress)
    _save_fit(args, fit, options)
    _save_translations(args, fit.model, stan_data)
    if args.json:
        facts = ("divergences", "acceptance", "density_evaluations", "gradient_evaluations")
        output.print_json(
            {
                **output.summary_json(fit.summary),
                "warnings": fit.warnings,
                **{fact: getattr(fit.trace, fact) for fact in facts},
                **{
                    "sampler": fit.sampler,
                    "chains": len(fit.trace.draws),
                    "draws": fit.trace.draws[..., 0].size,
                },
                **{"rows": fit.model.rows, "notes": words.account(fit.model)},
            }
        )
    else:
        print(*map(output.printable, [*words.account(fit.model), words.run_line(fit)]), "", sep="\n")
        output.print_summary(fit.summary)
        print(f"\n{words.verdict(fit)}")
    output.print_warnings(fit.warnings)


def read_model_text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(4 * MAX_LENGTH + 1)
    if len(content) > 4 * MAX_LENGTH or path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        raise InputError(
            f"{path} is not a model, which is text of at most {MAX_LENGTH:,} characters. Give the model "
            "first, and then its table."
        )
    try:
        return decode(content)
    except InputError:
        raise InputError(f"{path} is not plain text. Save the model as a .txt file.") from None


def _show_progress(share: float) -> None:
    print(f"\rfitting {share:4.0%}" if share < 1 else "\r            \r", end="", file=sys.stderr)


def _save_fit(args: argparse.Namespace, fit: ModelFit, options: Options) -> None:
    if args.out:
        saving.save(args.out, draws_csv(fit.trace.draws, fit.trace.names))
    if args.script:
        saving.save(args.script, python_script(fit.model, options))
    if args.arviz:
        from mcmc_lab.tools.models.arviz import arviz_json

        saving.save(args.arviz, arviz_json(fit))
    if args.report:
        from mcmc_lab.tools.models.document import html_report  # Plotly is slow to import

        saving.save(args.report, html_report(fit, options, (args.table or args.model).name))


def _save_translations(args: argparse.Namespace, model: Model, stan_data: Path) -> None:
    if not (args.pymc or args.stan):
        return
    from mcmc_lab.tools.models.pymc import pymc_script
    from mcmc_lab.tools.models.stan import stan_files

    non_centred = weakly_informed(model)
    if args.pymc:
        saving.save(args.pymc, pymc_script(model, non_centred))
    if args.stan:
        for path, content in zip((args.stan, stan_data), stan_files(model, non_centred), strict=True):
            saving.save(path, content)
