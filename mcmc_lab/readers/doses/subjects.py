"""How many subjects a row has: as given, or as the sum of its outcomes."""

from dataclasses import dataclass

import numpy as np

from mcmc_core.base import Array, InputError
from mcmc_lab.readers.doses.choices import N_COUNTS, THIRD_OUTCOME, Choices
from mcmc_lab.readers.doses.columns import are_opposites
from mcmc_lab.readers.doses.values import Values
from mcmc_lab.readers.doses.words import role_of
from mcmc_lab.readers.table import ChoiceNeeded, listed, quoted


@dataclass(frozen=True)
class Responses:
    n: Array  # 1 for each measurement
    values: Array
    meaning: str  # how the column of responses was read
    summed: tuple[str, ...] = ()  # the outcomes that were added up to give `n`, by name


def with_subjects(
    values: Values, choices: Choices, counts: dict[str, Array], spare: dict[str, Array]
) -> Responses:
    """`counts` are the responses and the count beside them, by name. `spare` are the unused counts."""
    (name, responses), (other, second) = counts.items()
    if (choices.n_counts or _whom_it_counts(choices, counts)) == "subjects":
        if (responses > second).any():
            k = int((responses > second).argmax())
            raise InputError(
                f"Row {values.row_number(k)} has more responses ({responses[k]:.0f}) than subjects "
                f"({second[k]:.0f}). Correct it, or check that the columns are the right way round. Write "
                "percentages with %."
            )
        return Responses(second, responses, "counts")
    n = responses + second
    third = {title: column for title, column in spare.items() if (n + column).std() < n.std()}
    more = sum(third.values(), np.zeros(len(n)))
    if choices.third_outcome == "unused" or not (third and (choices.third_outcome or _evens_out(n, more))):
        return Responses(n, responses, "counts", (name, other))
    if choices.third_outcome is None:
        raise ChoiceNeeded(
            f"{listed(list(third))} adds up with {quoted(name)} and {quoted(other)} to about "
            f"{(n + more).mean():.0f}"
            " subjects a row, so it looks like a third outcome. Choose whether those subjects count as "
            "responders or as non-responders, or whether the column stays unused.",
            "third_outcome",
            THIRD_OUTCOME,
        )
    meaning = f"counts, with {listed(list(third))} as {choices.third_outcome}"
    responses = responses + more * (choices.third_outcome == "responders")
    return Responses(n + more, responses, meaning, (name, other, *third))


def _whom_it_counts(choices: Choices, counts: dict[str, Array]) -> str:
    (name, responses), (other, second) = counts.items()
    role, _ = role_of(other)
    if are_opposites(name, other) and choices.n is None:
        return "non-responders"
    is_outcome = are_opposites(name, other) or role == "responses"
    if role != "n" and (is_outcome or _evens_out(second, responses) or (responses > second).any()):
        raise ChoiceNeeded(
            f"Beside {quoted(name)}, the numbers in {quoted(other)} can be read in two ways. Choose "
            "whom they "
            "count: all the subjects, or only the non-responders.",
            "n_counts",
            N_COUNTS,
        )
    return "subjects"


def _evens_out(total: Array, part: Array) -> bool:
    """Experiments use much the same number at each dose, so a missing outcome shows in the totals."""
    return len(total) > 2 and bool((total + part).std() < total.std() / 2)
