"""Running a visitor's fit within the limits of a shared server, and the files made from it."""

import io
import threading
import time
import zipfile
from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from mcmc_core.base import InputError, NoAnswerError
from mcmc_core.typed_models.fitting import fit_model
from mcmc_core.typed_models.fitting.export_hints import ExportHints, export_hints
from mcmc_core.typed_models.result import ModelFit
from mcmc_lab.dashboard.own_model.work import Work
from mcmc_lab.tools.draws.export import draws_csv
from mcmc_lab.tools.models.arviz import arviz_json
from mcmc_lab.tools.models.pymc import pymc_script
from mcmc_lab.tools.models.script import python_script
from mcmc_lab.tools.models.stan import stan_files

MAX_SECONDS = 60
_MAX_VALUES = 8_000_000  # draws × reported names, which stay in the visitor's session
_FITS_AT_ONCE = threading.BoundedSemaphore(2)


def outcome_of(work: Work, status: DeltaGenerator) -> ModelFit | NoAnswerError:
    """The fit of what is on the screen, run now if need be. Any click stops it at its next report."""
    return work.remember("fit", work.fit_inputs, lambda: _run(work, status))


def fit_of(work: Work, status: DeltaGenerator) -> ModelFit:
    if isinstance(outcome := outcome_of(work, status), NoAnswerError):
        raise InputError("The run gave no answer, so there are no estimates or draws to download.")
    return outcome


def _run(work: Work, status: DeltaGenerator) -> ModelFit | NoAnswerError:
    model, began = work.model(), time.monotonic()
    if (work.options.draws or 0) * len(model.names) > _MAX_VALUES:
        raise InputError(
            f"On this page, ask for at most {_MAX_VALUES // len(model.names):,} draws of this model."
        )
    work.results.pop("fit", None)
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


def files(work: Work, status: DeltaGenerator) -> list[tuple[str, str, Callable[[], str | bytes]]]:
    """Each download's label and file name, and the function that makes it."""

    def report() -> str:
        from mcmc_lab.tools.models.document import html_report  # Plotly is slow to import

        return html_report(fit_of(work, status), work.options, work.source_name or "No table")

    def draws() -> str:
        trace = fit_of(work, status).trace
        return draws_csv(trace.draws, trace.names)

    def hints() -> ExportHints:
        return work.remember("hints", work.model_inputs, lambda: export_hints(work.model(), MAX_SECONDS / 3))

    def stan() -> bytes:
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for suffix, content in stan_files(work.model(), hints()).items():
                archive.writestr(f"model{suffix}", content)
        return packed.getvalue()

    return [
        ("Report", "model-report.html", report),
        ("Draws (CSV)", "model-draws.csv", draws),
        ("Draws for ArviZ", "model-draws.json", lambda: arviz_json(fit_of(work, status))),
        ("Python script", "repeat_model.py", lambda: python_script(work.model(), work.options)),
        ("Stan", "stan-model.zip", stan),
        ("PyMC", "pymc_model.py", lambda: pymc_script(work.model(), hints())),
    ]
