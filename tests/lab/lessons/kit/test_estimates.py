import math

import pytest

from mcmc_lab.lessons.kit import Estimate, judge, number
from mcmc_lab.lessons.kit.estimates import to_its_error


@pytest.mark.parametrize(
    ("estimate", "trusted", "words"),
    [
        (Estimate("mean", 1.1, 0.05, 1.0, ess=500, rhat=1.002), True, "agrees"),
        (Estimate("mean", 1.3, 0.05, 1.0, ess=500, rhat=1.002), False, "6 Monte Carlo errors"),
        (Estimate("mean", 1.0, 0.05, 1.0, ess=300, rhat=1.002, chains=4), False, "aim for 400"),
        (Estimate("mean", 1.0, 0.05, 1.0, ess=500, rhat=1.05), False, "R-hat 1.050"),
        (Estimate("mean", 1.0, 2.0, 1.0, ess=6, rhat=1.742, chains=4), False, "R-hat 1.742"),
        (Estimate("5% quantile", 3.0, 0.0, 1.0), False, "stuck at a wrong value"),
        (Estimate("mean", 3.0, math.nan, 1.0), False, "undefined"),
        (Estimate("mean", 3.0, 0.05, None, ess=500, rhat=1.0), True, "no exact answer"),
    ],
)
def test_the_verdict_names_the_fault(estimate, trusted, words):
    verdict = judge([estimate])
    assert verdict.trusted == trusted and words in verdict.text


def test_numbers_are_written_for_reading():
    values = (None, math.nan, -0.0, -0.012345, 12345.6, 999.7)
    assert [*map(number, values)] == ["–", "undefined", "0", "−0.0123", "12,346", "1,000"]
    assert to_its_error(500.123456, 0.0042) == "500.1235"
    assert to_its_error(-0.00001, 0.12) == "0.00"
