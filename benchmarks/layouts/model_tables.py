"""A model's table in random layouts, with gaps, codes, totals and slips of spelling."""

import numpy as np

from benchmarks.layouts.user import outcome, pick, save
from mcmc_lab.readers.named_columns import read_columns

NAMES = (
    ("y", "x", "g"),
    ("mass", "age", "site"),
    ("total", "mean", "n"),
    ("m", "s", "h"),
    ("count", "Na", "unit"),
)
GROUPS = (
    ("male", "female"),
    ("None", "low", "high"),
    ("+", "-"),
    ("y", "x", "g"),
    ("mg", "kg"),
    ("1", "2", "3"),
)
UNITS = (("kg", "years", ""), ("(g)", "(°C)", "(name)"), ("[mm]", "-", "-"), ("Gramm", "Tage", ""))
MARKS = ("", "NA", ".", "na", "null", "?", "N/A", "#N/A", "NaN")
TOTALS = ("Total", "Summe", "All", "Gesamt"), ("Mean", "Mittelwert", "Moyenne")


def trial(rng):
    count, names, groups = rng.integers(12, 60), pick(rng, NAMES), pick(rng, GROUPS)
    y, x = rng.normal(rng.uniform(-20, 80), 10, count).round(2), rng.uniform(1, 40, count).round(1)
    known = [
        [a, b, groups[k % len(groups)]] for k, (a, b) in enumerate(zip(y.tolist(), x.tolist(), strict=True))
    ]
    rows = [list(row) for row in known]
    _spoil(rng, rows, known)
    text, decimal = save(rng, _laid_out(rng, names, rows))
    model = "{0} ~ normal(a[{2}] + b*{1}, 1); a[{2}] ~ flat(); b ~ flat()".format(*names)

    def read(**settings):
        columns = read_columns(text, model, **settings)
        found = columns.groups(names[2])
        labels = [found.labels[code] for code in found.codes]
        return [
            list(row)
            for row in zip(columns.numbers(names[0]), columns.numbers(names[1]), labels, strict=True)
            if not np.isnan(row[0])  # a gap in the outcome is an unknown
        ]

    truths = {("missing", "skip"), ("codes", "missing"), ("spellings", "same"), ("decimal", decimal)}
    return outcome(read, known.__eq__, truths | {("totals", "skip" if len(rows[-1]) > 3 else "keep")})


def _spoil(rng, rows, known):
    """One table in five has a fault. A row of totals is marked by a fourth cell."""
    fault, k = rng.integers(20), pick(rng, [0, len(rows) - 1, rng.integers(len(rows))])
    if fault == 0:
        rows[k][rng.integers(3)] = pick(rng, MARKS)
    elif fault == 1:
        rows[k][rng.integers(2)] = pick(rng, [-999, -999.0, -9999, 9999, -99])
    elif fault == 2 and rows[k][2].isalpha():
        rows[k][2] = rows[k][2].upper()
    elif fault == 3:
        is_mean = rng.integers(2)
        sums = np.sum([row[:2] for row in rows], axis=0) / (len(rows) if is_mean else 1)
        rows.append([*sums.round(2).tolist(), pick(rng, TOTALS[is_mean]), "totals"])
    if fault < 2:
        del known[k]


def _laid_out(rng, names, rows):
    order = rng.permutation(3)
    header = [[pick(rng, [str, str, str.upper, str.title])(names[j]) for j in order]]
    if rng.random() < 0.3:
        units = pick(rng, UNITS)
        header.append([units[j] for j in order])
    if rng.random() < 0.15:
        header.insert(0, ["", "Measured", ""])
    table = header + [[row[j] for j in order] for row in rows]
    extra = pick(rng, [None, None, "", "id", "notes", "2020", "Total"])
    if extra is None:
        return table
    cells = {
        "id": [f"S{k}" for k in range(len(rows))],
        "notes": rng.choice(["", "", "wet", "?", "-999"], len(rows)),
    }
    column = [extra * (names[order[0]].upper() == row[0].upper()) for row in header]
    column += list(cells.get(extra, range(len(rows))))
    if extra == "Total" and "total" in names:
        return table
    return [
        [*row, cell] if extra in ("notes", "2020") else [cell, *row]
        for row, cell in zip(table, column, strict=True)
    ]
