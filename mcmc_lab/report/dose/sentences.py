"""A fit's results in plain sentences, which may hold the names of the user's groups."""

import re

import numpy as np

from mcmc_core.dose_response.warnings import spans_wide_range
from mcmc_lab import __version__
from mcmc_lab.readers.table import quoted
from mcmc_lab.report.dose.analysis import Analysis
from mcmc_lab.report.dose.tables import interval_cells
from mcmc_lab.report.summary import format_number

NO_WARNINGS = "No warnings: the effect is clear, ED50 is within the doses, the curve fits, the chains agree."
_DOUBTS = {
    "no_clear_effect": "no clear effect of dose",
    "extrapolation": "an extrapolation",
    "separation": "separated data",
    "poor_fit": "a poor fit",
    "prior_sensitive": "held back by the prior",
    "not_converged": "not converged",
}


def headline(analysis: Analysis) -> list[str]:
    """One sentence a curve. It carries its gravest doubt along, since it may be quoted on its own."""
    sentences = []
    for name, curve in analysis.curves.items():
        median, low, high = interval_cells(*curve.ed50)
        sentence = f"ED50 = {median}, 95% interval {low} to {high}"
        if curve.logged_base is not None:
            median, low, high = interval_cells(*map(curve.real_dose, curve.ed50))
            sentence += f" in log units; unlogged, {median}, {low} to {high}"
        codes = {warning.code for warning in curve.warnings}
        sentence += next((f" ({text})" for code, text in _DOUBTS.items() if code in codes), "")
        sentences.append(_about(name, sentence))
    return sentences


def meaning(analysis: Analysis) -> str:
    """What the headline's number is."""
    label = quoted(analysis.dose_label)
    text = f"ED50 is the dose at which half of the subjects respond, in the units of the column {label}."
    if any(curve.has_background for curve in analysis.curves.values()):
        text += (
            " Controls responded at dose 0, so the model has a background rate, and ED50 is the dose that "
            "takes the response half way from that rate to its limit."
        )
    return text


def scale_advice(analysis: Analysis) -> str:
    """Both scales may pass the check of fit and still give different ED50s."""
    fit = analysis.fit
    if fit.log_dose or fit.logged_base or analysis.table.is_logged or not spans_wide_range(fit.dose):
        return ""
    return "The dose is modelled as given. These doses span a wide range, so compare with log dose."


def model_and_prior(analysis: Analysis) -> list[str]:
    """Each different sentence once. Groups may differ in their background rate and their doses."""
    sentences = []
    for part in ("model_text", "prior_text"):
        groups: dict[str, list[str]] = {}
        for name, curve in analysis.curves.items():
            for sentence in re.split(r"(?<=\.) ", getattr(curve, part)):
                groups.setdefault(sentence, []).append(name)
        for text, names in groups.items():
            clause = text if text.startswith("ED") else text[0].lower() + text[1:]
            is_shared = len(names) == len(analysis.curves)
            sentences.append(text if is_shared else f"For {', '.join(map(quoted, names))}, {clause}")
    return sentences


def fit_checks(analysis: Analysis) -> list[str]:
    check = "{:.0%} of tables simulated from the fit stray from it as far as yours does."
    return [_about(name, check.format(curve.fit_p_value)) for name, curve in analysis.curves.items()]


def methods(analysis: Analysis) -> str:
    """A paragraph for a paper."""
    fit = analysis.fit
    stats = [stats for curve in analysis.curves.values() for stats in curve.summary.parameters.values()]
    rhat = format_number(np.max([each.rhat for each in stats]), ".3f")
    ess = format_number(np.min([each.ess_bulk for each in stats]), ",.0f")
    each = f", separately in each of {len(fit.groups)} groups" if fit.groups else ""
    return " ".join(
        [
            f"A Bayesian logistic curve was fitted to the yes/no outcomes of {fit.subjects:,} subjects at "
            f"{len(fit.dose):,} doses{each}, with MCMC Lab {__version__}.",
            *model_and_prior(analysis),
            fit.sampler_text,
            f"The largest rank-normalised split R-hat was {rhat}, "
            f"and the smallest bulk effective sample size {ess} "
            "(Vehtari et al., 2021). Fit was checked against tables simulated from the posterior, and the "
            "prior by fitting again under a narrower and a wider one.",
        ]
    )


def _about(group: str, sentence: str) -> str:
    return f"{group}: {sentence}" if group else sentence
