"""The flags of `mcmc-lab model` that ask something of the fit: --predict, --check and --compare."""

import argparse
from pathlib import Path
from typing import Any

from mcmc_core.base import InputError, NoAnswerError, Notice
from mcmc_core.typed_models.fitting import fit_model
from mcmc_core.typed_models.language import Model, read_model
from mcmc_core.typed_models.predictive.checking import Checker
from mcmc_core.typed_models.predictive.comparison import check_comparable, compare_models
from mcmc_core.typed_models.predictive.new_rows import NewRows
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.cli import choices, output
from mcmc_lab.readers.named_columns import read_columns, roles_in
from mcmc_lab.readers.roles import Overrides
from mcmc_lab.tools.models.questions import Answers, Questions, about
from mcmc_lab.tools.models.script import Options

_SCORES = ("elpd", "se", "difference", "difference_se", "is_close", "unreliable", "unreliable_rows")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("after the fit").add_argument
    add("--predict", metavar="NEW", type=Path, help="predict for the rows of this table")
    add(
        "--check",
        metavar="FORMULA",
        action="append",
        default=[],
        help="compare a statistic, such as sd(y)/mean(y), with simulated tables; repeatable",
    )
    add(
        "--compare",
        metavar="OTHER",
        type=Path,
        nargs="*",
        action="extend",
        help="fit these models to the same table, and rank them all; alone, score this one",
    )


def questions_of(args: argparse.Namespace, model: Model, others: list[str]) -> Questions:
    """Each is read and checked here, so that a mistake is told before the fit and not after it."""
    settings, new_rows = choices.model_table_settings(args), None
    if args.predict:
        with about(str(args.predict)), choices.naming_flags():
            overrides, of_cells = Overrides(codes=args.codes), settings | {"sheet": None, "missing": None}
            new_rows = read_columns(args.predict, model.text, overrides=overrides, is_new=True, **of_cells)
            NewRows(model, new_rows)
    with choices.naming_flags():
        for statistic in args.check:
            Checker(model, statistic)
    models = {} if args.compare is None else {str(args.model): model}
    for path, text in zip(args.compare or (), others, strict=True):
        if str(path) in models:
            raise InputError(f"{path} is named twice. Give each model once.")
        with about(str(path)), choices.naming_flags():
            overrides = choices.overrides(args).among(roles_in(text))
            columns = args.table and read_columns(args.table, text, overrides=overrides, **settings)
            models[str(path)] = read_model(text, columns)
    check_comparable(models)
    return Questions(new_rows, args.check, models)


def answers_to(questions: Questions, fit: ModelFit, options: Options) -> Answers:
    fits = {
        name: _fitted(name, model, options) if i else fit
        for i, (name, model) in enumerate(questions.models.items())
    }
    return Answers(
        fit.predict(questions.new_rows) if questions.new_rows else None,
        [fit.check(statistic) for statistic in questions.statistics],
        compare_models(fits) if fits else None,
    )


def _fitted(name: str, model: Model, options: Options) -> ModelFit:
    try:
        with about(name), output.progress_line("fitting another") as progress:
            return fit_model(model.text, model.columns, **options.arguments(), progress=progress)
    except NoAnswerError as error:
        named = (Notice(each.code, f"In {name}: {each.message}") for each in error.warnings)
        raise NoAnswerError(named, error.trace) from None


def as_json(answers: Answers) -> dict[str, Any]:
    result: dict[str, Any] = {}
    if predictions := answers.predictions:
        bands = {"mean": predictions.mean._asdict(), "new": predictions.new._asdict()}
        result["predictions"] = [
            {"row": row, "name": name}
            | {kind: {level: ends[i] for level, ends in band.items()} for kind, band in bands.items()}
            for i, (row, name) in enumerate(zip(predictions.row, predictions.name, strict=True))
        ]
    if answers.checks:
        result["checks"] = [
            {key: getattr(check, key) for key in ("statistic", "observed", "p_value", "verdict")}
            | {"simulated": check.simulated._asdict()}
            for check in answers.checks
        ]
    if answers.ranking:
        result["comparison"] = [
            {key: getattr(each, key) for key in ("model", *_SCORES, "log_evidence", "log_evidence_se")}
            | {"highest_pareto_k": each.pareto_k.max()}
            for each in answers.ranking
        ]
    return result
