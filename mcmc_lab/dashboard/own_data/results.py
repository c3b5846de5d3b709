"""The answer, and its checks."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from mcmc_core.base import InputError
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.own_data.model import CHOICE_LABELS
from mcmc_lab.dashboard.table_input import Work
from mcmc_lab.readers.doses import DoseTable
from mcmc_lab.scene import Panel
from mcmc_lab.tools.dose_response import panels, sentences, tables
from mcmc_lab.tools.dose_response.analysis import NAMES, USUAL_PERCENTS, Analysis, AnyFit

_OFFERS = {  # a button's label, and the setting that it chooses
    "log_dose": ("Use log dose", ("scale", "log")),
    "growing_scatter": ("Let the scatter grow with the mean", ("growing_scatter", True)),
}
_MOST_COMPARED_GROUPS = 4  # in the report; more take long, and are compared only on the page
_FIGURE_WIDTH = 620


def draw_results(work: Work, table: DoseTable, fit: AnyFit) -> Analysis:
    analysis, faults = _asked(work, table, fit)
    with st.container():
        st.markdown("  \n".join(f"**{display.plain(line)}**" for line in sentences.headline(analysis)))
        st.caption(display.plain(sentences.meaning(analysis)))
        if analysis.chosen:
            lines = (
                f"{each.reason} Change this under “{CHOICE_LABELS[each.option]}”." for each in analysis.chosen
            )
            st.caption("  \n".join(lines))
        for warning in analysis.fit_warnings:
            st.warning(display.plain(warning.message))
        offers = sentences.offers(analysis)
        if not (analysis.warnings or offers):
            st.success(analysis.named(sentences.NO_WARNINGS))
        for option, reason in offers.items():
            label, choice = _OFFERS[option]
            st.info(reason)
            st.button(label, on_click=work.choose, args=choice, type="primary")
        for fault in faults:
            st.error(display.plain(fault))
    views = {
        "Curve and doses": _draw_answer,
        "Does it fit?": _draw_check,
        "Compare curves": _draw_comparison,
        "Does the prior matter?": _draw_prior,
        "Coefficients and methods": _draw_methods,
    }
    tabs = st.tabs(list(views), **work.bind("view", next(iter(views))))
    for tab, draw in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                draw(work, analysis)
    return analysis


def _asked(work: Work, table: DoseTable, fit: AnyFit) -> tuple[Analysis, list[str]]:
    """The fit with the visitor's questions, and why any of those has no answer."""
    faults = []

    def answerable(setting: str, answer: Callable[[float], object]) -> tuple[float, ...]:
        if (value := work.settings.get(setting)) is not None:
            try:
                answer(value)
                return (value,)
            except InputError as error:
                faults.append(str(error))
        return ()

    analysis = Analysis(
        table,
        fit,
        percents=tuple(sorted({*USUAL_PERCENTS, *answerable("percent", fit.ed)})),
        doses=answerable("at", fit.mean_response),
        crossings=answerable("crosses", fit.dose_at),
        name=work.settings.get("name", NAMES[0]),
        compare=len(fit.groups) <= _MOST_COMPARED_GROUPS,
        x_label=work.settings.get("x_title"),
        y_label=work.settings.get("y_title"),
    )
    return analysis, faults


def _draw_answer(work: Work, analysis: Analysis) -> None:
    measured = analysis.table.measured
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=_FIGURE_WIDTH if len(analysis.curves) <= 6 else "stretch"):
            _draw_figure(work, analysis, "curve", sentences.figure_caption(analysis))
        with st.container(width=240):  # with the figure, this fits a laptop's 1,280 pixels
            st.text_input(
                "Title of the dose axis", placeholder=analysis.table.dose_label, **work.bind("x_title", "")
            )
            usual = replace(analysis, y_label=None).y_title
            st.text_input("Title of the response axis", placeholder=usual, **work.bind("y_title", ""))
            height = "response" if measured else "probability"
            questions = {
                "percent": (analysis.named("Also give EDp for this %"), "such as 75"),
                "at": (f"{height.capitalize()} at this dose", "in your units"),
                "crosses": (f"Dose at this {height}", "in your units" if measured else "from 0 to 1"),
            }
            for setting, (label, example) in questions.items():
                st.number_input(label, value=None, format="%g", placeholder=example, **work.bind(setting))
    for table in tables.answers(analysis):
        display.titled_table(table)


def _draw_check(work: Work, analysis: Analysis) -> None:
    with st.container(width=_FIGURE_WIDTH if len(analysis.curves) <= 6 else "stretch"):
        _draw_figure(work, analysis, "residuals", sentences.RESIDUALS)
    st.text("\n".join(sentences.fit_checks(analysis)))
    display.titled_table(tables.data(analysis) if analysis.table.measured else tables.predicted(analysis))


def _draw_comparison(work: Work, analysis: Analysis) -> None:
    compared = replace(analysis, compare=True)
    display.titled_table(tables.comparison(compared))
    if compared.is_compared:
        _draw_panel(panels.comparison_panel(compared))


def _draw_prior(work: Work, analysis: Analysis) -> None:
    _draw_panel(panels.prior_panel(analysis))
    display.titled_table(tables.sensitivity(analysis))


def _draw_methods(work: Work, analysis: Analysis) -> None:
    display.titled_table(tables.coefficients(analysis))
    _draw_panel(panels.trace_panel(analysis), height=260)
    st.markdown(f"**Methods.** {display.plain(sentences.methods(replace(analysis, compare=False)))}")


def _draw_figure(work: Work, analysis: Analysis, which: str, caption: str) -> None:
    from mcmc_lab.tools.dose_response.figure import curve_figure, residual_figure  # imports Matplotlib

    draw = curve_figure if which == "curve" else residual_figure
    inputs = analysis.fit, analysis.name, analysis.x_title, analysis.y_title
    svg = work.remember(which, inputs, lambda: draw(analysis, "svg").decode())
    st.image(
        svg, width="stretch", alt="The dose-response curve" if which == "curve" else "Residuals against dose"
    )
    st.caption(caption)


def _draw_panel(panel: Panel, height: int = 340) -> None:
    with st.container(width=820):
        display.figures(panel, height=height)
        st.caption(panel.description)
