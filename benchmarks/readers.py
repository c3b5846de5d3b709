"""Wall time and peak memory of the commands that read files, from usual files to ones past a limit.

Each row is one run of the real command, start-up included. Needs a Unix, for the peak memory.
"""

import io
import math
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from functools import partial
from itertools import chain
from pathlib import Path

import openpyxl

from benchmarks.measure import print_table

REFUSAL_SECONDS, REFUSAL_MEGABYTES = 5, 500
SHEET = "xl/worksheets/sheet1.xml"


def subjects(rows):
    """A dose of its own for nearly every subject, which is the costly case."""
    rng = random.Random(0)
    for _ in range(rows):
        dose = round(rng.uniform(0, 100), 4)
        yield dose, int(rng.random() < 1 / (1 + math.exp(4 - dose / 12)))


def write_doses(path, doses, groups=1):
    with path.open("w") as file:
        file.write("group,dose,n,responses\n")
        for group in range(groups):
            file.writelines(f"g{group},{i},50,{round(50 * (i + 0.5) / doses)}\n" for i in range(doses))


def write_subjects(path, rows, notes=""):
    with path.open("w") as file:
        file.write("dose,response,notes\n")
        file.writelines(f"{dose},{outcome},{notes}\n" for dose, outcome in subjects(rows))


def write_sheet(path, rows):
    """The sheet is written as XML, since openpyxl would take longer to write it than the run to read it."""
    empty = io.BytesIO()
    openpyxl.Workbook().save(empty)
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        for name in set(source.namelist()) - {SHEET}:
            book.writestr(name, source.read(name))
        with io.TextIOWrapper(book.open(SHEET, "w")) as sheet:
            sheet.write('<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">')
            sheet.write("<sheetData>")
            sheet.writelines(f"<row>{''.join(map(xml_cell, row))}</row>" for row in rows)
            sheet.write("</sheetData></worksheet>")


def xml_cell(value):
    return (
        f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        if isinstance(value, str)
        else f"<c><v>{value}</v></c>"
    )


def write_workbook(path, rows, extra_columns=0):
    write_sheet(path, chain([("dose", "response")], (row + (1,) * extra_columns for row in subjects(rows))))


