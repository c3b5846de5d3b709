"""Who runs, for how long, and against whom. Each has the best number of chains that we found."""

from dataclasses import dataclass, field
from importlib import import_module

from benchmarks.peers.problems import BIOASSAY, SUBJECTS, Problem
from benchmarks.peers.samplers import Length, Sampler


@dataclass(frozen=True, eq=False)
class Entry:
    label: str
    module: str
    function: str
    options: dict[str, object] = field(default_factory=dict)
    condensed: bool = False  # it is handed, free of charge, the fewer rows that `fit` makes for itself

    @property
    def is_ours(self) -> bool:
        return self.module == "ours"

    def prepared(self, problem: Problem, length: Length) -> Sampler:
        if self.condensed:
            problem = _module("ours").condensed(problem)
        return getattr(_module(self.module), self.function)(problem, length, **self.options)


def _module(name: str):
    return import_module(f"benchmarks.peers.samplers.{name}")


FIT = Entry("fit", "ours", "fit")
LONG_FIT = Entry("fit, long run", "ours", "fit")
WALK = Entry("adaptive walk, many chains", "ours", "kernel", {"name": "adaptive"})
FOUR_WALKS = Entry("adaptive walk, 4 chains", "ours", "kernel", {"name": "adaptive"})
HMC = Entry("HMC, many chains", "ours", "kernel", {"name": "hmc"})
FOUR_HMC = Entry("HMC, 4 chains", "ours", "kernel", {"name": "hmc"})
EMCEE = Entry("emcee", "with_emcee", "stretch")
EMCEE_DE = Entry("emcee, DE move", "with_emcee", "differential")
EMCEE_ALONE = Entry("emcee", "with_emcee", "textbook")
PYMC = Entry("PyMC Metropolis", "with_pymc", "metropolis")
NUMPYRO = Entry("NumPyro NUTS", "with_numpyro", "nuts")
NUTPIE = Entry("nutpie NUTS", "with_nutpie", "nuts")
NUMPYRO_HMC = {
    steps: Entry(f"NumPyro HMC, {steps} steps", "with_numpyro", "hmc", {"leapfrog_steps": steps})
    for steps in (3, 4)
}
NUTPIE_LOW_RANK = Entry("nutpie, low-rank mass matrix", "with_nutpie", "nuts", {"low_rank": True})
HMC_CONDENSED = Entry(
    "NumPyro HMC, 3 steps, condensed rows", "with_numpyro", "hmc", {"leapfrog_steps": 3}, condensed=True
)
NUMPYRO_CONDENSED = Entry("NumPyro NUTS, condensed rows", "with_numpyro", "nuts", condensed=True)
NUTPIE_CONDENSED = Entry("nutpie, condensed rows", "with_nutpie", "nuts", condensed=True)

LONG_RUNS = {
    BIOASSAY: {
        FIT: Length(4, 50, 4000),
        LONG_FIT: Length(4, 50, 100_000),
        WALK: Length(512, 100, 2000),
        FOUR_WALKS: Length(4, 1000, 10_000),
        HMC: Length(512, 50, 1000),
        FOUR_HMC: Length(4, 200, 2000),
        EMCEE: Length(256, 150, 2000),
        EMCEE_DE: Length(256, 100, 1000),
        PYMC: Length(4, 300, 3000),
        NUMPYRO: Length(128, 100, 1000),
        NUMPYRO_HMC[3]: Length(512, 100, 2000),
        NUMPYRO_HMC[4]: Length(512, 100, 2000),
        NUTPIE: Length(4, 200, 20_000),
        NUTPIE_LOW_RANK: Length(4, 200, 20_000),
    },
    SUBJECTS: {
        FIT: Length(4, 50, 4000),
        LONG_FIT: Length(4, 50, 100_000),
        WALK: Length(64, 100, 2000),
        FOUR_WALKS: Length(4, 1000, 10_000),
        HMC: Length(32, 100, 2000),
        FOUR_HMC: Length(4, 200, 2000),
        EMCEE: Length(128, 150, 2000),
        EMCEE_DE: Length(128, 100, 1000),
        PYMC: Length(4, 300, 3000),
        NUMPYRO: Length(4, 200, 5000),
        NUMPYRO_HMC[3]: Length(16, 100, 2000),
        NUMPYRO_HMC[4]: Length(16, 100, 2000),
        NUTPIE: Length(4, 200, 5000),
        NUTPIE_LOW_RANK: Length(4, 200, 5000),
        HMC_CONDENSED: Length(64, 100, 2000),
        NUMPYRO_CONDENSED: Length(64, 100, 1000),
        NUTPIE_CONDENSED: Length(4, 200, 20_000),
    },
}

NUTS = [NUMPYRO, NUTPIE, NUTPIE_LOW_RANK]
ON_RAW_ROWS = [*NUMPYRO_HMC.values(), *NUTS]  # emcee and PyMC are far behind these
ON_CONDENSED_ROWS = [HMC_CONDENSED, NUMPYRO_CONDENSED, NUTPIE_CONDENSED]

# Ours, the rival's name, the peers of which the fastest counts, and the target on each table.
MATCHES = [
    (FIT, "the fastest peer", ON_RAW_ROWS, (2, 2)),
    (LONG_FIT, "the fastest peer", ON_RAW_ROWS, (None, None)),
    (FIT, "the fastest peer, on condensed rows", ON_CONDENSED_ROWS, (None, 2)),
    (FIT, "the fastest NUTS", NUTS, (25, 10)),
    (WALK, "emcee", [EMCEE], (20, 7)),
    (WALK, "emcee, DE move", [EMCEE_DE], (None, None)),
    (WALK, "PyMC Metropolis", [PYMC], (50, 30)),
    (HMC, "the fastest NUTS", NUTS, (1.5, 3)),
    (HMC, "NumPyro HMC", list(NUMPYRO_HMC.values()), (None, None)),
    (FOUR_HMC, "the fastest NUTS", NUTS, (None, None)),
]

# Just long enough for an ESS of 1,000 on either table; the fit keeps its default.
FIRST_RUNS = {
    FIT: Length(4, 50, 4000),
    WALK: Length(16, 200, 800),
    FOUR_HMC: Length(4, 100, 700),
    EMCEE_ALONE: Length(32, 150, 2400),
    PYMC: Length(4, 300, 5000),
    NUMPYRO: Length(4, 200, 900),
    NUTPIE: Length(4, 200, 900),
}

TREND_RUNS = {FOUR_HMC: Length(4, 400, 500), NUTPIE: Length(4, 400, 500)}
