"""A chain's analysis in words and tables, for the command and the page alike."""

import csv
import io

from mcmc_core.base import Array
from mcmc_core.markov import ChainAnalysis
from mcmc_lab.report.draws import spreadsheet_text

_NAMES_LISTED = 8
_CLASSES_WITH_COLUMNS = 6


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
        "states": [_listed(each.states) for each in chain.classes],
        "class": [str(number) for number, _ in enumerate(chain.classes, 1)],
        "kind": ["closed" if each.recurrent else "transient" for each in chain.classes],
        "period": [str(each.period or "no return") for each in chain.classes],
    }


def state_table(chain: ChainAnalysis, *, figures: int = 6) -> dict[str, list[str]]:
    """Each state's stationary probability and, from a transient one, where and when the chain settles."""

    def digits(values: Array) -> list[str]:
        return [f"{value:.{figures}g}" for value in values]

    table = {"state": list(chain.states)}
    if not chain.irreducible:
        number_of = {state: str(n) for n, each in enumerate(chain.classes, 1) for state in each.states}
        table["class"] = [number_of[state] for state in chain.states]
    closed = [number for number, each in enumerate(chain.classes, 1) if each.recurrent]
    table["stationary" if len(closed) == 1 else "stationary in its class"] = digits(chain.stationary.sum(0))
    if len(closed) < len(chain.classes):
        if len(closed) > _CLASSES_WITH_COLUMNS:
            table["likeliest end"] = [f"class {closed[c]}" for c in chain.absorption.argmax(axis=1)]
            table["its chance"] = digits(chain.absorption.max(axis=1))
        elif len(closed) > 1:
            for number, chances in zip(closed, chain.absorption.T, strict=True):
                table[f"ends in class {number}"] = digits(chances)
        table["mean steps to a closed class"] = digits(chain.mean_steps)
    return table


def states_csv(chain: ChainAnalysis) -> str:
    table, file = state_table(chain, figures=15), io.StringIO()
    table["state"] = [spreadsheet_text(name) for name in chain.states]
    csv.writer(file, lineterminator="\n").writerows([table, *zip(*table.values(), strict=True)])
    return file.getvalue()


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


def _listed(states: tuple[str, ...]) -> str:
    more = f" and {len(states) - _NAMES_LISTED} more" if len(states) > _NAMES_LISTED else ""
    return ", ".join(states[:_NAMES_LISTED]) + more
