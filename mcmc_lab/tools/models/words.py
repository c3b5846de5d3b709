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
    "label_switching": "Take care: labels can swap, so these numbers mix up the groups that they stand for.",
    "divergences": "Take care: a few steps diverged, so the far tails may be a little off.",
    "missing_draws": "Take care: a defined name has no value in some draws.",
}


def roles(model: Model) -> list[tuple[str, str, str]]:
    """A row under `ROLE_HEADINGS` for every name."""
    rows = [
        (line.name, "observed data", _count(len(line.rows), "value") + f", {line.family.name}")
        for line in model.observations
    ]
    observed = {line.name for line in model.observations}
    for name, kind in model.binding.used_columns.items():
        if name not in observed:
            groups = model.columns.groups(name).labels if kind == "groups" else ()
            rows.append(
                (name, "data", f"{_count(len(groups), 'group')}: {_some(groups)}" if groups else "numbers")
            )
    rows += [
        (name, "data", "typed in the model") for name in model.binding.typed.names if name not in observed
    ]
    results = [*model.reported, *model.drawn]
    for variable in results:
        if variable.family:
            rows.append((_title(variable), *_kind_of_unknown(model, variable)))
        else:
            rows.append((_title(variable), "defined", "from parameters alone, so it is reported"))
    for variable in (v for v in model.variables.values() if v not in results):
        rows.append(
            (
                _title(variable),
                "defined",
                "in each row" if model.needs[variable.args[0]].by_row else "a constant",
            )
        )
    return rows


def _kind_of_unknown(model: Model, variable: Variable) -> tuple[str, str]:
    assert variable.family
    values = "a whole number" if variable.is_discrete else _RANGES[variable.family.support]
    if variable.family.base or variable.is_constrained:
        values = f"{values}, within its limits" if variable.is_discrete else "within its limits"
    if variable.gaps is not None:
        return _count(variable.size, "gap"), values
    is_prediction = variable.name in model.predictions and model.has_data
    return _count(variable.size, "prediction" if is_prediction else "parameter"), values


def account(model: Model) -> list[str]:
    """What became of the table's rows and columns."""
    if not model.has_data:
        return ["No line observes data, so the draws are from the prior."]
    spare = [name for name in model.columns.names if name not in model.binding.used_columns]
    lines = [f"The model uses {_count(model.rows, 'row')}."] if model.rows else []
    lines += [
        f"{shown(v.name)} has no value in {_some(v.groups.labels)}, so it is estimated there."
        for v in model.unknowns
        if v.groups and v.gaps is not None
    ]
    lines += [f"Columns not used: {_some(spare, 12)}."] if spare else []
    return [*lines, *dict.fromkeys(model.columns.notes)]


def subject(model: Model) -> str:
    """What the draws are from."""
    return "posterior" if model.has_data else "prior"


def verdict(fit: ModelFit) -> str:
    if has_failed(fit.warnings, fit.trace):
        return "Do not rely on these numbers: the run failed its checks."
    if caution := next((_CAUTIONS[each.code] for each in fit.warnings if each.code in _CAUTIONS), None):
        return caution
    if not fit.model.has_data:
        return "Nothing was fitted: no line observes data, so these numbers describe the prior alone."
    if fit.sampler == "exact":
        return (
            "The parameters' chances are exact, since every value was tried. Whether the model suits the "
            "data is another question."
        )
    rhat, least = rhat_text(fit.summary.highest_rhat), ess_text(fit.summary.least_ess)
    return (
        f"The draws can be trusted: the chains agree (R-hat at most {rhat}; the limit is {RHAT_LIMIT}), "
        f"and are worth at least {least} independent draws ({ESS_LIMIT} are needed). Whether the model "
        "suits the data is another question."
    )


def run_line(fit: ModelFit) -> str:
    chains, each, _ = fit.trace.draws.shape
    if fit.sampler == "exact":
        return f"No sampler was needed: {chains * each:,} independent draws."
    divergences = "" if fit.trace.diverged is None else f", {_count(fit.trace.divergences, 'divergence')}"
    return (
        f"{SAMPLERS[fit.sampler].label} sampler: {chains * each:,} draws in "
        f"{_count(chains, 'chain')}{divergences}."
    )


def method(fit: ModelFit) -> str:
    if fit.sampler == "exact":
        return f"{run_line(fit)} Each came from the exact distribution. Intervals are central."
    summed = (
        "Discrete unknowns were summed out, and then drawn from their exact conditional distribution. "
    ) * bool(fit.model.sums)
    how = {
        "independence": (
            "Proposals came from t distributions fitted to the target, and each was accepted or rejected "
            f"by the Metropolis-Hastings rule ({fit.trace.acceptance:.0%} were accepted). "
        ),
        "hmc": (
            "Hamiltonian Monte Carlo ran in coordinates fitted to the posterior, with one trajectory length "
            "for all chains. "
        ),
        "nuts": "The No-U-Turn sampler used exact gradients, and tuned its step size and mass matrix. ",
    }
    return (
        f"{run_line(fit)} {how.get(fit.sampler, '')}Each chain first made {fit.trace.warmup.shape[1]:,} "
        "warm-up steps, which were discarded. Bounded parameters were sampled on an unbounded scale, with "
        f"the Jacobian of that change, and all are reported as written. {summed}Intervals are central. "
        "R-hat and effective sample sizes (ESS) are the rank-normalised ones of Vehtari et al. (2021)."
    )


def _title(variable: Variable) -> str:
    return f"{variable.name}[{', '.join(variable.index)}]" if variable.index else variable.name


def _count(n: int, thing: str) -> str:
    return f"{n:,} {thing}{'s' * (n != 1)}"


def _some(labels: Sequence[str], most: int = 4) -> str:
    return ", ".join(map(shown, labels[:most])) + ", ..." * (len(labels) > most)
