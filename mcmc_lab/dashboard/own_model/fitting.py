"""Running a visitor's fit within the limits of a shared server."""

import threading
import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.base import InputError, NoAnswerError
from mcmc_core.typed_models.fitting import fit_model
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.dashboard.own_model.work import Work

MAX_SECONDS = 60
_MAX_VALUES = 8_000_000  # draws × reported names, which stay in the visitor's session
_FITS_AT_ONCE = threading.BoundedSemaphore(2)


def outcome_of(work: Work, status: DeltaGenerator) -> ModelFit | NoAnswerError:
    """The fit of what is on the screen, run now if need be. Any click stops it at its next report."""
    return work.remember("fit", work.fit_inputs, lambda: run_fit(work, work.model(), status))


def fit_of(work: Work, status: DeltaGenerator) -> ModelFit:
    if isinstance(outcome := outcome_of(work, status), NoAnswerError):
        raise InputError("The run gave no answer, so there are no estimates or draws to download.")
    return outcome


def run_fit(work: Work, model: Model, status: DeltaGenerator) -> ModelFit | NoAnswerError:
    began = time.monotonic()
    if (work.options.draws or 0) * len(model.names) > _MAX_VALUES:
        raise InputError(
            f"On this page, ask for at most {_MAX_VALUES // len(model.names):,} draws of this model."
        )
    work.is_fitting = True
    with status.container(horizontal=True, vertical_alignment="center"):
        st.button("Stop")
        bar = st.progress(0.0, "Fitting…")

    def report(share: float) -> None:
        bar.progress(share, f"Fitting… {time.monotonic() - began:.0f} s")

    while not _FITS_AT_ONCE.acquire(timeout=0.3):
        bar.progress(0.0, "Waiting for other visitors' fits to end…")
    try:
        outcome: ModelFit | NoAnswerError = fit_model(
            model.text, model.columns, **work.options.arguments(), progress=report, max_seconds=MAX_SECONDS
        )
    except NoAnswerError as error:
        outcome = error.with_traceback(None)  # whose frames would keep the whole run in the session
    except InputError:
        work.is_fitting = False
        status.empty()
        raise
    finally:
        _FITS_AT_ONCE.release()
    work.is_fitting = False
    status.empty()
    return outcome
