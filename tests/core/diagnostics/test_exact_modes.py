import numpy as np
import pytest

from mcmc_core import summarise, target_from_formula
from mcmc_core.diagnostics.exact_modes import bulk_range, modes_in_a_plane, modes_on_a_line
from mcmc_core.teaching.catalogue import TARGETS


def marginal(formula):
    return target_from_formula(formula).truth.marginals[0]


@pytest.mark.parametrize(
    ("formula", "modes"),
    [
        ("0.7*dnorm(x) + 0.29*dnorm(x, -7) + 0.01*dnorm(x, 2.5, 0.002)", {-7: 0.29, 0: 0.7, 2.5: 0.01}),
        ("0.99/(pi*(1+x^2)) + 0.01*dnorm(x, 80, 2)", {0: 0.99, 80: 0.01}),
        ("1/(1+x^2)", {}),
        ("dgamma(x, 0.2, 1)", {}),
        ("0<x<1", {}),
    ],
)
def test_the_modes_of_a_mixture_have_its_places_and_weights(formula, modes):
    found = sorted(modes_on_a_line(marginal(formula)), key=lambda mode: mode.points[0, 0])
    assert [mode.points[0, 0] for mode in found] == pytest.approx(list(modes), abs=0.3)
    assert [mode.mass for mode in found] == pytest.approx(list(modes.values()), rel=0.1)


@pytest.mark.parametrize("name", ["banana", "ring", "funnel", "heavy-tails"])
def test_a_curved_or_heavy_target_has_no_second_mode(name):
    assert modes_in_a_plane(TARGETS[name].build()) == []


def test_the_range_of_a_picture_takes_in_a_far_mode_but_not_a_heavy_tail():
    low, high = bulk_range(marginal("0.99/(pi*(1+x^2)) + 0.01*dnorm(x, 80, 2)"))
    assert -20 < low < -6 and 82 < high < 90


def test_draws_that_miss_a_mode_inside_a_ring_do_not_agree():
    target = target_from_formula("exp(-(sqrt(x^2+y^2)-3)^2/0.1) + 0.3*exp(-(x^2+y^2)/0.1)")
    draws = target.truth.draw(np.random.default_rng(1), 3000)
    assert summarise(draws[None], target=target).verdict == "agrees"
    ring = draws[np.hypot(*draws.T) > 1.5]
    for count, verdict in (500, "too_short"), (len(ring), "disagrees"):
        summary = summarise(ring[None, :count], target=target)
        assert summary.verdict == verdict and "the mode near x = " in summary.warnings[0].message
