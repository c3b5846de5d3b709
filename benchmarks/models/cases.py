"""Models with known answers, and the parameterisations that an expert would give the peers.

The folder holds NAME.txt and NAME.csv for each, and reference.json with posterior means and sds. Its
subfolder `hard` holds the same for the hierarchies, to which `with_students` adds a simulated one.
"""

import csv
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np

NAMES = ("eight_schools", "kid_iq", "earnings", "radon", "wells")
HARD = ("rats", "pilots", "irt", "election", "students")


@dataclass(frozen=True)
class Variant:
    """`text` replaces the model's own with one that has the same posterior."""

    name: str
    label: str
    non_centred: tuple[str, ...] = ()
    text: str | None = None
    chains: int = 4  # of fewer, the time for four is worked out
    needs_start: bool = False  # nutpie finds no finite gradient from its own


_STANDARDISED = """
{y} ~ normal(mean({y}) + sd({y})*(a0 + b0*({x} - mean({x}))/sd({x})), sigma)
b = b0*sd({y})/sd({x})
a = mean({y}) + sd({y})*a0 - b*mean({x})
sigma = sd({y})*s
a0 ~ flat()
b0 ~ flat()
s ~ {prior}
"""
_CENTRED_WELLS = """
switched ~ bernoulli(p)
logit(p) = a0 + b*((dist - mean(dist))/100) + c*(arsenic - mean(arsenic))
a = a0 - b*mean(dist)/100 - c*mean(arsenic)
a0 ~ normal(b*mean(dist)/100 + c*mean(arsenic), 2.5)
b ~ normal(0, 2.5)
c ~ normal(0, 2.5)
"""
VARIANTS = [
    Variant("eight_schools", "non-centred", ("theta",)),
    Variant(
        "kid_iq",
        "standardised",
        text=_STANDARDISED.format(y="kid_score", x="mom_iq", prior="half_cauchy(2.5/sd(kid_score))"),
    ),
    Variant("earnings", "standardised", text=_STANDARDISED.format(y="earn", x="height", prior="half_flat()")),
    Variant("radon", "centred"),
    Variant("radon", "non-centred", ("a",)),
    Variant("wells", "centred predictors", text=_CENTRED_WELLS),
    Variant("rats", "centred"),
    Variant("pilots", "non-centred", ("a", "b")),
    Variant("irt", "non-centred", ("theta", "a", "b")),
    Variant("students", "non-centred abilities", ("ability",)),
    Variant("election", "non-centred", tuple("abcde"), chains=1, needs_start=True),
]
_STUDENTS = """right ~ bernoulli(p)
logit(p) = ability[student] - difficulty[item]
ability[student] ~ normal(0, sigma_ability)
difficulty[item] ~ normal(mu, sigma_difficulty)
mu ~ normal(0, 5)
sigma_ability ~ half_normal(2); sigma_difficulty ~ half_normal(2)
"""


def with_students(hard: Path, copy: Path) -> Path:
    """A copy of the folder, with 1,000 students who each answer 5 of 20 items."""
    shutil.copytree(hard, copy, copy_function=shutil.copyfile)
    copy.chmod(0o700)
    rng = np.random.default_rng(0)
    student = np.repeat(np.arange(1000), 5)
    item = rng.random((1000, 20)).argsort(axis=1)[:, :5].ravel()
    right = rng.logistic(rng.normal(size=1000)[student] - rng.normal(size=20)[item]) > 0
    rows = np.column_stack([student + 1, item + 1, right])
    np.savetxt(copy / "students.csv", rows, "%d", ",", header="student,item,right", comments="")
    (copy / "students.txt").write_text(_STUDENTS, encoding="utf-8")
    return copy


def load(folder: Path, name: str) -> tuple[str, dict[str, list[str]]]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return (folder / f"{name}.txt").read_text(encoding="utf-8"), dict(
        zip(header, map(list, zip(*rows, strict=True)), strict=True)
    )
