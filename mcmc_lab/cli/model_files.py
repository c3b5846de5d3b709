"""The files that `mcmc-lab model` can write."""

import argparse
from pathlib import Path

from mcmc_core.typed_models.fitting import ModelFit, weakly_informed
from mcmc_lab.cli import output
from mcmc_lab.tools import saving
from mcmc_lab.tools.draws.export import draws_csv
from mcmc_lab.tools.models.script import Options, python_script


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="FILE", type=Path, help="write the draws as chain,draw,...")
    add("--arviz", metavar="FILE", type=Path, help="write the draws as JSON for ArviZ")
    add("--report", metavar="FILE", type=Path, help="write an HTML report")
    add("--script", metavar="FILE", type=Path, help="write a Python script that repeats the fit")
    add("--pymc", metavar="FILE", type=Path, help="write the model and its data as a PyMC script")
    add("--stan", metavar="FILE", type=Path, help="write the model in Stan, and its data as FILE.data.json")
    output.add_force_flag(parser)


def check(args: argparse.Namespace) -> None:
    saving.check_outputs(
        (args.out, saving.DRAWS),
        (args.arviz, saving.ARVIZ),
        (args.report, saving.REPORT),
        (args.script, saving.SCRIPT),
        (args.pymc, saving.PYMC),
        (args.stan, saving.STAN),
        *((path, saving.STAN_INPUT) for path in _stan_inputs(args.stan)),
        inputs=filter(None, [args.model, args.table]),
        force=args.force,
    )


def save(args: argparse.Namespace, fit: ModelFit, options: Options) -> None:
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
    if args.pymc or args.stan:
        _save_translations(args, fit)


def _save_translations(args: argparse.Namespace, fit: ModelFit) -> None:
    from mcmc_lab.tools.models.pymc import pymc_script
    from mcmc_lab.tools.models.stan import stan_files

    non_centred = weakly_informed(fit.model)
    if args.pymc:
        saving.save(args.pymc, pymc_script(fit.model, non_centred))
    if args.stan:
        paths = (args.stan, *_stan_inputs(args.stan))
        for path, content in zip(paths, stan_files(fit.model, non_centred), strict=True):
            saving.save(path, content)


def _stan_inputs(program: Path | None) -> list[Path]:
    return [program.with_name(f"{program.stem}.data.json")] if program else []
