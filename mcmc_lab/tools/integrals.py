"""The estimates of an integral in words and rows, for the command and the lessons alike."""

import math

from mcmc_core.integrals import Estimates, Method

HEADINGS = ("method", "estimate", "standard error", "variance ratio")
_NONE = "none"
_MOST_RATIO = 1e9  # past it, the variance is only rounding error


def exact_text(found: Estimates) -> str:
    return f"{found.exact:.{found.figures}g}"


def method_rows(found: Estimates) -> list[list[str]]:
    return [
        [
            name,
            estimate_text(each),
            _NONE if each.se is None else f"{each.se:.2g}",
            ratio_text(each.variance_ratio),
        ]
        for name, each in found.methods.items()
    ]


def estimate_text(method: Method) -> str:
    """With as many figures as two of its standard error reach."""
    if method.estimate is None:
        return _NONE
    if method.se is None or method.estimate == 0:
        return f"{method.estimate:.3g}"
    figures = 2 + math.floor(math.log10(abs(method.estimate))) - math.floor(math.log10(method.se))
    return f"{method.estimate:#.{max(figures, 2)}g}".removesuffix(".")


def ratio_text(ratio: float | None) -> str:
    if ratio is None:
        return _NONE
    if ratio > _MOST_RATIO:
        return "over 1e9"
    return f"{float(f'{ratio:.3g}'):,.0f}" if ratio >= 100 else f"{ratio:.3g}"


def notes(found: Estimates, *, cut_off: bool) -> list[str]:
    """`cut_off` says that both bounds and a density or a proposal were given."""
    sentences = ["Each density was cut off at the bounds, and then normalised."] * cut_off
    if found.methods["stratified"].estimate is not None:
        sentences.append(f"Stratified sampling used {found.strata} strata of equal probability.")
    if found.envelope is not None:
        sentences.append(
            f"Rejection used the envelope M = {found.envelope:.3g}, and accepted {found.acceptance:.1%}."
        )
    return sentences
