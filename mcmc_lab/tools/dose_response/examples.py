"""Published tables to try the page with."""

from dataclasses import dataclass, field

from mcmc_core.dose_response.published import TABLES

# Root length in cm at each concentration in mM.
_RYEGRASS = {
    0: (7.58, 8.0, 8.328571429, 7.25, 7.375, 7.9625),
    0.94: (8.355555556, 6.914285714, 7.75),
    1.88: (6.871428571, 6.45, 5.922222222),
    3.75: (1.925, 2.885714286, 4.233333333),
    7.5: (1.1875, 0.857142857, 1.057142857),
    15: (0.6875, 0.525, 0.825),
    30: (0.25, 0.22, 0.44),
}


@dataclass(frozen=True)
class Example:
    credit: str
    text: str
    settings: dict[str, str] = field(default_factory=dict)


def _migraine() -> Example:
    trial = TABLES["migraine"]
    rows = (f"{x:g}, {n}, {k}" for x, n, k in zip(trial.x, trial.n, trial.responses, strict=True))
    credit = f"Patients free of migraine after two hours. {trial.source}"
    return Example(credit, "\n".join(["dose, patients, pain-free", *rows]))


def _budworms() -> Example:
    lines = ["sex, dose (µg), total, dead"]
    for sex in ("male", "female"):
        moths = TABLES[f"budworm-{sex}"]
        lines += [
            f"{sex}, {2**x:g}, {n}, {k}" for x, n, k in zip(moths.x, moths.n, moths.responses, strict=True)
        ]
    credit = f"Moths killed by an insecticide. {TABLES['budworm-male'].source}"
    return Example(credit, "\n".join(lines), {"name": "LD50"})


def _ryegrass() -> Example:
    rows = (f"{dose}, {length}" for dose, lengths in _RYEGRASS.items() for length in lengths)
    credit = (
        "Roots of ryegrass grown in ferulic acid. Inderjit, Streibig and Olofsdotter (2002), as in drcData"
    )
    return Example(credit, "\n".join(["concentration (mM), root length (cm)", *rows]), {"name": "EC50"})


EXAMPLES = {"measurements": _ryegrass(), "two groups": _budworms(), "a migraine trial": _migraine()}
