"""A fit's results in plain sentences, which may hold the names of the user's groups."""

import re

import numpy as np

from mcmc_core.diagnostics import ess_text, rhat_text
from mcmc_core.dose_response import Fit
from mcmc_lab import __version__
from mcmc_lab.readers.table import quoted
from mcmc_lab.tools.dose_response.analysis import Analysis, has_effect, looks_logged
from mcmc_lab.tools.dose_response.formats import interval_cells
from mcmc_lab.tools.dose_response.series import is_one_outcome_a_row
from mcmc_lab.tools.dose_response.tables import dose_cells

NO_WARNINGS = "No warnings: the effect is clear, ED50 is within the doses, the curve fits, the chains agree."
RESIDUALS = (
    "Each point's distance from its curve, in standard deviations. About 95% should lie between the dotted "
    "lines, with no trend and no funnel."
)
_DOUBTS = {
    "extrapolation": "an extrapolation",
    "separation": "separated data",
    "plateau_not_reached": "a plateau is not reached",
    "overdispersed": "too narrow: replicates differ",
    "poor_fit": "a poor fit",
    "prior_sensitive": "held back by the prior",
    "not_converged": "not converged",
}


def headline(analysis: Analysis) -> list[str]:
    """One sentence a curve. It carries its gravest doubt along, since it may be quoted on its own."""
    sentences = []
    for name, curve in analysis.curves.items():
        median, low, high = dose_cells(analysis, curve.ed50)
        sentence = f"{analysis.name} = {median}, 95% interval {low} to {high}"
        if curve.logged_base is not None:
            median, low, high = interval_cells(*map(curve.real_dose, curve.ed50))
            sentence += f" in log units; unlogged, {median}, {low} to {high}"
        elif base := analysis.table.unlogged:
            with np.errstate(divide="ignore"):
                median, low, high = interval_cells(*np.log(curve.ed50) / np.log(base))
            sentence += f"; in the table's log units, {median}, {low} to {high}"
        codes = {warning.code for warning in curve.warnings}
        sentence += next((f" ({text})" for code, text in _DOUBTS.items() if code in codes), "")
        none = f"No {analysis.name}: the response does not clearly change over the doses tested"
        sentences.append(_about(name, sentence if has_effect(curve) else none))
    return sentences


def meaning(analysis: Analysis) -> str:
    """What the headline's number is."""
    where = "half of the subjects respond"
    if analysis.table.measured:
        where = "the response is half way from the control's level to the far plateau"
    elif backgrounds := [curve for curve in analysis.yes_no_curves.values() if curve.has_background]:
        limit = " or ".join(sorted({"0%" if curve.falls else "100%" for curve in backgrounds}))
        where = f"the response is half way from the background rate at dose 0 to {limit}"
    return (
        f"{analysis.name} is the dose at which {where}, in the units of the column "
        f"{quoted(analysis.table.dose_label)}."
    )


def offers(analysis: Analysis) -> dict[str, str]:
    """The options of `fit_table` that the data call for, each with its reason."""
    fit, found = analysis.fit, {}
    if _has_effect_before_any_dose(analysis):
        found["log_dose"] = (
            "On the linear scale, the curve has an effect of over 10% at dose 0, so no dose gives a 10% "
            "effect. On log dose, which most guidelines ask for, an effect starts from nothing."
        )
    if not isinstance(fit, Fit) and fit.suggests_growing_scatter:
        found["growing_scatter"] = (
            "The replicates scatter more where the response is larger. A growing scatter allows for that."
        )
    return found


def _has_effect_before_any_dose(analysis: Analysis) -> bool:
    fit, table = analysis.fit, analysis.table
    if fit.log_dose or fit.logged_base or looks_logged(table):
        return False
    return any(
        len(curve.dose[curve.dose > 0]) > 1 and has_effect(curve) and curve.ed(10).q50 < 0
        for curve in analysis.curves.values()
    )


def figure_caption(analysis: Analysis) -> str:
    """A legend for the figure, as a journal asks for one."""
    points = "the proportion that responded " + (
        "at each dose" if is_one_outcome_a_row(analysis) else "in each row"
    )
    if analysis.table.measured:
        points = "single measurements" if analysis.table.sd is None else "means ± one standard deviation"
    text = (
        f"Points are {points}, with any ties side by "
        f"side. Lines are posterior median curves ({analysis.fit.label}), with 95% credible bands. The "
        f"horizontal bar and the numbers in brackets are the 95% credible interval (CrI) of {analysis.name}."
    )
    has_break = analysis.fit.log_dose and analysis.fit.dose[0] == 0
    return text + " Controls stand left of the break in the log axis." * bool(has_break)


def model_and_prior(analysis: Analysis) -> list[str]:
    """Each different sentence once. Groups may differ in their background rate and their doses."""
    sentences = []
    for part in ("model_text", "prior_text"):
        groups: dict[str, list[str]] = {}
        for name, curve in analysis.curves.items():
            for sentence in re.split(r"(?<=\.) ", analysis.named(getattr(curve, part))):
                groups.setdefault(sentence, []).append(name)
        for text, names in groups.items():
            clause = text if text[:2].isupper() else text[0].lower() + text[1:]
            is_shared = len(names) == len(analysis.curves)
            sentences.append(text if is_shared else f"For {', '.join(map(quoted, names))}, {clause}")
    return sentences


def fit_checks(analysis: Analysis) -> list[str]:
    def check(p: float) -> str:
        if not analysis.table.measured:
            return f"{p:.0%} of tables simulated from the fit have a deviance at least as large as yours."
        if np.isnan(p):
            return "There are too few replicates or doses for a lack-of-fit test."
        return (
            f"Lack-of-fit F test: p = {p:.2g}. A small p means that the curve misses by more than "
            "replicates differ."
        )

    return [_about(name, check(curve.fit_p_value)) for name, curve in analysis.curves.items()]


def data_size(analysis: Analysis) -> str:
    return f"{analysis.table.n.sum():,.0f} {'measurements' if analysis.table.measured else 'subjects'}"


def methods(analysis: Analysis) -> str:
    """A paragraph for a paper."""
    fit, measured = analysis.fit, analysis.table.measured
    summaries = [curve.summary for curve in analysis.curves.values()]
    rhat = rhat_text(max(each.highest_rhat for each in summaries))
    ess = ess_text(min(each.least_ess for each in summaries))
    how = "jointly in" if fit.shared_controls or fit.shared_slope else "separately in each of"
    each = f", {how} {len(fit.groups)} groups" if fit.groups else ""
    check = "by its residuals" if measured else "against tables simulated from the posterior"
    compared = ["Models were compared by PSIS-LOO (Vehtari, Gelman and Gabry, 2017)."] * analysis.is_compared
    return " ".join(
        [
            f"A Bayesian dose-response model ({fit.label}) was fitted to "
            f"{'' if measured else 'the yes/no outcomes of '}{data_size(analysis)} at {len(fit.dose):,} "
            f"doses{each}, with MCMC Lab {__version__}.",
            *(each.reason for each in analysis.chosen),
            *model_and_prior(analysis),
            fit.sampler_text,
            f"The largest rank-normalised split R-hat was {rhat}, and the smallest effective sample "
            f"size {ess} (Vehtari et al., 2021). Fit was checked {check}, and the prior by fitting again "
            "under a narrower and a wider one.",
            *compared,
        ]
    )


def _about(group: str, sentence: str) -> str:
    return f"{group}: {sentence}" if group else sentence
