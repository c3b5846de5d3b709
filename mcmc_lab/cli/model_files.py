"""The files that `mcmc-lab model` can write."""

import argparse
import sys
from pathlib import Path

from mcmc_core.typed_models.fitting.export_hints import export_hints
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.cli import output
from mcmc_lab.tools import saving
from mcmc_lab.tools.draws.export import draws_csv
from mcmc_lab.tools.models.questions import Answers, Questions
from mcmc_lab.tools.models.script import Options, python_script

_STAN_INPUTS = (".data.json", ".init.json")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="FILE", type=Path, help="write the draws as chain,draw,...")
    add("--arviz", metavar="FILE", type=Path, help="write the draws as JSON for ArviZ")
    add("--report", metavar="FILE", type=Path, help="write an HTML report")
    add("--script", metavar="FILE", type=Path, help="write a Python script that repeats the fit")
    add("--pymc", metavar="FILE", type=Path, help="write the model and its data as a PyMC script")
    add("--stan", metavar="FILE", type=Path, help="write the model in Stan, with its data and start")
    output.add_force_flag(parser)


def check(args: argparse.Namespace) -> None:
    saving.check_outputs(
        (args.out, saving.DRAWS),
        (args.arviz, saving.ARVIZ),
        (args.report, saving.REPORT),
        (args.script, saving.SCRIPT),
        (args.pymc, saving.PYMC),
        (args.stan, saving.STAN),
        *((args.stan and _beside(args.stan, suffix), saving.STAN_INPUT) for suffix in _STAN_INPUTS),
        inputs=filter(None, [args.model, args.table, args.predict, *(args.compare or ())]),
        force=args.force,
    )


def save(
    args: argparse.Namespace, fit: ModelFit, options: Options, questions: Questions, answers: Answers
) -> None:
    if args.out:
        saving.save(args.out, draws_csv(fit.trace.draws, fit.trace.names))
    if args.script:
        saving.save(args.script, python_script(fit.model, options, questions))
    if args.arviz:
        from mcmc_lab.tools.models.arviz import arviz_json, left_out

        saving.save(args.arviz, arviz_json(fit))
        if note := left_out(fit):
            print(note, file=sys.stderr)
    if args.report:
        from mcmc_lab.tools.models.document import html_report  # Plotly is slow to import

        saving.save(
            args.report, html_report(fit, options, (args.table or args.model).name, questions, answers)
        )
    save_translations(args, fit.model)


def save_translations(args: argparse.Namespace, model: Model) -> None:
    """These hold no estimates, so they need no fit."""
    if not (args.pymc or args.stan):
        return
    from mcmc_lab.tools.models.pymc import pymc_script
    from mcmc_lab.tools.models.stan import stan_files

    hints = export_hints(model)
    if args.pymc:
        saving.save(args.pymc, pymc_script(model, hints))
    if args.stan:
        for suffix, content in stan_files(model, hints).items():
            saving.save(_beside(args.stan, suffix) if suffix in _STAN_INPUTS else args.stan, content)


def _beside(program: Path, suffix: str) -> Path:
    return program.parent / (program.stem + suffix)
