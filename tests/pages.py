"""The names that links may give to a lesson's sections."""

from mcmc_lab.lesson_kit.closing import CLOSING_NAMES
from mcmc_lab.lessons import load


def sections(route):
    return [*(section.name for section in load(route).sections), *CLOSING_NAMES]
