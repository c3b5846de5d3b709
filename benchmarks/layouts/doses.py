"""Dose tables in random layouts. Run as a module, it counts the needless questions about plain tables."""

import random
from dataclasses import dataclass

import numpy as np

from benchmarks.layouts.dose_tables import Written, plain_tables, write
from benchmarks.layouts.user import outcome
from benchmarks.measure import print_table
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import Choices, read_doses
from mcmc_lab.readers.doses.layout import Layout
from mcmc_lab.readers.roles import Overrides
from mcmc_lab.readers.table import ChoiceNeeded

PLAIN_TRIALS = 2000


def trial(rng):
    written = write(random.Random(int(rng.integers(2**32))))
    table = read_table(written.text, comments=False)
    # The command fits measurements only with --measured, so that is no question.
    flags = {"responses_are": "measurements"} if written.answers["responses_are"] == "measurements" else {}
    return outcome(
        lambda **settings: read_doses(table, Choices(**flags | settings)),
        lambda found: same_curves(curves_of(found), written.curves),
        Truths(written, Layout(table, Choices()).as_roles().columns),
    )


@dataclass
class Truths:
    """Holds each pair of a setting and an option that is true of the table."""

    written: Written
    columns: tuple  # with the names that the reader gives them

    def __contains__(self, answer):
        written, (setting, option) = self.written, answer
        roles = {number: column.role for number, column in enumerate(written.columns, 1)}
        given = Overrides().answered(setting, option)
        if setting == "role":
            return all(roles[number] == role for number, role in given.role.items())
        if setting == "skip_rows":
            return given.skip_rows == {written.first_row + k for k in written.foreign_rows}
        if setting not in ("dose", "n", "responses", "group"):
            return written.answers.get(setting) == option
        wanted = ("n", "non-responders") if setting == "n" else (setting,)
        names = [column.name for column in self.columns if roles[column.number] in wanted]
        return option == ("none" if not names else names[0] if len(names) == 1 else "all")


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


def false_alarms(trials):
    """For each kind of plain table, how many of them raise a question."""
    asked = {}
    for seed in range(trials):
        for kind, text, settings in plain_tables(random.Random(seed)):
            asked.setdefault(kind, 0)
            try:
                read_doses(read_table(text), Choices(**settings))
            except ChoiceNeeded:
                asked[kind] += 1
    return asked


if __name__ == "__main__":
    counts = [[kind, str(count)] for kind, count in false_alarms(PLAIN_TRIALS).items()]
    print_table(
        f"Needless questions in {PLAIN_TRIALS:,} plain tables of each kind", ["Kind", "Asked"], counts
    )
