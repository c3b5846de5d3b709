"""The model's settings, the answer with its checks, and the files to take away."""

import math
import time

import streamlit as st

from mcmc_core.dose_response import DEFAULT_DRAWS, Fit
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.report.dose import panels, sentences, tables
from mcmc_lab.report.dose.analysis import USUAL_PERCENTS, Analysis, fit_table
from mcmc_lab.report.dose.document import html_report
from mcmc_lab.report.dose.script import python_script
from mcmc_lab.scene import Panel
from mcmc_lab.widgets import display
from mcmc_lab.widgets.own_data.work import Work

_SCALES: dict[str, tuple[str, float | None]] = {  # label, and the base of doses that are already logged
    "given": ("Dose as given", None),
    "log": ("Log of the dose", None),
    "log10": ("Already logged, base 10", 10.0),
    "log2": ("Already logged, base 2", 2.0),
    "ln": ("Already logged, natural", math.e),
}
_SCALE_HELP = (
    "Take the log when doses rise by multiples (1, 2, 4, 8). Results stay in your units, and rows at dose 0 "
    "serve as controls."
)
_PRIOR_HELP = (
    "Leave it empty for a prior that suits any units. A number S puts N(0, S²) on the raw coefficients."
)
_DRAWS = (DEFAULT_DRAWS, 4 * DEFAULT_DRAWS)
_QUIET_SECONDS = 0.5
_MAX_ROWS = 500


def draw_model_settings(work: Work, table: DoseTable) -> None:
    st.subheader("The answer", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Dose scale",
            list(_SCALES),
            format_func=lambda scale: _SCALES[scale][0],
            help=_SCALE_HELP,
            width=260,
            **work.bind("scale", _scale(work, table)),
        )
        with st.popover("Prior and sampler"):
            prior = work.bind("prior_sd")
            st.number_input(
                "Prior sd", value=None, format="%g", placeholder="Default", help=_PRIOR_HELP, **prior
            )
            st.selectbox("Draws", _DRAWS, format_func="{:,}".format, **work.bind("draws"))
            st.number_input("Seed of this fit", min_value=0, max_value=10**9, **work.bind("seed"))


def draw_results(work: Work, table: DoseTable) -> None:
    fit, percent, dose = _fit(work, table), work.settings.get("percent"), work.settings.get("at")
    percents = tuple(sorted({*USUAL_PERCENTS, percent or 50.0}))
    askable = dose is not None and not (fit.log_dose and dose < 0)
    analysis = Analysis(table, fit, percents, (dose,) if dose is not None and askable else ())
    with st.spinner("Checking the fit…", show_time=True):
        st.markdown("  \n".join(f"**{display.plain(line)}**" for line in sentences.headline(analysis)))
        st.caption(display.plain(f"{sentences.meaning(analysis)} {sentences.scale_advice(analysis)}"))
        for warning in analysis.warnings:
            st.warning(display.plain(warning.message))
        if not analysis.warnings:
            st.success(sentences.NO_WARNINGS)
        views = {"Curve and doses": _draw_answer, "Does it fit?": _draw_check}
        views |= {"Does the prior matter?": _draw_prior, "Coefficients and methods": _draw_methods}
        tabs = st.tabs(list(views), **work.bind("view", next(iter(views))))
        for tab, draw in zip(tabs, views.values(), strict=True):
            if tab.open:
                with tab:
                    draw(work, analysis)
    _draw_downloads(analysis, work.name)


def _scale(work: Work, table: DoseTable) -> str:
    return work.settings.get("scale") or next(
        k for k, (_, base) in _SCALES.items() if base == table.logged_base
    )


def _fit(work: Work, table: DoseTable) -> Fit:
    scale, bar, started = _scale(work, table), st.empty(), time.monotonic()
    options = {name: work.settings.get(name) for name in ("prior_sd", "draws", "seed")}
    options["logged_base"] = _SCALES[scale][1]

    def progress(share: float) -> None:
        if time.monotonic() - started > _QUIET_SECONDS:
            bar.progress(share, "Sampling…")

    def run() -> Fit:
        with st.spinner("Fitting…", show_time=True):
            return fit_table(table, log_dose=scale == "log", progress=progress, **options)

    fit = work.remember("fit", (table, scale, options), run)
    bar.empty()
    return fit


def _draw_answer(work: Work, analysis: Analysis) -> None:
    _draw_panels(panels.curve_panels(analysis), height=380)
    with st.container(horizontal=True):
        percent = work.bind("percent")
        label = "Dose at which this % respond"
        st.number_input(label, 0.01, 99.99, None, 5.0, "%g", placeholder="such as 95", width=260, **percent)
        label = "Probability at this dose"
        st.number_input(
            label, value=None, format="%g", placeholder="in your units", width=260, **work.bind("at")
        )
    if work.settings.get("at") is not None and not analysis.doses:
        st.error("A log-dose fit has no answer at a negative dose. Give a dose of 0 or more.")
    for table in (tables.probabilities(analysis), tables.effective_doses(analysis), tables.ratios(analysis)):
        _draw_table(table)


def _draw_check(work: Work, analysis: Analysis) -> None:
    _draw_panels(panels.predicted_panels(analysis))
    _draw_table(tables.predicted(analysis))
    st.text("\n".join(sentences.fit_checks(analysis)))


def _draw_prior(work: Work, analysis: Analysis) -> None:
    _draw_panels([panels.prior_panel(analysis)])
    _draw_table(tables.sensitivity(analysis))


def _draw_methods(work: Work, analysis: Analysis) -> None:
    _draw_table(tables.coefficients(analysis))
    _draw_panels([panels.trace_panel(analysis)], height=260)
    st.markdown(f"**Methods.** {display.plain(sentences.methods(analysis))}")


def _draw_panels(shown: list[Panel], height: int = 340) -> None:
    with st.container(width=820):
        for panel in shown:
            display.figures(panel, height=height)
        st.caption(shown[0].description)


def _draw_table(table: tables.TextTable) -> None:
    if table.rows:
        st.markdown(f"**{table.title}**")
        display.table(table.headings, table.rows[:_MAX_ROWS], label=table.title)
        cut = f" These are the first {_MAX_ROWS} of {len(table.rows):,} rows." * (len(table.rows) > _MAX_ROWS)
        st.caption(table.note + cut)


def _draw_downloads(analysis: Analysis, name: str) -> None:
    files = {
        "Download the report": (
            lambda: html_report(analysis, name),
            "dose-response-report.html",
            "text/html",
        ),
        "Download the script": (lambda: python_script(analysis), "repeat_fit.py", "text/x-python"),
        "Download this fit's draws": (analysis.draws_csv, "dose-response-draws.csv", "text/csv"),
    }
    with st.container(horizontal=True):
        for label, (write, file_name, mime) in files.items():
            st.download_button(label, write, file_name, mime, on_click="ignore")
    st.caption(
        "The report is one file that opens offline and prints. The script holds the data and repeats the fit."
    )
