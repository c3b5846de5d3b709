"""What a reading leaves out must not matter: an unused column holds no responses, outcomes or weights."""

from functools import cache

import numpy as np

from mcmc_core.base import Array
from mcmc_core.dose_response.table import MAX_GROUPS
from mcmc_lab.readers.doses import words
from mcmc_lab.readers.doses.columns import is_dose_again, question, spare_counts
from mcmc_lab.readers.doses.entries import Entries
from mcmc_lab.readers.doses.layout import Layout
from mcmc_lab.readers.doses.sheet import Sheet, correlation, rough_number
from mcmc_lab.readers.doses.side_by_side import Series, summaries
from mcmc_lab.readers.roles import UNUSED
from mcmc_lab.readers.table import ChoiceNeeded


def check_left_out(layout: Layout, entries: Entries) -> None:
    sheet, spare = layout.sheet, spare_counts(layout.sheet, layout.unused)
    numeric = [j for j in layout.unused if sheet.is_numeric(j) and sheet.values(j).size]
    if not numeric and not layout.having("non-responders"):
        return
    is_replicated = len(np.unique(entries.trials)) < len(entries.dose)
    if entries.measured and entries.responses.sd is None and not is_replicated:
        _are_no_means(layout, numeric, spare)
    elif not entries.measured and entries.responses.n.max() <= 1:
        _are_no_frequencies(layout, entries, spare)
    elif entries.responses.meaning == "counts" and len(layout.series) == 1 and layout.having("n"):
        _outcomes_add_up(layout, spare)
    summing_up = summaries(sheet, sorted([*layout.having("responses"), *numeric]))
    for j in (j for j in numeric if np.ptp(sheet.values(j))):
        _holds_no_doses(layout, j)
        is_mean = is_replicated and words.says_only(sheet.label(j), words.MEAN)
        if not (layout.choices.responses or is_mean or j in summing_up) and (entries.measured or j in spare):
            _holds_no_responses(layout, j, entries.measured)


def _counts(layout: Layout, series: Series) -> tuple[Array, Array]:
    """The responses and the subjects, in the sheet's sample of rows."""
    numbers, beside = layout.sheet.numbers, series.companions
    responses = numbers[[series.column, *beside.get("responders", [])]].sum(axis=0)
    outcomes = responses + numbers[beside.get("non-responders", [])].sum(axis=0)
    return responses, numbers[beside["n"][0]] if "n" in beside else outcomes


def restates(layout: Layout, j: int) -> bool:
    """Whether the column only restates others: as a share, a complement, a total or a standard error."""
    x = layout.sheet.numbers[j]
    with np.errstate(all="ignore"):
        for y, n in (_counts(layout, series) for series in layout.series[:MAX_GROUPS]):
            if any(abs(correlation(*pair)) > 0.9995 for pair in [(x, y), (x, y / n), (x / n, y / n), (x, n)]):
                return True
    return layout.sheet.hint(j) in ("sd", "sem") or "cv" in words.words_of(layout.sheet.label(j))


def _are_no_means(layout: Layout, numeric: list[int], spare: list[int]) -> None:
    sheet = layout.sheet
    unequal_n = [j for j in spare if sheet.label(j).lower() == "n" and np.ptp(sheet.values(j))]
    if beside := [j for j in numeric if sheet.hint(j) in ("sd", "sem")] or unequal_n:
        whole = [j for j in numeric if sheet.is_whole(j) and j not in beside and not unequal_n]
        answers = [sheet.answer(f"{sheet.names([j])} is n", ([j], "n")) for j in whole[:3]]
        raise ChoiceNeeded(
            f"Beside {sheet.names(beside)}, the responses look like means. Give both n and the SD of each, "
            "so that its weight is known. Or else each counts as one measurement.",
            "role",
            [*answers, sheet.answer("each is one measurement", (beside, UNUSED))],
        )


def _are_no_frequencies(layout: Layout, entries: Entries, spare: list[int]) -> None:
    trials = entries.trials
    if spare and not (layout.choices.n or layout.series[0].companions):
        all_differ = len(np.unique(2 * trials + entries.responses.values)) == len(trials)
        if all_differ and len(trials) > 1.5 * len(np.unique(trials)):
            cause = "Doses have one row for yes and one for no, so a row may stand for several subjects."
            raise question(layout.sheet, "n", cause, spare)


