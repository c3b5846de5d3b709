"""The learner's own formula or drawn curve as a choice of target. It follows them from lesson to lesson."""

from collections.abc import Iterable
from functools import lru_cache

from mcmc_core.base import InputError, Target
from mcmc_core.formulas import MAX_LENGTH, bound, target_from_formula, typeset, typeset_name, variables
from mcmc_core.teaching.catalogue import TARGETS
from mcmc_lab.lesson_kit import Choice, Control, Settings, Text, Toggle
from mcmc_lab.lesson_kit.own_weights import weighted_target
from mcmc_lab.lesson_kit.sketch import FIRST_SKETCH, Curve, read_heights, sketched_target

OWN, DRAWN, WEIGHTED = "own", "drawn", "weights"
OWN_LABEL = "Your own formula"
OWN_OPTIONS = {OWN: OWN_LABEL, DRAWN: "Draw your own"}
WEIGHTED_OPTION = {WEIGHTED: "Your own discrete distribution"}


def is_own(settings: Settings) -> bool:
    return settings.get("target") in (*OWN_OPTIONS, WEIGHTED)


def is_typed(settings: Settings) -> bool:
    return settings.get("target") == OWN


def is_drawn(settings: Settings) -> bool:
    return settings.get("target") == DRAWN


def formula_in_maths(formula: str) -> str:
    """Markdown. Inline maths wraps, where a displayed formula would be cut off."""
    names = ", ".join(map(typeset_name, variables(formula)))
    return rf"$\displaystyle \tilde\pi({names}) = {typeset(formula)}$"


def read_bounds(text: str) -> list[tuple[float, float]]:
    """From "0, inf" for one variable, or "0, inf; -1, 1" for two."""
    bounds = []
    for pair in map(_numbers, text.split(";") if text.strip() else []):
        if len(pair) != 2:
            raise InputError("Write bounds as low, high, such as 0, inf. For two variables: 0, inf; -1, 1.")
        bounds.append((pair[0], pair[1]))
    return bounds


def read_start(text: str) -> list[float]:
    return _numbers(text.replace(";", ",")) if text.strip() else []


def _numbers(text: str) -> list[float]:
    text = text.strip().lower().replace("−", "-")
    if text.startswith(("(", "[")) and text.endswith((")", "]")):
        text = text[1:-1]
    return [_number(word.strip()) for word in text.split(",")]


def _number(word: str) -> float:
    try:
        return bound(word)
    except InputError:
        advice = "Use numbers such as 0.5, 2pi or -inf, with commas between them."
        raise InputError(f"“{word}” in the bounds or the start is not a number. {advice}") from None


# A link's text is not checked, so that a reload keeps a slip for the run to point out.
FORMULA = Text(
    "formula",
    "Your density, up to a constant",
    "exp(-x^4 + 3*x^2)",
    MAX_LENGTH,
    help="Use `+ - * / ^`, `pi`, `e`, and functions such as `exp`, `log`, `sqrt`, `abs` and `sin`. "
    "A condition is 1 where it holds: `(x>0)*x*exp(-x)`. R's densities work too: `dbeta(theta, 2, "
    "2)`. Some lessons take two variables.",
    place="page",
    when=is_typed,
    shared=True,
)
BOUNDS = Text(
    "formula_bounds",
    "Bounds (optional)",
    "",
    100,
    placeholder="0, inf",
    help="The density is cut off outside them. For two variables, write two pairs: `0, inf; -1, 1`.",
    place="page",
    when=is_typed,
    shared=True,
)
START = Text(
    "formula_start",
    "Start (optional)",
    "",
    60,
    placeholder="1.5",
    help="Chains begin here, and the search for the mass looks here too. For two variables: `1.5, 0`.",
    belongs_to=(FORMULA.key, BOUNDS.key),
    place="page",
    when=is_typed,
    shared=True,
)
SKETCH = Curve(
    "sketch", "Your curve", FIRST_SKETCH, 200, read_heights, place="page", when=is_drawn, shared=True
)
OWN_CONTROLS = (FORMULA, BOUNDS, START, SKETCH)


# Lessons that have these two take targets on the whole numbers.
WHOLE = Toggle(
    "formula_whole",
    "Whole numbers only",
    False,
    help="For a formula such as `(k>0)/k^3`. The k of `dpois(k, 3)` is a whole number in any case.",
    place="page",
    when=is_typed,
    shared=True,
)
WEIGHTS = Text(
    "own_weights",
    "Your weights for 1, 2, 3…",
    "1, 4, 2, 1, 3, 6, 3",
    400,
    help="They need not sum to 1. For other whole numbers, write each before its weight: `0: 1/4, 5: 3/4`.",
    place="page",
    when=lambda settings: settings["target"] == WEIGHTED,
    shared=True,
)
WHOLE_CONTROLS = (WHOLE, WEIGHTS)


def target_controls(ids: Iterable[str], default: str, *, whole: bool = False) -> tuple[Control, ...]:
    """A choice between these catalogue targets and the learner's own, with the controls that those need."""
    options = {name: TARGETS[name].label for name in ids}
    on_the_line = any(TARGETS[name].dim == 1 for name in options)
    options |= OWN_OPTIONS if on_the_line else {OWN: OWN_LABEL}
    options |= WEIGHTED_OPTION if whole else {}
    return Choice("target", "Target π", default, options), *OWN_CONTROLS, *(WHOLE_CONTROLS if whole else ())


def chosen_target(settings: Settings, *, dim: int | None = None) -> Target:
    """The target that the settings name. A formula is refused unless it has `dim` variables, if given."""
    if not is_own(settings):
        return TARGETS[settings["target"]].build()
    if is_drawn(settings):
        return sketched_target(settings[SKETCH.key])
    if settings["target"] == WEIGHTED:
        return weighted_target(settings[WEIGHTS.key])
    if dim and len(variables(settings[FORMULA.key])) != dim:
        wanted = (
            "one variable, such as exp(-x^4 + 3*x^2)"
            if dim == 1
            else "two variables, such as exp(-x^2 - y^2 + x*y)"
        )
        raise InputError(f"This lesson needs a formula in {wanted}.")
    built = _build(
        *(settings[control.key] for control in (FORMULA, BOUNDS, START)), settings.get(WHOLE.key, False)
    )
    if isinstance(built, str):
        raise InputError(built)
    if any(built.whole) and WHOLE.key not in settings:
        raise InputError("This lesson needs continuous variables. Metropolis-Hastings takes whole numbers.")
    return built


@lru_cache(maxsize=32)
def _build(formula: str, bounds_text: str, start_text: str, whole: bool) -> Target | str:
    """The target, or why there is none: a refusal can cost as much as a success, so it is kept too."""
    try:
        names, bounds, start = variables(formula), read_bounds(bounds_text), read_start(start_text)
        for what, given in (("pair of bounds", bounds), ("start value", start)):
            if given and len(given) != len(names):
                return f"Give one {what} for {' and one for '.join(names)}, or clear that field."
        return target_from_formula(formula, bounds=bounds or None, start=start or None, whole=names * whole)
    except InputError as error:
        return str(error)
