"""A chain's analysis in words and tables, for the command and the page alike."""

import math
from collections.abc import Sequence

import numpy as np

from mcmc_core.base import Array
from mcmc_core.base.wording import first_few
from mcmc_core.markov import ChainAnalysis
from mcmc_lab.tools.draws.export import spreadsheet_text
from mcmc_lab.tools.tables import csv_text

_CLASSES_WITH_COLUMNS = 6
_EIGENVALUES_SHOWN = 12


def findings(chain: ChainAnalysis) -> list[str]:
    """Plain sentences. They hold none of the user's text, so they are safe as Markdown."""
    sentences = [_structure(chain), _long_run(chain)]
    if chain.reversible:
        sentences.append("Reversible: between any two states, the long-run flows each way are equal.")
    elif chain.irreducible:
        sentences.append("Not reversible: between some states, more flows one way than the other.")
    return sentences


def class_table(chain: ChainAnalysis) -> dict[str, list[str]]:
    return {
        "states": [first_few(each.states, str, 8) for each in chain.classes],
        "class": [str(number) for number, _ in enumerate(chain.classes, 1)],
        "kind": ["closed" if each.recurrent else "transient" for each in chain.classes],
        "period": [str(each.period or "no return") for each in chain.classes],
    }


def state_table(chain: ChainAnalysis, *, figures: int = 6) -> dict[str, list[str]]:
    """Each state's stationary probability and return time, and where and when the chain settles from it."""
    table = {"state": list(chain.states)}
    if not chain.irreducible:
        number_of = {state: str(n) for n, each in enumerate(chain.classes, 1) for state in each.states}
        table["class"] = [number_of[state] for state in chain.states]
    closed = [each for each in chain.classes if each.recurrent]
    heading = "stationary" if len(closed) == 1 else "stationary in its class"
    table[heading] = _digits(chain.stationary.sum(axis=0), figures)
    if len(closed) < len(chain.classes):
        ends = [_class_name(each.states) for each in closed]
        if len(closed) > _CLASSES_WITH_COLUMNS or len(set(ends)) < len(ends):
            table["likeliest end"] = [ends[c] for c in chain.absorption.argmax(axis=1)]
            table["its chance"] = _digits(chain.absorption.max(axis=1), figures)
        elif len(closed) > 1:
            for end, chances in zip(ends, chain.absorption.T, strict=True):
                table[f"ends in {end}"] = _digits(chances, figures)
        table["mean time to absorption"] = _digits(chain.mean_steps, figures)
    table["mean return time"] = _digits(chain.mean_return, figures)
    return table


def passage_table(chain: ChainAnalysis, *, figures: int = 6) -> dict[str, list[str]]:
    """The mean first-passage times, led by the time to absorption where there is one."""
    table = matrix_table(chain.states, chain.mean_first_passage, figures=figures)
    absorbed = (
        {"mean time to absorption": _digits(chain.mean_steps, figures)} if chain.mean_steps.any() else {}
    )
    return {"": table[""], **absorbed, **table}


def in_words(table: dict[str, list[str]]) -> dict[str, list[str]]:
    """For reading: a mean time is infinite if the chain may never arrive, however soon it usually does."""
    names, *others = table
    times = {key: ["may never" if cell == "inf" else cell for cell in table[key]] for key in others}
    return {names: table[names], **times}


def mixing_findings(chain: ChainAnalysis) -> list[str]:
    """Plain sentences on the eigenvalues and the mixing time, with none of the user's text."""
    known = [value for value in chain.eigenvalues.tolist() if not math.isnan(value.real)]
    sentence = f"Eigenvalues, largest in size first: {first_few(known, _eigenvalue, _EIGENVALUES_SHOWN)}."
    if lost := len(chain.states) - len(known):
        sentence += f" Another {lost:,} are too sensitive to rounding to be computed."
    return [sentence, _mixing(chain)]


def distance_table(chain: ChainAnalysis) -> dict[str, list[str]]:
    steps, distances = zip(*chain.distance, strict=True)
    return {"n": [str(n) for n in steps], "distance from stationarity": _digits(np.array(distances), 4)}


def matrix_table(states: Sequence[str], values: Array, *, figures: int = 6) -> dict[str, list[str]]:
    """Pⁿ or the first-passage times: from the state of each row, to the state of each column."""
    columns = {state: _digits(column, figures) for state, column in zip(states, values.T, strict=True)}
    return {"": list(states), **columns}  # no state has an empty name


def states_csv(chain: ChainAnalysis) -> str:
    return table_csv(state_table(chain, figures=15))


def table_csv(table: dict[str, list[str]]) -> str:
    """Any table of this module as a file."""
    return csv_text(map(spreadsheet_text, row) for row in [table, *zip(*table.values(), strict=True)])


def _digits(values: Array, figures: int) -> list[str]:
    return [f"{value:.{figures}g}" for value in values.tolist()]


def _eigenvalue(value: complex) -> str:
    figures = (
        12 if 1e-11 < 1 - abs(value) < 1e-4 else 4
    )  # a size of 1 means that the start is never forgotten
    return f"{value.real:.{figures}g}" + (f"{value.imag:+.{figures}g}i" if value.imag else "")


def _mixing(chain: ChainAnalysis) -> str:
    if chain.mixing_time is None:
        reason = "its end depends on its start" if len(chain.stationary) > 1 else "it cycles for ever"
        return f"The chain never mixes, since {reason}."
    if chain.mixing_time == math.inf:
        return "Mixing time: over a trillion steps."
    return (
        f"Mixing time: {chain.mixing_time:,}. After that many steps, every start is within 1/4 of the limit "
        "in total variation."
    )


def _class_name(states: tuple[str, ...]) -> str:
    return states[0] if len(states) == 1 else "{" + first_few(states, str, 3) + "}"


def _structure(chain: ChainAnalysis) -> str:
    if chain.irreducible:
        return "Irreducible: every state can reach every other."
    closed = len(chain.stationary)
    verb = "is" if closed == 1 else "are"
    return f"Reducible: of {len(chain.classes)} classes, {closed} {verb} closed (never left once entered)."


def _long_run(chain: ChainAnalysis) -> str:
    if chain.limiting is not None:
        return "There is one stationary distribution, and it is the limit from every start."
    periods = [each.period for each in chain.classes if each.recurrent]
    if len(periods) == 1:
        return (
            "There is one stationary distribution, but no common limit: the chain cycles with "
            f"period {periods[0]}."
        )
    return (
        "Each closed class has a stationary distribution, so the long run depends on the start: "
        "no common limit."
    )
