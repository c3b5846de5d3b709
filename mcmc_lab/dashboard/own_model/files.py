"""The files that a visitor can download."""

import io
import zipfile
from collections.abc import Callable

from streamlit.delta_generator import DeltaGenerator

from mcmc_core.typed_models.fitting.export_hints import ExportHints, export_hints
from mcmc_lab.dashboard.own_model.after_fit import answers_of, questions_of
from mcmc_lab.dashboard.own_model.fitting import MAX_SECONDS, fit_of
from mcmc_lab.dashboard.own_model.work import Work
from mcmc_lab.tools.draws.export import draws_csv
from mcmc_lab.tools.models.arviz import arviz_json, left_out
from mcmc_lab.tools.models.pymc import pymc_script
from mcmc_lab.tools.models.script import python_script
from mcmc_lab.tools.models.stan import stan_files

_MOST_LOG_LIKELIHOODS = 6_000_000


def files(work: Work, status: DeltaGenerator) -> list[tuple[str, str, Callable[[], str | bytes]]]:
    """Each download's label and file name, and the function that makes it."""

    def report() -> str:
        from mcmc_lab.tools.models.document import html_report  # Plotly is slow to import

        fit, source = fit_of(work, status), work.source_name or "No table"
        return html_report(fit, work.options, source, questions_of(work), answers_of(work, fit, status))

    def for_arviz() -> str:
        if note := left_out(fit := fit_of(work, status), _MOST_LOG_LIKELIHOODS):
            status.info(note)
        return arviz_json(fit, _MOST_LOG_LIKELIHOODS)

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
        ("Draws for ArviZ", "model-draws.json", for_arviz),
        (
            "Python script",
            "repeat_model.py",
            lambda: python_script(work.model(), work.options, questions_of(work)),
        ),
        ("Stan", "stan-model.zip", stan),
        ("PyMC", "pymc_model.py", lambda: pymc_script(work.model(), hints())),
    ]
