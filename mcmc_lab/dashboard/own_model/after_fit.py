"""What a visitor asks of a fit: predictions for new rows, checks of statistics, and other models."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.base import InputError, NoAnswerError
from mcmc_core.typed_models.language import Columns, Model, read_model
from mcmc_core.typed_models.language.functions import written
from mcmc_core.typed_models.predictive.checking import StatisticCheck, outcomes
from mcmc_core.typed_models.predictive.comparison import Ranking, check_comparable, compare_models
from mcmc_core.typed_models.predictive.prediction import Predictions
from mcmc_core.typed_models.predictive.statistic import AGGREGATES
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.dashboard import display
from mcmc_lab.dashboard.model_table import read_for
from mcmc_lab.dashboard.own_model.fitting import run_fit
from mcmc_lab.dashboard.own_model.work import Work
from mcmc_lab.readers.named_columns import read_columns
from mcmc_lab.readers.roles import Answer, answered
from mcmc_lab.readers.table import ChoiceNeeded
from mcmc_lab.tools.models import curves, questions, simulations
from mcmc_lab.tools.models.questions import Answers, Questions, about

_OURS = "Your model"
_MOST_STATISTICS = 6
_MOST_OTHERS = 3


def questions_of(work: Work) -> Questions:
    with about("the new rows"):
        new_rows = _new_rows(work)
    return Questions(new_rows, _statistics(work), _models(work) if _others(work) else {})


def answers_of(work: Work, fit: ModelFit, status: DeltaGenerator) -> Answers:
    with about("the new rows"):
        predictions = _predictions(work, fit)
    return Answers(predictions, _checks(work, fit), _ranking(work, fit, status) if _others(work) else None)


def draw_after_fit(work: Work, fit: ModelFit) -> None:
    st.subheader("After the fit", anchor=False)
    parts: dict[str, Callable[[Work, ModelFit], None]] = {
        "Predict new rows": _draw_predictions,
        "Check a statistic": _draw_checks,
        "Compare models": _draw_ranking,
    }
    for tab, draw in zip(st.tabs(list(parts)), parts.values(), strict=True):
        with tab:
            try:
                draw(work, fit)
            except InputError as error:
                st.error(display.plain(str(error)))
                take = partial(_take_answer, work) if draw is _draw_predictions else work.answer
                for answer in error.answers if isinstance(error, ChoiceNeeded) else ():
                    key = f"own_model:{draw.__name__}:{answer.option}"
                    st.button(display.plain(answer.label), key, on_click=take, args=[answer])


def _lasting_box(work: Work, name: str, label: str, placeholder: str, height: int) -> None:
    def take(text: str) -> None:
        work.entry.lasting[name] = text

    kept = work.text_box(name, work.entry.lasting.get(name, ""), take)
    st.text_area(label, placeholder=placeholder, height=height, **kept)


def _new_rows(work: Work) -> Columns | None:
    """They are data, so they are kept with the table, and forgotten with it."""
    pasted, reading = work.settings.get("new rows", ""), work.settings.get("reading of new rows", {})
    return read_columns(pasted, work.text, is_new=True, **reading) if pasted.strip() else None


def _take_new_rows(work: Work, text: str) -> None:
    work.choose("new rows", text)
    work.choose("reading of new rows", None)


def _take_answer(work: Work, answer: Answer) -> None:
    work.choose("reading of new rows", answered(work.settings.get("reading of new rows", {}), answer))


def _predictions(work: Work, fit: ModelFit) -> Predictions | None:
    inputs = work.fit_inputs, dict(work.settings)
    return work.attempt(
        "predictions", inputs, lambda: fit.predict(rows) if (rows := _new_rows(work)) else None
    )


def _first_row(model: Model) -> str:
    """To show how new rows are written."""
    names = [name for name in model.binding.used_columns if name not in outcomes(model)]
    cells = [str(model.columns.cells(name)[0]) for name in names]
    return f"{', '.join(names)}\n{', '.join(cells)}" if names else "row\n1"


def _draw_predictions(work: Work, fit: ModelFit) -> None:
    st.text_area(
        "New rows: paste them under a header, with the columns that the model needs",
        placeholder=_first_row(fit.model),
        height=120,
        **work.text_box("new rows", work.settings.get("new rows", ""), partial(_take_new_rows, work)),
    )
    st.button("Predict")  # the click hands over what was typed
    if predictions := _predictions(work, fit):
        display.titled_table(questions.predictions_table(predictions))
        display.in_pairs(curves.prediction_panels(predictions))


def _statistics(work: Work) -> list[str]:
    lines = list(
        dict.fromkeys(filter(None, map(str.strip, work.entry.lasting.get("checks", "").splitlines())))
    )
    if len(lines) > _MOST_STATISTICS:
        raise InputError(f"On this page, check at most {_MOST_STATISTICS} statistics at a time.")
    return lines


def _checks(work: Work, fit: ModelFit) -> list[StatisticCheck]:
    return [
        work.attempt(f"check {i}", (work.fit_inputs, statistic), partial(fit.check, statistic))
        for i, statistic in enumerate(_statistics(work))
    ]


def _draw_checks(work: Work, fit: ModelFit) -> None:
    column = written(next(iter(outcomes(fit.model)), "y"))
    _lasting_box(
        work, "checks", "Statistics, one on each line", f"max({column})\nsd({column})/mean({column})", 100
    )
    st.caption(f"Write formulas in the columns, with {', '.join(f'`{name}`' for name in AGGREGATES)}.")
    st.button("Check")
    if checks := _checks(work, fit):
        display.titled_table(questions.checks_table(checks))
        display.in_pairs([simulations.check_panel(check) for check in checks])


def _others(work: Work) -> list[str]:
    parts = re.split(r"(?m)^\s*-{3,}\s*$", work.entry.lasting.get("others", ""))
    return [part.strip() for part in parts if part.strip()]


def _models(work: Work) -> dict[str, Model]:
    if len(texts := _others(work)) > _MOST_OTHERS:
        raise InputError(f"On this page, compare with at most {_MOST_OTHERS} other models.")
    models = {_OURS: work.model()}
    for i, text in enumerate(texts, 1):
        with about(name := f"Other model {i}" if texts[1:] else "The other model"):
            models[name] = read_model(text, read_for(work, text) if work.entry.files else None)
    check_comparable(models)
    return models


def _ranking(work: Work, fit: ModelFit, status: DeltaGenerator) -> Ranking:
    def ranking() -> Ranking:
        fits = {_OURS: fit}
        for name, model in list(_models(work).items())[1:]:
            with about(name):
                if isinstance(outcome := run_fit(work, model, status), NoAnswerError):
                    raise InputError(str(outcome))
            fits[name] = outcome
        return compare_models(fits)

    return work.attempt("ranking", (work.fit_inputs, _others(work)), ranking)


def _draw_ranking(work: Work, fit: ModelFit) -> None:
    def start_from_ours() -> None:
        work.entry.lasting["others"] = "\n---\n".join([*_others(work), work.text])

    placeholder = "Another model of the same column. A line of --- parts several."
    _lasting_box(work, "others", "Others to compare with", placeholder, 160)
    with st.container(horizontal=True):
        wants_ranking = st.button("Compare")
        st.button("Add a copy of mine to edit", on_click=work.after_typing(start_from_ours))
    status = st.empty()
    if wants_ranking or work.has("ranking", (work.fit_inputs, _others(work))):
        display.titled_table(questions.ranking_table(_ranking(work, fit, status)))
