import numpy as np
import pytest

from mcmc_core import fit_model
from mcmc_core.base import InputError, Trace
from mcmc_core.diagnostics import summarise
from tests.core.diagnostics.series import ar1


def codes(draws):
    return [warning.code for warning in summarise(draws).warnings]


def test_estimates_use_every_draw():
    draws = np.exp(ar1(0.2, (2, 3, 1001))).transpose(1, 2, 0)
    summary = summarise(draws, names=["a", "b"])
    b, column = summary.parameters["b"], draws[:, :, 1]
    expected = [column.mean(), column.std(ddof=1), *np.quantile(column, [0.025, 0.5, 0.975])]
    assert [b.mean, b.sd, b.q025, b.q50, b.q975] == pytest.approx(expected, rel=1e-12)
    assert summary.warnings == ()


def test_a_constant_has_a_mean_but_no_ess():
    summary = summarise(np.full(2000, 0.1))
    x = summary.parameters["x"]
    assert (x.mean, x.sd, x.undefined) == (0.1, 0, "stuck")
    assert np.isnan([x.ess_bulk, x.ess_tail, x.rhat, x.mcse_mean]).all()
    assert "stuck" in summary.warnings[0].message


def test_a_missing_draw_spoils_only_its_own_parameter():
    draws = ar1(0, (4, 500, 2))
    draws[2, 7, 0] = np.nan
    first, second = summarise(draws).parameters.values()
    assert np.isnan([first.mean, first.rhat]).all()
    assert second.ess_bulk > 1000
    assert codes(draws) == ["missing_draws"]


def test_one_stuck_chain_among_good_ones_is_named():
    draws = ar1(0, (4, 500))
    draws[2] = 0.0
    warning = summarise(draws).warnings[0]
    assert warning.code == "stuck_chain"
    assert "chain 3 never moved" in warning.message


def test_an_event_that_is_never_seen_gets_a_bound_on_its_chance():
    fit = fit_model("Z ~ normal(0, 1); hit = Z > 4.5")
    assert fit.warnings == ()
    bound = int(min(fit.summary.parameters["Z"].ess_bulk, fit.summary.parameters["Z"].ess_tail) / 3)
    assert "hit is 0" in fit.summary.notes[0]
    assert f"below 1 in {bound:,}" in fit.summary.notes[0]


def test_a_chain_that_misses_a_rare_event_is_not_stuck_unless_nothing_in_it_moves():
    z = ar1(0, (4, 1000))
    z[:2, 500], z[2:] = 4, np.minimum(z[2:], 3)
    draws = np.stack([z, z > 3.5], axis=2)
    assert codes(draws) == []
    draws[3] = 0
    assert "stuck_chain" in codes(draws)


def test_a_constant_is_stuck_unless_it_is_derived_from_something_that_moves():
    draws = np.stack([ar1(0, (4, 500)), np.zeros((4, 500))], axis=2)
    assert codes(draws) == ["stuck"]
    assert codes(Trace(names=("z", "hit"), draws=draws, warmup=draws, derived=("hit",))) == []
    assert codes(Trace(names=("z", "hit"), draws=0 * draws, warmup=draws, derived=("hit",))) == ["stuck"]


def test_copies_of_one_chain_are_noticed():
    assert codes(np.tile(ar1(0, 1000), (4, 1))) == ["identical_chains"]


def test_a_trace_brings_its_names_and_divergences():
    draws = ar1(0, (4, 500))[:, :, None]
    summary = summarise(Trace(names=("mu",), draws=draws, warmup=draws[:, :0], divergences=7))
    assert list(summary.parameters) == ["mu"]
    assert [(w.code, w.message[:8]) for w in summary.warnings] == [("divergences", "7 of the")]


def test_warnings_are_summarised_with_the_worst_parameter_first():
    draws = ar1(0, (4, 100, 200))
    draws[0] += 2
    draws[0, :, 76] += 50
    draws[1, :, 76] -= 50
    assert codes(draws) == ["not_converged", "low_ess"]
    message = summarise(draws).warnings[0].message
    assert "for x77," in message
    assert "197 more" in message


@pytest.mark.parametrize(
    ("draws", "names", "cause"),
    [
        ([[1, 2, 3], [1, 2]], None, "equal length"),
        (["a", "b"], None, "real numbers"),
        (np.ones(9) * 1j, None, "real numbers"),
        ([], None, "shape"),
        (3.0, None, "shape"),
        (np.ones((1000, 5)), None, r"draws\[None\]"),
        (np.ones((2, 9, 2)), ["a"], "2 different names"),
        (np.ones((2, 9, 2)), ["a", "a"], "2 different names"),
        (np.ones((2, 9, 2)), "ab", "2 different names"),
    ],
)
def test_bad_input_is_refused(draws, names, cause):
    with pytest.raises(InputError, match=cause):
        summarise(draws, names=names)
