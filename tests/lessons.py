"""Running a lesson, and looking into its pictures."""

from functools import lru_cache

from mcmc_lab.lessons import story_of


def runs_of(lesson):
    """`run(scenario, **changes)`. Nothing changes an outcome, so tests that ask for the same one share it."""
    scenarios = {None: {}} | {scenario.id: scenario.values for scenario in lesson.scenarios}

    @lru_cache(maxsize=16)
    def outcome(settings):
        return lesson.run(dict(settings))

    def run(scenario=None, **changes):
        return outcome(tuple(lesson.settings({**scenarios[scenario], **changes}).items()))

    return run


def beats_of(route):
    return {beat.id: beat for beat in story_of(route)}


def layer(panel, label):
    return next(each for each in panel.layers if each.label == label)


def columns(panel, label):
    return layer(panel, label).columns()
