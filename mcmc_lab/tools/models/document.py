"""The report of a typed model: one HTML file that needs no network."""

from mcmc_core.typed_models.result import ModelFit
from mcmc_lab import __version__
from mcmc_lab.tools.draws.summary import HEADINGS, summary_rows
from mcmc_lab.tools.html import Report
from mcmc_lab.tools.models import chances, curves, panels, simulations, words
from mcmc_lab.tools.models.questions import Answers, Questions, checks_table, predictions_table, ranking_table
from mcmc_lab.tools.models.script import Options, python_script

_MOST_PRIORS = 6
_MOST_CURVES = 4


def html_report(fit: ModelFit, options: Options, source: str, questions: Questions, answers: Answers) -> str:
    """`source` names where the table came from."""
    model, report = fit.model, Report("Model report", source)
    report.say(f"{source} · MCMC Lab {__version__} · seed {options.seed}", style="note")
    report.say(words.verdict(fit), style="headline")
    report.say(*(warning.message for warning in fit.warnings), style="warning")
    report.section("The model")
    report.listing(model.text)
    report.table("What each name is", words.ROLE_HEADINGS, words.roles(model))
    report.say(" ".join(words.account(model)))
    subject = words.subject(model)
    report.section(f"The {subject}")
    report.figures(*panels.interval_panels(fit))
    report.table(
        f"{subject.capitalize()} summary", HEADINGS, summary_rows(chances.summary_without_labels(fit))
    )
    report.say(*fit.summary.notes, style="note")
    report.figures(*chances.chance_panels(fit))
    report.tables(*chances.chance_tables(fit))
    if model.observations:
        report.section("Does the model fit?")
        report.figures(*curves.first_curves(fit, _MOST_CURVES), *simulations.posterior_data_panels(fit))
        if answers.checks:
            report.tables(checks_table(answers.checks))
            report.figures(*map(simulations.check_panel, answers.checks))
        if answers.ranking:
            report.tables(ranking_table(answers.ranking))
        if answers.predictions:
            report.section("New rows")
            report.tables(predictions_table(answers.predictions))
            report.figures(*curves.prediction_panels(answers.predictions))
        report.section("What did the priors say?")
        report.figures(*simulations.prior_data_panels(model))
        singles = [variable.name for variable in fit.in_trace if not variable.groups]
        shown = (singles or fit.trace.names)[:_MOST_PRIORS]
        report.figures(*(panels.prior_posterior_panel(fit, name) for name in shown))
    report.section("Method")
    report.say(words.method(fit))
    worst = max(fit.summary.parameters, key=lambda name: fit.summary.parameters[name].rhat)
    report.figures(panels.chain_scene(fit.trace, worst).panels[0])
    report.script(python_script(model, options, questions), "repeat_model.py")
    return report.html()
