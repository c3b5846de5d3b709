"""What was understood of the model, and what its fit shows."""

import streamlit as st

from mcmc_core.base import NoAnswerError, Trace
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.simulate import flat_parameters
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.own_model.after_fit import draw_after_fit
from mcmc_lab.dashboard.own_model.work import Work
from mcmc_lab.dashboard.player import show_player
from mcmc_lab.scene.wire import encode
from mcmc_lab.tools.draws.summary import HEADINGS, summary_rows
from mcmc_lab.tools.models import chances, curves, panels, simulations, words
from mcmc_lab.tools.models.examples import EXAMPLES
from mcmc_lab.tools.models.typeset import typeset_lines

_ROWS_SHOWN = 14
_MOST_TABLES = 12
_NOTHING = "Nothing"


def draw_understanding(work: Work, model: Model) -> None:
    st.header("How your model was read", anchor=False)
    st.latex(
        r"\begin{array}{l}" + r" \\[0.4em] ".join(typeset_lines(model)) + r"\end{array}", width="content"
    )
    left, right = st.columns(2, gap="large")
    with left:
        display.table(
            words.ROLE_HEADINGS,
            work.remember("roles", work.model_inputs, lambda: words.roles(model)),
            label="What each name is",
        )
        credit = [EXAMPLES[work.example].note] if work.example else []
        st.caption(display.plain(" ".join([*credit, *words.account(model)])))
    with right:
        simulated = work.remember("prior", work.model_inputs, lambda: simulations.prior_data_panels(model))
        for panel in simulated:
            display.figures(panel)
        if simulated:
            st.caption(
                "These data come from your priors alone, before any fitting. They should cover all that is "
                "plausible, and little that is absurd."
            )
        elif model.observations and (flat := flat_parameters(model)):
            st.caption(
                display.plain(
                    "No data can be simulated before the fit, because a flat prior cannot be drawn from: "
                    f"{', '.join(flat)}."
                )
            )


def draw_outcome(work: Work, outcome: ModelFit | NoAnswerError) -> None:
    if isinstance(outcome, ModelFit):
        _draw_fit(work, outcome)
        return
    st.header("No answer", anchor=False)
    st.error("The run failed its checks, so it gives no estimates. The chains below may show why.")
    for warning in outcome.warnings:
        st.warning(display.plain(warning.message))
    _draw_chains(work, outcome.trace, None)


def _draw_fit(work: Work, fit: ModelFit) -> None:
    subject = words.subject(fit.model)
    st.header(f"The {subject}", anchor=False)
    show = st.warning if fit.warnings else st.success if fit.model.has_data else st.info
    show(display.plain(words.verdict(fit)))
    for warning in fit.warnings:
        st.warning(display.plain(warning.message))
    rows = summary_rows(chances.summary_without_labels(fit))
    display.table(
        HEADINGS,
        rows[: _ROWS_SHOWN if len(rows) > _ROWS_SHOWN + 4 else None],
        label=f"{subject.capitalize()} summary",
    )
    if len(rows) > _ROWS_SHOWN + 4:
        with st.expander(f"The other {len(rows) - _ROWS_SHOWN:,} rows"):
            display.table(HEADINGS, rows[_ROWS_SHOWN:], label="The rest of the summary")
    for note in fit.summary.notes:
        st.caption(display.plain(note))
    st.caption(
        f"{words.run_line(fit)} 95% of the {subject} lies between the 2.5% and 97.5% columns. MCSE is the "
        "Monte Carlo error of the mean."
    )
    pictures = work.remember(
        "pictures",
        work.fit_inputs,
        lambda: [
            *chances.chance_panels(fit),
            *panels.interval_panels(fit),
            *simulations.posterior_data_panels(fit),
        ],
    )
    _draw_curve(work, fit)
    display.in_pairs(pictures)
    for table in work.remember("chances", work.fit_inputs, lambda: chances.chance_tables(fit)[:_MOST_TABLES]):
        with st.expander(display.plain(table.title)):
            display.titled_table(table)
    if fit.model.observations:
        draw_after_fit(work, fit)
    _draw_chains(work, fit.trace, fit)


@st.fragment
def _draw_curve(work: Work, fit: ModelFit) -> None:
    pairs = work.remember("predictors", work.fit_inputs, lambda: curves.predictors(fit.model))
    labels, chosen = [f"{line.name} against {name}" for line, name in pairs], 0
    with st.container(width=820):
        if len(pairs) > 1:
            key = f"own_model:curve:{hash(tuple(labels))}"
            chosen = st.selectbox("Fitted curve", range(len(pairs)), format_func=labels.__getitem__, key=key)
        inputs = work.fit_inputs, chosen
        if pairs and (
            panel := work.remember("curve", inputs, lambda: curves.curve_panel(fit, *pairs[chosen]))
        ):
            display.figures(panel, height=400)
            st.caption(display.plain(panel.description))


@st.fragment
def _draw_chains(work: Work, trace: Trace, fit: ModelFit | None) -> None:
    st.subheader("A closer look", anchor=False)
    names, (left, right) = trace.names, st.columns(2)
    key = f"own_model:shown:{hash(names)}"
    first = left.selectbox("Parameter", names, key=f"{key}:first")
    others = [_NOTHING, *names]
    second = right.selectbox(
        "Against", range(len(others)), 2 * (len(names) > 1), others.__getitem__, key=f"{key}:second"
    )
    shown = list(dict.fromkeys([first, others[second] if second else first]))
    inputs = work.fit_inputs, shown
    if fit and fit.model.has_data:
        display.in_pairs(
            work.remember("priors", inputs, lambda: [panels.prior_posterior_panel(fit, n) for n in shown])
        )
    show_player(
        work.remember("scene", inputs, lambda: encode(panels.chain_scene(trace, *shown))), key="own_model"
    )