def _outcomes_add_up(layout: Layout, spare: list[int]) -> None:
    sheet, dead, total = layout.sheet, layout.having("responses"), layout.having("n")
    living = [j for j in spare if words.are_opposites(sheet.label(dead[0]), sheet.label(j))]
    living += layout.having("non-responders")
    responses, n = _counts(layout, layout.series[0])
    parts = [j for j in sorted({*spare, *living, *layout.having(UNUSED)}) if sheet.is_whole(j)]
    parts = [j for j in parts if not (sheet.numbers[j] > n - responses).any()]
    if len(parts) > 1 and (responses + np.nansum(sheet.numbers[parts], axis=0) == n).all():
        for third in ([j] for j in parts if j in spare and j not in living):
            raise ChoiceNeeded(
                f"{sheet.names(dead + parts)} add up to the subjects, so there are more than two outcomes. "
                f"Choose what those under {sheet.names(third)} are.",
                "role",
                [sheet.answer("responders", (third, "responders")), sheet.answer("not so", (third, UNUSED))],
            )
    elif living and (odd := _rows_that_miss(sheet, dead + layout.having("responders") + living, total[0])):
        raise ChoiceNeeded(
            f"{sheet.names(dead + living)} do not add up to {sheet.names(total)} in "
            f"{sheet.where(odd)}. Correct it, or choose the subjects.",
            "role",
            [
                sheet.answer("the total, and the rest did not respond", (living, UNUSED)),
                sheet.answer("only those with an outcome", (living, "non-responders"), (total, UNUSED)),
            ],
        )


def _rows_that_miss(sheet: Sheet, parts: list[int], total: int) -> list[int]:
    """Of all the rows, since a slip in typing may be in any."""
    number = cache(rough_number)
    *counts, n = (np.array(list(map(number, sheet.table.cells(sheet.rows, j)))) for j in (*parts, total))
    return [sheet.rows[k] for k in np.flatnonzero(abs(sum(counts) - n) > 0).tolist()]


def _holds_no_doses(layout: Layout, j: int) -> None:
    sheet, used = layout.sheet, layout.having("responses")
    second, dose = max(j, layout.dose), layout.dose
    is_between = words.role_of(sheet.label(j)) == ("dose", words.PLAIN) and min(used) < second < max(used)
    if is_between and not np.array_equal(sheet.numbers[j], sheet.numbers[dose], equal_nan=True):
        theirs = [k for k in used if (k > second) == (j == second)]
        raise ChoiceNeeded(
            f"{sheet.names(theirs)} may go with the doses in {sheet.names([j])}, and not those in "
            f"{sheet.names([dose])}. To fit both curves, put one below the other, with a group column.",
            "role",
            [
                sheet.answer(f"leave out {sheet.names(theirs)}", ([j, *theirs], UNUSED)),
                sheet.answer(f"all responses go with {sheet.names([dose])}", ([j], UNUSED)),
            ],
        )


def _holds_no_responses(layout: Layout, j: int, measured: bool) -> None:
    sheet, used = layout.sheet, layout.having("responses")
    x, dose, (y, n) = sheet.numbers[j], sheet.numbers[layout.dose], _counts(layout, layout.series[0])
    if measured:  # an inactive compound follows nothing, but starts where the other curve does
        starts_alike = abs(x - y)[dose.argmin()] < 0.15 * np.ptp(sheet.values(used[0]))
        is_like = sheet.trend(j, y) or sheet.trend(j, dose) or (starts_alike and len(set(dose)) == len(dose))
    else:
        varies = np.ptp(sheet.values(j)) > 0.3 * np.nanmax(x)  # as a temperature or a pH does not
        is_like = varies and sheet.trend(j, y) and sheet.hint(j) != "non-responders" and not (x > n).any()
    if is_like and not (sheet.is_serial(j) or restates(layout, j) or is_dose_again(sheet, layout.dose, j)):
        is_dose = sheet.hint(j) == "dose"  # the other column may only number the doses
        raise ChoiceNeeded(
            f"The column {sheet.names([j])} would be left out, but it is like {sheet.names(used)}. It may "
            "hold responses too.",
            "role",
            [
                *[sheet.answer("it holds the doses", ([j], "dose"), ([layout.dose], UNUSED))] * is_dose,
                sheet.answer("leave it out", ([j], UNUSED)),
                sheet.answer("fit it too", ([j, *used], "responses")),
                sheet.answer("fit it alone", ([j], "responses"), (used, UNUSED)),
            ],
        )
