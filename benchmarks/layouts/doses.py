"""Dose tables in random layouts, read by a user who answers every question truthfully."""

import numpy as np

from benchmarks.layouts.dose_tables import write
from mcmc_core.base import InputError
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import Choices, read_doses
from mcmc_lab.readers.roles import Overrides, answered
from mcmc_lab.readers.table import ChoiceNeeded

MOST_QUESTIONS = 6


def trial(rng):
    return outcome(write(rng))[0]


def outcome(written):
    """ "right", "asked" (and right once answered), "refused" or "misread"; and the messages on the way."""
    # The command fits measurements only with --measured, so that is no question.
    is_measured = written.answers["responses_are"] == "measurements"
    settings, messages = {"responses_are": "measurements"} if is_measured else {}, []
    while len(messages) <= MOST_QUESTIONS:
        try:
            table = read_doses(read_table(written.text, comments=False), Choices(**settings))
        except InputError as error:
            messages.append(str(error))
            offered = error.answers if isinstance(error, ChoiceNeeded) else ()
            if not (true := [answer for answer in offered if is_true(answer, written, error.roles)]):
                break
            settings = answered(settings, true[0])
        else:
            is_right = same_curves(curves_of(table), written.curves)
            return "misread" if not is_right else "asked" if messages else "right", messages
    return "refused", messages


def is_true(answer, written, found):
    roles = {number: column.role for number, column in enumerate(written.columns, 1)}
    given = Overrides().answered(answer.setting, answer.option)
    if answer.setting == "role":
        return all(roles[number] == role for number, role in given.role.items())
    if answer.setting == "skip_rows":
        return given.skip_rows == {written.first_row + k for k in written.foreign_rows}
    if answer.setting not in ("dose", "n", "responses", "group"):
        return written.answers.get(answer.setting) == answer.option
    wanted = ("n", "non-responders") if answer.setting == "n" else (answer.setting,)
    names = [column.name for column in found.columns if roles[column.number] in wanted]
    return answer.option == ("none" if not names else names[0] if len(names) == 1 else "all")


def curves_of(table):
    columns = [table.dose, table.n, table.responses, *([] if table.sd is None else [table.sd])]
    points = list(zip(*columns, strict=True))
    if len(table.treated_groups) < 2:
        return [points]
    return [
        [point for point, group in zip(points, table.group, strict=True) if group == name]
        for name in table.treated_groups
    ]


def same_curves(found, known):
    found, known = (sorted(map(sorted, curves)) for curves in (found, known))
    pairs = zip(found, known, strict=False)
    return len(found) == len(known) and all(
        np.shape(a) == np.shape(b) and np.allclose(a, b) for a, b in pairs
    )
