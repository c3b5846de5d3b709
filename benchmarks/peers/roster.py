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
NUMPYRO_CONDENSED = Entry("NumPyro, condensed rows", "with_numpyro", "nuts", condensed=True)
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
        NUTPIE: Length(4, 200, 20_000),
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
        NUTPIE: Length(4, 200, 5000),
        NUMPYRO_CONDENSED: Length(64, 100, 1000),
        NUTPIE_CONDENSED: Length(4, 200, 20_000),
    },
}

# Ours, the rival's name, the peers of which the fastest counts, and the target on each table.
MATCHES = [
    (WALK, "emcee", [EMCEE], (20, 7)),
    (WALK, "PyMC Metropolis", [PYMC], (50, 30)),
    (HMC, "the faster NUTS", [NUMPYRO, NUTPIE], (1.5, 3)),
    (FIT, "the faster NUTS", [NUMPYRO, NUTPIE], (25, 10)),
    (LONG_FIT, "the faster NUTS", [NUMPYRO, NUTPIE], (None, None)),
    (FIT, "the faster NUTS, on condensed rows", [NUMPYRO_CONDENSED, NUTPIE_CONDENSED], (None, 10)),
    (WALK, "emcee, DE move", [EMCEE_DE], (None, None)),
    (FOUR_HMC, "the faster NUTS", [NUMPYRO, NUTPIE], (None, None)),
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
