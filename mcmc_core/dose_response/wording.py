"""The model, the prior and the sampler in words, for a methods paragraph."""

import math

from mcmc_core.base import Trace
from mcmc_core.dose_response.model import DEFAULT_PRIOR_SD, Model

_CURVE = "(1 + exp(−intercept − slope × x))"


def model_text(model: Model, logged_base: float | None) -> str:
    x = "the natural logarithm of the dose" if model.log_dose else "the dose as given"
    if logged_base is not None:
        x += ", which is already a " + (
            "natural logarithm" if math.isclose(logged_base, math.e) else f"logarithm to base {logged_base:g}"
        )
    controls, responded = (f"{count:,.0f}" for count in model.controls)
    if not model.has_background:
        curve = f"1 / {_CURVE}"
        note = f" None of the {controls} controls responded, so there is no background rate."
    elif model.falls_from_background:
        curve = f"c / {_CURVE}"
        note = (
            f" {responded} of the {controls} controls responded, more than at the higher doses, so the curve "
            "falls from a background rate c, the probability at dose 0. EDp is the dose at which the "
            "response is p% of c."
        )
    else:
        curve = f"c + (1 − c) / {_CURVE}"
        note = (
            f" {responded} of the {controls} controls responded, so the model has a background rate c, the "
            "probability at dose 0. EDp counts only subjects who would not have responded anyway."
        )
    return f"Each subject responds independently with probability {curve}, where x is {x}." + (
        note if model.controls[0] else ""
    )


def prior_text(model: Model) -> str:
    if model.prior_sd is None:
        text = (
            f"The priors are independent N(0, {DEFAULT_PRIOR_SD:g}²) on the log odds at the subjects' mean x "
            f"({model.centre:.4g}) and on the slope per standard deviation of x ({model.spread:.4g}), so the "
            "answer does not depend on the units of dose."
        )
    else:
        text = f"The priors are independent N(0, {model.prior_sd:g}²) on the intercept and the slope."
    return text + (" The background rate is Uniform(0, 1)." if model.has_background else "")


def sampler_text(trace: Trace, seed: int) -> str:
    chains, draws, _ = trace.draws.shape
    return (
        f"The posterior was sampled by independence Metropolis-Hastings, with a Student t proposal fitted to "
        f"it beforehand: {chains} chains of {draws:,} draws, each after {trace.warmup.shape[1]} of warm-up, "
        f"with seed {seed}. Intervals are central 95% posterior intervals."
    )
