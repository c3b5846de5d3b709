"""Five models with known answers, and the parameterisations that an expert would give the peers.

The folder holds NAME.txt and NAME.csv for each, and reference.json with posterior means and sds.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

NAMES = ("eight_schools", "kid_iq", "earnings", "radon", "wells")


@dataclass(frozen=True)
class Variant:
    """`text` replaces the model's own with one that has the same posterior."""

    name: str
    label: str
    non_centred: tuple[str, ...] = ()
    text: str | None = None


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
]


def load(folder: Path, name: str) -> tuple[str, dict[str, list[str]]]:
    with (folder / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return (folder / f"{name}.txt").read_text(encoding="utf-8"), dict(
        zip(header, map(list, zip(*rows, strict=True)), strict=True)
    )
