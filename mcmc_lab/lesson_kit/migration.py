"""Turns a link that an earlier version wrote into today's, before it is read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from mcmc_core.base import InputError
from mcmc_core.formulas import UnclearExponentError, variables

_HAMILTONIAN_TARGETS = ("normal", "two-modes", "correlated", "banana", "ring", "funnel", "own", "drawn")
_TARGET_KEYS = ("target", "formula", "formula_bounds", "formula_start", "sketch")
_VISIT_KEYS = ("tour", "present")


class Address(NamedTuple):
    route: str
    query: dict[str, str]
    notices: tuple[str, ...] = ()


def migrate(route: str, query: Mapping[str, str]) -> Address:
    """A link of today's comes back as it was."""
    new, notices = dict(query), []
    if route == "drug_effect" and (new.get("goto") or new.get("open")) == "own-data":
        return Address("dose_response", {key: new[key] for key in _VISIT_KEYS if key in new})
    for key in new.keys() & {"open", "goto"}:
        new[key] = " ".join(dict.fromkeys(_sections(route, new[key].split())))
    if route == "compare":
        leap = new.pop("leap", "0.3")
        if new.get("view") in ("hmc", "nuts"):
            if new.get("target", "correlated") in _HAMILTONIAN_TARGETS:
                return Address("hamiltonian", _hamiltonian_close_up(new, leap))
            new |= {"view": "race", "first": new["view"]}
            notices.append("This target no longer has a close-up of HMC or NUTS, so the sampler races on it.")
        elif query and not new:
            new["view"] = "explore"
    if "formula" in new and (clear := _bracket_exponents(new["formula"])) != new["formula"]:
        notices.append(f"The link's {new['formula']} could be read in two ways. It is now {clear}.")
        new["formula"] = clear
    return Address(route, new, tuple(notices))


def _sections(route: str, names: list[str]) -> Iterator[str]:
    for name in names:
        if (route, name) == ("inverse_transform", "numerical"):
            yield "limits"
        elif (route, name) != ("drug_effect", "own-data"):
            yield name


def _hamiltonian_close_up(old: Mapping[str, str], leap: str) -> dict[str, str]:
    """`leap` multiplied the tuned step size, which is near 1 once a mass matrix has been learnt."""
    new = {"v": "1", "sampler": old["view"], "mass": "dense", "step_size": leap}
    new |= {key: old[key] for key in (*_TARGET_KEYS, *_VISIT_KEYS, "solutions", "seed", "step") if key in old}
    with suppress(ValueError):  # the lesson then runs for its own default length
        new["steps"] = str(max(int(old.get("steps", "100")), 50))
    own_sections = ("nine", "dimension", "rules", "all-draws")
    for key in old.keys() & {"open", "goto"}:
        new[key] = " ".join(name for name in old[key].split() if name not in own_sections)
    return new


def _bracket_exponents(formula: str) -> str:
    """With brackets that give each unclear exponent its usual precedence: e^(-x^2)/2."""
    try:
        variables(formula)
    except UnclearExponentError as error:
        start, end = error.span
        return _bracket_exponents(f"{formula[:start]}({formula[start:end].rstrip()}){formula[end:]}")
    except InputError:
        pass  # the run points out any other slip
    return formula
