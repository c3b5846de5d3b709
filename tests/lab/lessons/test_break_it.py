import pytest
from numpy.testing import assert_allclose

from mcmc_lab.lessons.break_it import LESSON
from mcmc_lab.lessons.break_it.cases import CASES


@pytest.mark.parametrize(
    ("mistake", "limit"),
    [
        ("no-hastings", [0.462, 0.346, 0.192]),
        ("dropped-rejections", [0.286, 0.357, 0.357]),
        ("stale-gibbs", [0]),
    ],
)
def test_the_switch_moves_the_run_from_the_right_distribution_to_the_wrong_one(mistake, limit):
    right, wrong = (
        LESSON.run(LESSON.settings({"mistake": mistake, CASES[mistake].switch: on})) for on in (False, True)
    )
    assert all(e.errors_off < 4 for e in right.estimates)
    assert wrong.verdict.text.startswith("Do not trust")
    assert_allclose(wrong.detail.wrong, limit, atol=5e-4)
    for estimate, value in zip(wrong.estimates[-len(limit) :], limit, strict=True):
        assert estimate.value == pytest.approx(value, abs=4 * estimate.mcse)


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_exactly_one_line_is_marked(case):
    assert [line[0] for line in case.diff().splitlines() if line[0] != " "] == ["-", "+"]
    assert [answer.why_wrong for answer in case.predictions].count(None) == 1
