import re
from fractions import Fraction

import pytest
from numpy.testing import assert_allclose

from mcmc_core.base import InputError
from mcmc_lab.lessons.chains_to_mcmc import LESSON

SCENARIOS = {scenario.id: scenario.values for scenario in LESSON.scenarios}


def run(**changes):
    return LESSON.run(LESSON.settings(changes))


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_keeps_the_target_and_only_a_sweep_breaks_the_balance(name):
    balance = "fails" if name == "systematic-scan" else "holds"
    assert f"πP = π holds, and detailed balance {balance}" in run(**SCENARIOS[name]).remarks[-1]


def test_the_constant_cancels():
    assert_allclose(run(**SCENARIOS["constant"]).detail.chain.matrix, run().detail.chain.matrix)


def test_the_diagonal_is_told_as_rejected_mass():
    assert run().detail.workings[2][2] == "Staying in C: 0 proposed, plus 3/10 + 1/5 rejected. P = 1/2."


@pytest.mark.parametrize("method", ["random-scan", "systematic-scan"])
def test_the_arithmetic_in_each_gibbs_working_is_right(method):
    for row in run(method=method, joint="a,1,2\nb,3,4").detail.workings:
        for working in row:
            terms, result = re.search(r"P = (.*) = (.*)\.$", working).groups()
            products = (map(Fraction, term.split("×")) for term in terms.split("+"))
            assert sum(a * b for a, b in products) == Fraction(result)


@pytest.mark.parametrize(
    "changes", [SCENARIOS["one-way"], {"method": "random-scan", "joint": "a,1,0\nb,0,1"}]
)
def test_a_chain_that_cannot_cross_the_target_is_not_trusted(changes):
    assert "cannot travel" in run(**changes).verdict.text


def test_a_state_of_weight_zero_is_never_visited():
    outcome = run(weights="A,0,0,1/2,1/2\nB,1,1/2,0,1/2\nC,3,1/2,1/2,0")
    assert outcome.estimates[0].value == 0
    assert outcome.estimates[2].errors_off < 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weights": "A,-1,0,1\nB,1,1,0"}, "weight"),
        ({"weights": "A,0,0,1\nB,0,1,0"}, "one must be above 0"),
        ({"weights": "A,1,0,1\nB,1,1/2,0"}, r"Row 2 \(B\) sums to 0.5"),
        ({"method": "random-scan", "joint": "a,1,1\nb,0,0"}, "conditional is undefined"),
    ],
)
def test_refusals_name_the_cause(changes, message):
    with pytest.raises(InputError, match=message):
        run(**changes)
