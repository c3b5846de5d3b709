"""What was understood, the verdict and the method, for the page, the report and the command alike."""

from collections.abc import Sequence

from mcmc_core.diagnostics import ESS_LIMIT, RHAT_LIMIT, ess_text, rhat_text
from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_core.typed_models.fitting.diagnosis import has_failed
from mcmc_core.typed_models.language import Model
from mcmc_core.typed_models.language.model import Variable
from mcmc_core.typed_models.language.syntax import shown
from mcmc_core.typed_models.result import ModelFit

ROLE_HEADINGS = ("Name", "Is", "Read as")
_RANGES = {
    "real": "any number",
    "positive": "above 0",
    "nonnegative": "above 0",
    "unit": "between 0 and 1",
    "between": "between its limits",
}
_CAUTIONS = {
    "prior_conflict": "Take care: the prior and the data conflict, so these numbers may mislead.",
    "unidentified": "Take care: the data do not determine every parameter.",
    "divergences": "Take care: a few steps diverged, so the far tails may be a little off.",
    "missing_draws": "Take care: a defined name has no value in some draws.",
}


def roles(model: Model) -> list[tuple[str, str, str]]:
    """A row under `ROLE_HEADINGS` for every name."""
    rows = [
        (line.name, "observed data", _count(line.size, "value") + f", {line.family.name}")
        for line in model.observations
    ]
    observed = {line.name for line in model.observations}
    for name, kind in model.binding.used_columns.items():
        if name not in observed:
            groups = model.columns.groups(name).labels if kind == "groups" else ()
            rows.append(
                (name, "data", f"{_count(len(groups), 'group')}: {_some(groups)}" if groups else "numbers")
            )
    for variable in model.reported:
        if variable.family:
            rows.append(
                (_title(variable), _count(variable.size, "parameter"), _RANGES[variable.family.support])
            )
        else:
            rows.append((_title(variable), "defined", "from parameters alone, so it is reported"))
    for variable in (v for v in model.variables.values() if v not in model.reported):
        rows.append(
            (
                _title(variable),
                "defined",
                "in each row" if model.needs[variable.args[0]].by_row else "a constant",
            )
        )
    return rows


def account(model: Model) -> list[str]:
    """What became of the table's rows and columns."""
    if not model.observations:
        return ["No line observes data, so the draws are from the prior."]
    spare = [name for name in model.columns.names if name not in model.binding.used_columns]
    lines = [f"The model uses {_count(model.rows, 'row')}."] if model.rows else []
    lines += [f"Columns not used: {_some(spare, 12)}."] if spare else []
    return [*lines, *dict.fromkeys(model.columns.notes)]


def subject(model: Model) -> str:
    """What the draws are from."""
    return "posterior" if model.observations else "prior"


def verdict(fit: ModelFit) -> str:
    if has_failed(fit.warnings, fit.trace):
        return "Do not rely on these numbers: the run failed its checks."
    if caution := next((_CAUTIONS[each.code] for each in fit.warnings if each.code in _CAUTIONS), None):
        return caution
    if not fit.model.observations:
        return "Nothing was fitted: no line observes data, so these numbers describe the prior alone."
    rhat, least = rhat_text(fit.summary.highest_rhat), ess_text(fit.summary.least_ess)
    return (
        f"The draws can be trusted: the chains agree (R-hat at most {rhat}; the limit is {RHAT_LIMIT}), "
        f"and are worth at least {least} independent draws ({ESS_LIMIT} are needed). Whether the model "
        "suits the data is another question."
    )


def run_line(fit: ModelFit) -> str:
    chains, each, _ = fit.trace.draws.shape
    divergences = "" if fit.trace.diverged is None else f", {_count(fit.trace.divergences, 'divergence')}"
    return (
        f"{SAMPLERS[fit.sampler].label} sampler: {chains * each:,} draws in "
        f"{_count(chains, 'chain')}{divergences}."
    )


def method(fit: ModelFit) -> str:
    how = {
        "independence": (
            "Proposals came from t distributions fitted to the target, and each was accepted or rejected "
            f"by the Metropolis-Hastings rule ({fit.trace.acceptance:.0%} were accepted). "
        ),
        "nuts": "The No-U-Turn sampler used exact gradients, and tuned its step size and mass matrix. ",
    }
    return (
        f"{run_line(fit)} {how.get(fit.sampler, '')}Each chain first made {fit.trace.warmup.shape[1]:,} "
        "warm-up steps, which were discarded. Bounded parameters were sampled on an unbounded scale, with "
        "the Jacobian of that change, and all are reported as written. Intervals are central. R-hat and "
        "effective sample sizes (ESS) are the rank-normalised ones of Vehtari et al. (2021)."
    )


def _title(variable: Variable) -> str:
    return f"{variable.name}[{', '.join(variable.index)}]" if variable.index else variable.name


def _count(n: int, thing: str) -> str:
    return f"{n:,} {thing}{'s' * (n != 1)}"


def _some(labels: Sequence[str], most: int = 4) -> str:
    return ", ".join(map(shown, labels[:most])) + ", ..." * (len(labels) > most)
