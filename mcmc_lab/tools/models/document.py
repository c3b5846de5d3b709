"""The report of a typed model: one HTML file that needs no network."""

from mcmc_core.typed_models.result import ModelFit
from mcmc_lab import __version__
from mcmc_lab.tools.draws.summary import HEADINGS, summary_rows
from mcmc_lab.tools.html import Report
from mcmc_lab.tools.models import panels, simulations, words
from mcmc_lab.tools.models.script import Options, python_script

_MOST_PRIORS = 6


def html_report(fit: ModelFit, options: Options, source: str) -> str:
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
    report.table(f"{subject.capitalize()} summary", HEADINGS, summary_rows(fit.summary))
    report.say(*fit.summary.notes, style="note")
    if model.observations:
        report.section("Does the model fit?")
        report.figures(*simulations.posterior_data_panels(fit))
        report.section("What did the priors say?")
        report.figures(*simulations.prior_data_panels(model))
        singles = [variable.name for variable in model.reported if variable.size == 1 and not variable.groups]
        shown = (singles or model.names)[:_MOST_PRIORS]
        report.figures(*(panels.prior_posterior_panel(fit, name) for name in shown))
    report.section("Method")
    report.say(words.method(fit))
    worst = max(fit.summary.parameters, key=lambda name: fit.summary.parameters[name].rhat)
    report.figures(panels.chain_scene(fit.trace, worst).panels[0])
    report.script(python_script(model, options), "repeat_model.py")
    return report.html()
