import json
import math
import runpy
import shlex

import numpy as np
import pytest

from mcmc_core.integrals import Integral
from mcmc_lab.cli import main
from mcmc_lab.lessons import story_of
from mcmc_lab.lessons.variance_reduction import LESSON, sections
from mcmc_lab.lessons.variance_reduction.examples import ARCH, BELL, CIRCLE
from mcmc_lab.lessons.variance_reduction.story import experiments, with_strata, with_tilt
from tests.outcomes import assert_sound

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}


def run(scenario="pi", **changes):
    return LESSON.run(LESSON.settings({**SCENARIOS[scenario], **changes}))


def test_each_trick_narrows_the_answers_around_pi_as_much_as_the_story_says():
    circle = Integral(CIRCLE, bounds=[(0, 1)])
    plain, mirrored, _, control = experiments(circle).values()
    assert circle.function.exact == pytest.approx(math.pi)
    for better in (mirrored, control, with_strata(circle, 24)):
        assert better.x.shape == plain.x.shape
        assert abs(better.estimates.mean() - math.pi) < 4 * better.method.se
        assert (
            3 < better.worth(plain) == pytest.approx(plain.estimates.var() / better.estimates.var(), rel=0.4)
        )


def test_mirrors_double_the_variance_on_the_arch():
    arch = Integral(ARCH, bounds=[(0, 1)])
    plain, mirrored, *_ = experiments(arch).values()
    assert arch.function.exact == pytest.approx(math.pi)
    assert mirrored.worth(plain) == pytest.approx(0.5, abs=0.07)


def test_the_answers_gather_on_the_truth_only_at_the_right_tilt():
    rare = Integral("x > 4.5", under=BELL)
    none, right, far = (with_tilt(rare, centre).estimates / 3.3977e-6 for centre in (0, 4.5, 8))
    assert np.median(none) == 0
    assert np.mean(np.abs(right - 1) < 0.25) > 0.8 > 0.2 > np.mean(np.abs(far - 1) < 0.25)


def test_the_code_of_the_story_gives_its_answers(tmp_path, capsys):
    (code,) = (beat.code for beat in story_of("variance_reduction") if beat.code)
    (tmp_path / "tricks.py").write_text(code.replace("default_rng()", "default_rng(0)"))
    runpy.run_path(str(tmp_path / "tricks.py"))
    *pis, flood = map(float, capsys.readouterr().out.split())
    assert np.all(np.abs(np.array(pis) - math.pi) < [0.7, 0.4, 0.07, 0.14])
    assert flood == pytest.approx(3.4e-6, rel=0.6)


def test_a_method_with_no_error_bar_is_not_trusted():
    assert run("flood").verdict.trusted
    assert not run("flood", method="direct").verdict.trusted
    assert not run("thin-tails").verdict.trusted


@pytest.mark.parametrize(
    "changes",
    [
        {"function": "exp(-x^2)", "bounds": "0, inf", "proposal": "dexp(x)", "control": ""},
        {"function": "k", "under": "dpois(k, 3)", "bounds": "", "control": "k^2"},
        {"function": "log(x)", "method": "rejection", "proposal": "1"},
        {"function": "x", "control": "x"},
    ],
)
def test_any_typed_integral_gets_its_pictures(changes):
    assert_sound(run(**changes))


def test_the_command_gives_the_numbers_of_the_page(capsys):
    settings, outcome = LESSON.settings(SCENARIOS["ln2"]), run("ln2")
    _, code = sections.command.blocks(outcome, settings)
    assert main([*shlex.split(code.text)[1:], "--json"]) == 0
    methods = json.loads(capsys.readouterr().out)["methods"]
    assert [each["estimate"] for each in methods.values()] == [each.value for each in outcome.estimates]
