"""The choice of a model, and the fit."""

import time
from typing import Any

import streamlit as st

from mcmc_core.dose_response import CURVES, DEFAULT_DRAWS, rises_by_multiples
from mcmc_lab.dashboard.own_data.work import Work
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.tools.dose_response.analysis import BASES, NAMES, AnyFit, fit_table

_SCALES = {
    "given": "Dose as given",
    "log": "Log of the dose",
    "10": "Already logged, base 10",
    "2": "Already logged, base 2",
    "e": "Already logged, natural",
}
_HILL_CURVES = {"hill": "Hill (four parameters)", "emax": "Emax (hill fixed at 1)"}
_SCALE_HELP = "With log dose, results stay in your units, and rows at dose 0 serve as controls."
_PRIOR_HELP = (
    "Leave it empty for a prior that suits any units. A number S puts N(0, S²) on the raw coefficients."
)
_BATCH_HELP = "For tanks, litters or plates that differ more than chance allows. Each row is one batch."
_BACKGROUND_HELP = (
    "The chance of a response at dose 0. It is always estimated if a control responded, and is otherwise "
    "assumed to be 0. Tick this if untreated subjects can respond: a few controls can miss that by chance."
)
_DRAWS = (DEFAULT_DRAWS, 4 * DEFAULT_DRAWS)
_QUIET_SECONDS = 0.5


def draw_model(work: Work, table: DoseTable) -> dict[str, Any]:
    """Returns the arguments of `fit_table`, as the widgets show them."""
    scales = [scale for scale in _SCALES if scale != "given" or not table.measured]
    usual, reason = _usual_scale(table)
    if work.settings.get("scale", usual) not in scales:
        work.choose("scale", None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scale = st.selectbox(
            "Dose scale",
            scales,
            format_func=_SCALES.__getitem__,
            help=_SCALE_HELP,
            width=220,
            **work.bind("scale", usual),
        )
        options = {"log_dose": scale == "log", "logged_base": BASES.get(scale)}
        options |= _measured_curve(work) if table.measured else _yes_no_curve(work)
        st.selectbox("Call the result", NAMES, width=130, **work.bind("name", NAMES[0]))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if table.measured:
            options["growing_scatter"] = st.checkbox(
                "Scatter grows with the mean", **work.bind("growing_scatter", False)
            )
        else:
            options["overdispersed"] = st.checkbox(
                "Rows differ (beta-binomial)", help=_BATCH_HELP, **work.bind("overdispersed", False)
            )
            if scale == "log" and ((table.dose == 0) & (table.responses == 0)).any():
                options["background"] = st.checkbox(
                    "Always estimate a background rate",
                    help=_BACKGROUND_HELP,
                    **work.bind("background", False),
                )
        if len(table.treated_groups) > 1:
            if (table.dose == 0).any() and not table.control_groups:
                options["shared_controls"] = st.checkbox(
                    "Groups share their controls", **work.bind("shared_controls", False)
                )
            options["shared_slope"] = st.checkbox(
                "Groups share a slope (relative potency)", **work.bind("shared_slope", False)
            )
    st.caption(reason if scale == usual else f"You chose the scale: {_SCALES[scale].lower()}.")
    with st.expander("Sampler" if table.measured else "Prior and sampler"), st.container(horizontal=True):
        if not table.measured:
            options["prior_sd"] = st.number_input(
                "Prior sd",
                value=None,
                format="%g",
                placeholder="Default",
                help=_PRIOR_HELP,
                **work.bind("prior_sd"),
            )
        options["draws"] = st.selectbox(
            "Draws", _DRAWS, format_func="{:,}".format, **work.bind("draws", DEFAULT_DRAWS)
        )
        options["seed"] = st.number_input("Seed of this fit", 0, 10**9, **work.bind("seed", 0))
    return options


def _usual_scale(table: DoseTable) -> tuple[str, str]:
    """The scale that suits the table, and why."""
    for scale, base in BASES.items():
        if base == table.logged_base:
            return scale, "The header says that the doses are already logged."
    if table.is_logged or table.dose.min() < 0:
        reason = "The doses look like logarithms. Choose their base under “Dose scale”."
        return "log" if table.measured else "given", reason
    if table.measured:
        return "log", "A Hill curve runs along log dose, with dose 0 as its first plateau."
    if rises_by_multiples(table.dose):
        return "log", "Log dose was picked, because the doses rise by multiples."
    if len(table.treated_groups) > 1 and table.control_groups:
        return "log", "Log dose was picked, because the groups share their controls."
    return (
        "given",
        "The doses do not rise by multiples, so they are used as given. Many guidelines ask for log dose.",
    )


def _yes_no_curve(work: Work) -> dict[str, Any]:
    bound = work.bind("curve", "logistic")
    return {
        "curve": st.selectbox(
            "Curve", list(CURVES), format_func=lambda key: CURVES[key].capitalize(), width=220, **bound
        )
    }


def _measured_curve(work: Work) -> dict[str, Any]:
    bound = work.bind("hill_curve", "hill")
    curve = st.selectbox(
        "Curve", list(_HILL_CURVES), format_func=_HILL_CURVES.__getitem__, width=220, **bound
    )
    options: dict[str, Any] = {"hill": 1.0 if curve == "emax" else None}
    for plateau in ("top", "bottom"):
        options[plateau] = st.number_input(
            f"Fix the {plateau} at",
            value=None,
            format="%g",
            placeholder="Fitted",
            width=130,
            **work.bind(plateau),
        )
    return options


def fitted(work: Work, table: DoseTable, options: dict[str, Any]) -> AnyFit:
    bar, started = st.empty(), time.monotonic()

    def progress(share: float) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            bar.progress(share, "Sampling…")

    fit = work.remember("fit", (table, options), lambda: fit_table(table, progress=progress, **options))
    bar.empty()
    return fit
