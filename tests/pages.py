"""The names that links may give to a lesson's sections."""

from mcmc_lab.lessons.kit.closing import CLOSING_NAMES
from mcmc_lab.lessons.syllabus import load


def sections(route):
    return [*(section.name for section in load(route).sections), *CLOSING_NAMES]