def matrix_rows(states):
    """Dense, with entries that are exact in ten decimals."""
    rng = random.Random(0)
    for _ in range(states):
        parts = [rng.randrange(1, 10**10 // states) for _ in range(states - 1)]
        yield [part / 10**10 for part in [*parts, 10**10 - sum(parts)]]


def write_matrix(path, states):
    with path.open("w") as file:
        file.writelines(",".join(f"{p:.10f}" for p in row) + "\n" for row in matrix_rows(states))


def write_fractions(path, states):
    rng = random.Random(0)
    with path.open("w") as file:
        for _ in range(states):
            counts = [rng.randrange(1, 10_000) for _ in range(states)]
            total = sum(counts)
            file.write(",".join(f"{count}/{total}" for count in counts) + "\n")


def write_draws(path, rows, parameters, figures):
    """Four chains. Short numbers put the most cells into a file of a given size."""
    rng = random.Random(0)
    with path.open("w") as file:
        file.write(",".join(["chain", *(f"p{j}" for j in range(parameters))]) + "\n")
        for row in range(rows):
            values = (f"{rng.uniform(10, 99):.{figures}g}" for _ in range(parameters))
            file.write(f"{4 * row // rows + 1},{','.join(values)}\n")


def write_wide(path, rows, columns):
    with path.open("w") as file:
        file.writelines(",," * (columns // 2) + "1\n" for _ in range(rows))


# The command, the file, how to write it, and the words of its refusal if it is past a limit.
CASES = [
    ("fit", "8 doses", partial(write_doses, doses=8), None),
    ("fit", "80 doses", partial(write_doses, doses=80), None),
    ("fit", "50 groups (limit)", partial(write_doses, doses=8, groups=50), None),
    ("fit", "51 groups", partial(write_doses, doses=8, groups=51), "limit is 50"),
    ("fit", "500 subjects", partial(write_subjects, rows=500), None),
    ("fit", "5,000 subjects", partial(write_subjects, rows=5000), None),
    ("fit", "50,000 subjects", partial(write_subjects, rows=50_000), None),
    (
        "fit",
        "500,000 subjects in 20 MB (limits)",
        partial(write_subjects, rows=500_000, notes="x" * 30),
        None,
    ),
    ("fit", "500,001 subjects", partial(write_subjects, rows=500_001), "500,000 rows"),
    ("fit", "21 MB", partial(write_subjects, rows=20_000, notes="x" * 1090), "20 MB"),
    ("fit", "19 million cells", partial(write_wide, rows=19_000, columns=1000), "cells"),
    ("fit", "xlsx, 500 subjects", partial(write_workbook, rows=500), None),
    ("fit", "xlsx, 5,000 subjects", partial(write_workbook, rows=5000), None),
    ("fit", "xlsx, 500,000 subjects (limit)", partial(write_workbook, rows=500_000), None),
    ("fit", "xlsx, 500,001 subjects", partial(write_workbook, rows=500_001), "500,000 rows"),
    ("fit", "xlsx, 107 MB unpacked", partial(write_workbook, rows=7500, extra_columns=1000), "100 MB"),
    ("chain", "10 states", partial(write_matrix, states=10), None),
    ("chain", "100 states", partial(write_matrix, states=100), None),
    ("chain", "1,000 states (limit)", partial(write_matrix, states=1000), None),
    ("chain", "1,000 states as fractions", partial(write_fractions, states=1000), None),
    ("chain --json", "1,000 states as fractions", partial(write_fractions, states=1000), None),
    ("chain", "1,001 states", partial(write_matrix, states=1001), "1,000"),
    ("chain", "xlsx, 1,001 states", lambda path: write_sheet(path, matrix_rows(1001)), "1,000"),
    ("diagnose", "4,000 × 10", partial(write_draws, rows=4000, parameters=10, figures=6), None),
    ("diagnose", "499,000 × 13", partial(write_draws, rows=499_000, parameters=13, figures=2), None),
    ("diagnose", "200,000 × 12", partial(write_draws, rows=200_000, parameters=12, figures=6), None),
    ("diagnose", "400 × 5,000 (limit)", partial(write_draws, rows=400, parameters=5000, figures=6), None),
    ("diagnose", "400 × 5,001", partial(write_draws, rows=400, parameters=5001, figures=6), "5,000"),
]


def run(command, path):
    """The exit status, what went to standard error, seconds of wall and of CPU time, and peak megabytes."""
    began = time.perf_counter()
    words = [sys.executable, "-m", "mcmc_lab", *command.split(), path]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        message = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    seconds = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    return os.waitstatus_to_exitcode(status), message, *seconds, megabytes


def measure(path, command, name, write, refusal):
    write(path)
    status, message, wall, cpu, megabytes = run(command, path)
    if status != (2 if refusal else 0) or (refusal or "") not in message:
        raise RuntimeError(f"{name}: status {status}: {message}")
    in_bounds = wall <= REFUSAL_SECONDS and megabytes <= REFUSAL_MEGABYTES
    outcome = "answered" if not refusal else "refused" if in_bounds else "refused, **over the bound**"
    size = f"{path.stat().st_size / 2**20:.2f}"
    return [f"`{command}`", name, size, outcome, f"{wall:.2f}", f"{cpu:.2f}", f"{megabytes:.0f}"]


def main(commands=()):
    """Name commands, as in `python -m benchmarks.readers chain`, to run only their rows."""
    cases = [case for case in CASES if not commands or case[0].split()[0] in commands]
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(Path(folder, "table"), *case) for case in cases]
    title = f"Reading files (a refusal is due within {REFUSAL_SECONDS} s and {REFUSAL_MEGABYTES} MB)"
    print_table(title, ["Command", "File", "MB", "Outcome", "Wall s", "CPU s", "Peak MB"], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
