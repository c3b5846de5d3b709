"""Widgets for a lesson's controls, and the sidebar that holds them."""

import secrets
from typing import Any

import streamlit as st

from mcmc_lab.dashboard.state import change, visitor
from mcmc_lab.lesson_kit import (
    SEED,
    Choice,
    Control,
    Lesson,
    Number,
    Private,
    Scale,
    Scenario,
    Settings,
    Slider,
    Text,
    Toggle,
)


def draw_control(control: Control, settings: Settings) -> None:
    if not control.when(settings):
        return
    key, value = f"{visitor().route}:{control.key}", settings[control.key]
    kind = type(control.default)
    st.session_state[key] = value
    common: dict[str, Any] = {
        "label": control.label,
        "key": key,
        "help": control.help,
        "on_change": lambda: change(**{control.key: kind(st.session_state[key])}),
    }
    match control:
        case Number():
            widget: Any = st.slider if isinstance(control, Slider) else st.number_input
            limits = {"min_value": kind(control.low), "max_value": kind(control.high)}
            widget(**common, **limits, step=kind(control.step), format="%d" if kind is int else "%g")
        case Scale():
            stops = sorted({*map(kind, control.stops), value})
            unit = control.unit(settings)
            if unit != 1:  # the browser holds the slider's text, which another unit would misread
                common["key"] = key = f"{key}:{unit}"
                st.session_state[key] = value
            st.select_slider(**common, options=stops, format_func=lambda stop: f"{stop * unit:,.10g}")
        case Choice():
            st.selectbox(**common, options=list(control.options), format_func=control.options.__getitem__)
        case Toggle():
            st.toggle(**common)
        case Text():
            field = st.text_area if control.multiline else st.text_input
            field(**common, max_chars=control.longest, placeholder=control.placeholder)


def draw_scenarios_and_controls(lesson: Lesson[Any], settings: Settings) -> None:
    _draw_scenarios(lesson, settings)
    for control in lesson.controls:
        if control.place == "main":
            draw_control(control, settings)


def draw_run_controls(lesson: Lesson[Any], settings: Settings) -> None:
    draw_control(SEED, settings)
    with st.container(horizontal=True):
        st.button("New random run", on_click=lambda: change(seed=secrets.randbelow(1_000_000)))
        st.button("Reset", on_click=lambda: change(**start_afresh(lesson, {})))
    if more := [control for control in lesson.controls if control.place == "more" and control.when(settings)]:
        with st.expander("More settings"):
            for control in more:
                draw_control(control, settings)


def current_scenario(lesson: Lesson[Any], settings: Settings) -> Scenario | None:
    """The scenario that the settings are in, whatever the seed."""
    for scenario in lesson.scenarios:
        wanted = start_afresh(lesson, scenario.values)
        if all(settings[key] == value for key, value in wanted.items() if key != SEED.key):
            return scenario
    return None


def start_afresh(lesson: Lesson[Any], values: Settings) -> dict[str, Any]:
    """The defaults under `values`, sparing what the visitor typed for other lessons or brought along."""
    spared = {c.key for c in lesson.controls if c.shared or isinstance(c, Private)}
    return {key: value for key, value in lesson.settings().items() if key not in spared} | dict(values)


def _draw_scenarios(lesson: Lesson[Any], settings: Settings) -> None:
    key, by_id = f"{lesson.route}:scenario", {scenario.id: scenario for scenario in lesson.scenarios}

    def apply() -> None:
        if chosen := by_id.get(st.session_state[key]):
            change(**start_afresh(lesson, {SEED.key: settings[SEED.key], **chosen.values}))
            visitor().arrive()

    current = current_scenario(lesson, settings)
    st.session_state[key] = current and current.id
    st.selectbox(
        "Scenario",
        list(by_id),
        index=None,
        format_func=lambda chosen: by_id[chosen].label,
        placeholder="Choose one to try",
        key=key,
        on_change=apply,
    )
