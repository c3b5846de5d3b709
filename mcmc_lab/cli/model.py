"""`mcmc-lab model`: fit a typed model to a table."""

import argparse
from pathlib import Path
from typing import Any

from mcmc_core.base import InputError, NoAnswerError
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.fitting import fit_model
from mcmc_core.typed_models.fitting.run import MAX_CHAINS
from mcmc_core.typed_models.language import read_model
from mcmc_core.typed_models.language.posterior import FORMS
from mcmc_core.typed_models.language.syntax import MAX_LENGTH
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.cli import choices, model_files, model_questions, output
from mcmc_lab.readers.cells import decode
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.tools.models import chances, words
from mcmc_lab.tools.models.questions import Answers
from mcmc_lab.tools.models.script import Options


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
    choices.add_model_table_arguments(parser)
    model_questions.add_arguments(parser)
    model_files.add_arguments(parser)
    output.add_json_flag(parser)


def run(args: argparse.Namespace) -> None:
    model_files.check(args)
    text = read_model_text(args.model)
    options = Options(args.sampler, args.draws, args.chains, args.seed, args.form)
    with choices.naming_flags():
        settings = choices.model_table_settings(args)
        columns = args.table and read_columns(args.table, text, overrides=choices.overrides(args), **settings)
        if columns and not args.json:
            choices.print_roles(columns.roles)
        model = read_model(text, columns)
    questions = model_questions.questions_of(args, model, [*map(read_model_text, args.compare or ())])
    try:
        with output.progress_line("fitting") as progress:
            fit = fit_model(text, columns, **options.arguments(), progress=progress)
    except NoAnswerError:
        model_files.save_translations(args, model)
        raise
    answers = model_questions.answers_to(questions, fit, options)
    model_files.save(args, fit, options, questions, answers)
    if args.json:
        output.print_json(_as_json(fit, answers))
    else:
        _print(fit, answers)
    output.print_warnings(fit.warnings)


def _as_json(fit: ModelFit, answers: Answers) -> dict[str, Any]:
    facts = ("divergences", "acceptance", "density_evaluations", "gradient_evaluations")
    return {
        **output.summary_json(fit.summary),
        "warnings": fit.warnings,
        **{fact: getattr(fit.trace, fact) for fact in facts},
        "sampler": fit.sampler,
        "chains": len(fit.trace.draws),
        "draws": len(fit.trace.draws) * fit.trace.draws.shape[1],
        "rows": fit.model.rows,
        "notes": [*words.account(fit.model), *fit.summary.notes, *answers.notes],
        **({"chances": chances.chances_json(fit)} if fit.chances else {}),
        **model_questions.as_json(answers),
    }


def _print(fit: ModelFit, answers: Answers) -> None:
    print(*map(output.printable, [*words.account(fit.model), words.run_line(fit)]), "", sep="\n")
    print(f"The {words.subject(fit.model)}")
    output.print_summary(chances.summary_without_labels(fit))
    for table in chances.chance_tables(fit):
        output.print_titled(table)
    print(f"\n{words.verdict(fit)}")
    for table in answers.tables():
        output.print_titled(table)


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
