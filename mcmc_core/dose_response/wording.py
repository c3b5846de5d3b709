"""The model, the prior and the sampler in words, for a methods paragraph."""

import math
from collections.abc import Mapping
from typing import Any

from mcmc_core.base import Trace
from mcmc_core.base.wording import listed
from mcmc_core.dose_response import scatters
from mcmc_core.dose_response.curves import LINKS
from mcmc_core.dose_response.hill_model import PLATEAU_PRIOR_SD, HillModel
from mcmc_core.dose_response.yes_no_model import YesNoModel


def label(model: YesNoModel | HillModel) -> str:
    if isinstance(model, YesNoModel):
        return f"{LINKS[model.link].label}, {'beta-binomial' if model.overdispersed else 'binomial'}"
    curve = "Hill" if model.hill is None else "Emax" if model.hill == 1 else f"Hill with slope {model.hill:g}"
    return f"{curve}, {'growing' if model.growing_scatter else 'constant'} scatter"


def model_text(model: YesNoModel | HillModel, options: Mapping[str, Any]) -> str:
    text = (
        _yes_no_text(model, options.get("logged_base"))
        if isinstance(model, YesNoModel)
        else _hill_text(model)
    )
    shared = [
        name
        for key, name in (("shared_controls", "their controls"), ("shared_slope", "one slope"))
        if key in options
    ]
    if shared and (isinstance(model, HillModel) or model.overdispersed):
        shared.append("their scatter")
    return text + (f" The groups share {listed(shared)}." if shared else "")


def _logarithm(base: float) -> str:
    return "natural logarithm" if math.isclose(base, math.e) else f"logarithm to base {base:g}"


def _yes_no_text(model: YesNoModel, logged_base: float | None) -> str:
    x = "the natural logarithm of the dose" if model.log_dose else "the dose as given"
    if logged_base is not None:
        x += f", which is already a {_logarithm(logged_base)}"
    if model.link == "probit":
        x += ", and Φ is the standard normal distribution function"
    controls, responded = (f"{count:,.0f}" for count in model.controls)
    curve = LINKS[model.link].formula
    times_curve = curve.removeprefix("1 ") if model.link == "logistic" else f"× {curve}"
    seen = f" {responded} of the {controls} controls responded"
    if not model.has_background:
        assumed = (
            f" None of the {controls} controls responded and, as asked, the background rate is taken as 0."
        )
        note = assumed if model.controls[0] else ""
    elif model.falls_from_background:
        curve = f"c {times_curve}"
        note = (
            f"{seen}, and the curve falls from a background rate c, the probability at dose 0. EDp is the "
            "dose that lowers the response by p% of c."
        )
    else:
        curve = f"c + (1 − c) {times_curve}"
        note = (
            f"{seen if model.controls[0] else ' Another group has controls'}, and the curve rises from a "
            "background rate c, the probability at dose 0. EDp counts only subjects who would not have "
            "responded anyway."
        )
    if not model.overdispersed:
        return f"Each subject responds independently with probability {curve}, where x is {x}.{note}"
    return (
        f"The mean probability of a response is {curve}, where x is {x}.{note} Each row is a batch with a "
        "probability of its own, so its count is beta-binomial, and rho is the correlation within a batch."
    )


def _hill_text(model: HillModel) -> str:
    sd = "√(sigma² + (cv × mean)²)" if model.growing_scatter else "sigma"
    text = (
        "Responses are independent and normal about the Hill curve bottom + (top − bottom) / "
        f"(1 + (ED50 / dose)^hill), with standard deviation {sd}. EDp is the dose that takes the response p% "
        "of the way from its level at dose 0 to the far plateau."
    )
    if model.logged_base is not None:
        text += f" The table gives each dose as its {_logarithm(model.logged_base)}."
    fixed = [f"{name} at {value:g}" for name, value in model.fixed.items()]
    return text + (f" The model fixes {listed(fixed)}." if fixed else "")


def prior_text(model: YesNoModel | HillModel, options: Mapping[str, Any]) -> str:
    text = _yes_no_prior(model) if isinstance(model, YesNoModel) else _hill_prior(model)
    if "shared_controls" in options or "shared_slope" in options:
        text += " A shared parameter has the geometric mean of the groups' priors."
    return text


def _yes_no_prior(model: YesNoModel) -> str:
    if model.prior_sd is None:
        centre = model.centre if abs(model.centre) > 1e-12 * model.spread else 0  # not rounding error
        text = (
            f"The priors are independent N(0, {model.default_prior_sd:g}²) on the {LINKS[model.link].scale} "
            f"at the subjects' mean x ({centre:.4g}) and on the slope per standard deviation of x "
            f"({model.spread:.4g}), so the answer does not depend on the units of dose."
        )
    else:
        text = f"The priors are independent N(0, {model.prior_sd:g}²) on the intercept and the slope."
    if model.has_background:
        text += " The background rate is Beta(0.5, 0.5)."
    if math.isfinite(model.cauchy_scale):
        text += f" The slope's prior is multiplied by a Cauchy(0, {model.cauchy_scale:g}) density."
    if model.overdispersed:
        text += " The logit of rho is N({:g}, {:g}²).".format(*model.logit_rho_prior).replace("-", "−")
    return text


def _hill_prior(model: HillModel) -> str:
    (middle, width), (means, sds) = model.response_range, model.prior
    plateaus = [name for name in ("bottom", "top") if name not in model.fixed]
    scatter = (
        f"the log of the sd at a response of {model.typical_response:.4g}"
        if model.growing_scatter
        else "log sigma"
    )
    priors = [
        *([f"N({middle:.4g}, {PLATEAU_PRIOR_SD * width:.4g}²) on {listed(plateaus)}"] if plateaus else []),
        f"N({means[2]:.4g}, {sds[2]:.4g}²) on log ED50",
        *([f"N({means[3]:.4g}, {sds[3]:g}²) on log |hill|"] if model.hill is None else []),
        f"N({math.log(width / 10):.4g}, {scatters.LOG_SIGMA_PRIOR_SD:g}²) on {scatter}",
    ]
    if model.growing_scatter:
        priors.append(
            f"N(0, {scatters.LOGIT_GROWTH_PRIOR_SD:g}²) on the logit of cv's share of that variance"
        )
    return (
        f"The priors are {listed(priors)}, with natural logarithms. They are set from the ranges of the "
        "doses and the responses, so the answer does not depend on the units."
    )


def sampler_text(trace: Trace, seed: int, is_joint: bool) -> str:
    chains, draws, _ = trace.draws.shape
    method = (
        "Metropolis within Gibbs, which updates the groups' own parameters and the shared ones in turn, with "
        "proposals"
        if is_joint
        else "independence Metropolis-Hastings, with a Student t proposal"
    )
    return (
        f"The posterior was sampled by {method} fitted to it beforehand: {chains} chains of {draws:,} draws, "
        f"each after {trace.warmup.shape[1]} of warm-up, with seed {seed}. Intervals are central 95% "
        "posterior intervals."
    )
