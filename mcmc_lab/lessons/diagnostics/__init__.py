"""When can a chain be trusted? Four chains, the usual checks, and the ways in which they fail."""

from mcmc_lab.lessons.diagnostics.exercises import EXERCISES
from mcmc_lab.lessons.diagnostics.live import run
from mcmc_lab.lessons.diagnostics.scenarios import FAILURES
from mcmc_lab.lessons.diagnostics.settings import CONTROLS
from mcmc_lab.lessons.kit import Lesson

LESSON = Lesson(route="diagnostics", controls=CONTROLS, run=run, scenarios=FAILURES, exercises=EXERCISES)
