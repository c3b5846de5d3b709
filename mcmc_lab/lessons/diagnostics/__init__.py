"""When can a chain be trusted? Four chains, the usual checks, and the ways in which they fail."""

from mcmc_core.diagnostics.chains import Ranked, scale_reduction
from mcmc_core.diagnostics.correlation import correlation_time, effective_size
from mcmc_lab.lesson_kit import Lesson
from mcmc_lab.lessons.diagnostics.exercises import EXERCISES
from mcmc_lab.lessons.diagnostics.live import run
from mcmc_lab.lessons.diagnostics.scenarios import FAILURES, PATIENTS
from mcmc_lab.lessons.diagnostics.sections import INTRODUCTION, MATHS, READING, SECTIONS
from mcmc_lab.lessons.diagnostics.settings import CONTROLS
from mcmc_lab.lessons.diagnostics.story import story

LESSON = Lesson(
    route="diagnostics",
    story=story,
    introduction=INTRODUCTION,
    controls=CONTROLS,
    scenarios=(PATIENTS, *FAILURES),
    opens_on=PATIENTS.id,
    run=run,
    sections=SECTIONS,
    maths=MATHS,
    source=[Ranked.rhat, scale_reduction, effective_size, correlation_time],
    exercises=EXERCISES,
    reading=READING,
)
