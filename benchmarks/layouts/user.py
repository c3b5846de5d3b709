"""Somebody who saves a table in one of the usual ways, and answers a reader's questions truthfully."""

import csv
import io

from mcmc_core.base import InputError
from mcmc_lab.readers.roles import answered
from mcmc_lab.readers.table import ChoiceNeeded

TITLES = ("Results", "Run of 3 May", "Chain 1 to 4", "Table 2: mass by site", "Versuch 12")
NOTES = ("Source: our own work", "End", "Checked on 4 May")
MOST_QUESTIONS = 5


def pick(rng, options):
    return options[rng.integers(len(options))]


def save(rng, rows, *, margins=True):
    """The text of a file with these rows, and its decimal mark. `margins` allows a title and a note."""
    delimiter = pick(rng, ",,\t;")
    mark = "," if delimiter != "," and rng.random() < 0.4 else "."
    lines = [
        [str(cell).replace(".", mark) if isinstance(cell, float) else cell for cell in row] for row in rows
    ]
    padding = [""] * (len(rows[-1]) - 1) * (rng.random() < 0.5)  # as a spreadsheet fills out short rows
    if margins and rng.random() < 0.25:
        lines[:0] = [[pick(rng, TITLES), *padding], *[[]] * rng.integers(2)]
    if margins and len(rows[-1]) > 1 and rng.random() < 0.15:
        lines += [[], [pick(rng, NOTES), *padding]]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=pick(rng, ["\n", "\r\n"])).writerows(lines)
    return text.getvalue(), "comma" if mark == "," else "point"


def outcome(read, is_right, truths):
    """`read` takes the settings so far. `truths` are the (setting, option) pairs that are true."""
    settings = {}
    for questions in range(MOST_QUESTIONS):
        try:
            result = read(**settings)
        except ChoiceNeeded as question:
            true = [answer for answer in question.answers if (answer.setting, answer.option) in truths]
            if not true:
                break
            settings = answered(settings, true[0])
        except InputError:
            break
        else:
            return "misread" if not is_right(result) else "asked" if questions else "right"
    return "refused"
