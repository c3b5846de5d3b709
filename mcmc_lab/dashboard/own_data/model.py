"""The choice of a model, and the fit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from mcmc_core.dose_response import CURVES, DEFAULT_DRAWS, reporting_to
from mcmc_lab.dashboard.table_input import Work
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.readers.doses.words import BASES
from mcmc_lab.tools.dose_response.analysis import NAMES, AnyFit, fit_table, looks_logged

# The label of the box for each option that a fit chooses itself.
CHOICE_LABELS = {"log_dose": "Dose scale", "background": "Background rate", "overdispersed": "Counts"}

_AUTOMATIC = "auto"
_SCALES = {
    _AUTOMATIC: "Automatic",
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
_COUNTS = {_AUTOMATIC: "Automatic", "yes": "Beta-binomial", "no": "Binomial"}
_COUNTS_HELP = (
    "Beta-binomial counts let tanks, litters or plates differ by more than chance. Each row is one batch."
)
_BACKGROUNDS = {_AUTOMATIC: "Automatic", "yes": "Estimated", "no": "0 if no control responded"}
_BACKGROUND_HELP = (
    "The chance of a response at dose 0. Take it as 0 only if untreated subjects cannot respond."
)
_DRAWS = {_AUTOMATIC: "Automatic"} | {str(n): f"{n:,}" for n in (DEFAULT_DRAWS, 4 * DEFAULT_DRAWS)}
_QUIET_SECONDS, _PROGRESS_SECONDS = 0.5, 0.2


def draw_model(work: Work, table: DoseTable) -> dict[str, Any]:
    """Returns the arguments of `fit_table`, as the widgets show them."""
    scales = [scale for scale in _SCALES if scale != "given" or not table.measured]
    if work.settings.get("scale", _AUTOMATIC) not in scales:
        work.choose("scale", None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scale = _select(
            work, "scale", CHOICE_LABELS["log_dose"], {s: _SCALES[s] for s in scales}, _SCALE_HELP
        )
        options = {"log_dose": {"log": True, "given": False}.get(scale), "logged_base": BASES.get(scale)}
        options |= _measured_curve(work) if table.measured else _yes_no_curve(work, table, scale)
        st.selectbox("Call the result", NAMES, width=130, **work.bind("name", NAMES[0]))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if table.measured:
            options["growing_scatter"] = st.checkbox(
                "Scatter grows with the mean", **work.bind("growing_scatter", False)
            )
        if len(table.treated_groups) > 1:
            if (table.dose == 0).any() and not table.control_groups:
                options["shared_controls"] = st.checkbox(
                    "Groups share their controls", **work.bind("shared_controls", False)
                )
            options["shared_slope"] = st.checkbox(
                "Groups share a slope (relative potency)", **work.bind("shared_slope", False)
            )
    if scale == _AUTOMATIC and table.logged_base:
        st.caption("The header says that the doses are already logged.")
    elif scale == _AUTOMATIC and looks_logged(table):
        st.caption("The doses look like logarithms. Choose their base under “Dose scale”.")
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
        draws = _select(work, "draws", "Draws", _DRAWS)
        options["draws"] = None if draws == _AUTOMATIC else int(draws)
        options["seed"] = st.number_input("Seed of this fit", 0, 10**9, **work.bind("seed", 0))
    return options


def _select(work: Work, setting: str, label: str, labels: dict[str, str], tip: str | None = None) -> str:
    """The key of the label that is selected, which is the first until the visitor chooses."""
    bound = work.bind(setting, next(iter(labels)))
    key: str = st.selectbox(label, list(labels), format_func=labels.__getitem__, help=tip, width=220, **bound)
    return key


def _yes_no_curve(work: Work, table: DoseTable, scale: str) -> dict[str, Any]:
    curves = {key: label.capitalize() for key, label in CURVES.items()}
    options: dict[str, Any] = {"curve": _select(work, "curve", "Curve", curves)}
    boxes = {"overdispersed": (_COUNTS, _COUNTS_HELP)}
    has_controls = scale == "log" or (scale == _AUTOMATIC and not looks_logged(table))
    if has_controls and ((table.dose == 0) & (table.responses == 0)).any():
        boxes["background"] = _BACKGROUNDS, _BACKGROUND_HELP
    for option, box in boxes.items():
        options[option] = {"yes": True, "no": False}.get(_select(work, option, CHOICE_LABELS[option], *box))
    return options


def _measured_curve(work: Work) -> dict[str, Any]:
    curve = _select(work, "hill_curve", "Curve", _HILL_CURVES)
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
    return work.remember("fit", (table, options), lambda: fit_table(table, **options))


@contextmanager
def showing_progress() -> Iterator[None]:
    """A bar for any fit in the block.

    Streamlit stops a script when it next draws, so a click, or closing the tab, stops the fit at once.
    """
    bar, due = st.empty(), time.monotonic() + _QUIET_SECONDS

    def show(share: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + _PROGRESS_SECONDS
            bar.progress(share, "Sampling…")

    try:
        with reporting_to(show):
            yield
    finally:
        bar.empty()
