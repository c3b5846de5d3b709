"""Posteriors that must not end in a clean-looking table, and the options that bound a run."""

import re

import numpy as np
import pytest

from mcmc_core import InputError, NoAnswerError, fit_model
from mcmc_core.base import Notice
from mcmc_core.diagnostics import ParameterSummary, Summary
from mcmc_core.typed_models.fitting import run
from mcmc_core.typed_models.fitting.diagnosis import allowing_for_chance

_rng = np.random.default_rng(1)
X, G = _rng.normal(size=50), np.arange(50) % 6
Y = 5 + 2 * X + _rng.normal(size=50)
DATA = {"x": X, "y": Y, "g": G, "twice": 2 * X, "split": X > 0.2, "first": G == 0, "some": (G == 0) | (X > 0)}
LOGISTIC = "{} ~ bernoulli(p); logit(p) = a + b*{}; a ~ flat(); b ~ flat()"
MEAN_AND_SD = "y ~ normal(m, s); m ~ flat(); s ~ half_flat()"


def codes(fit):
    return [warning.code for warning in fit.warnings]


@pytest.mark.parametrize(
    ("text", "data", "named"),
    [
        ("y ~ normal(a + b, 1); a ~ flat(); b ~ flat()", DATA, "a and b"),
        ("y ~ normal(m + a[g], 1); m ~ flat(); a[g] ~ flat()", DATA, "m, a[0]"),
        ("y ~ normal(a, 1); a ~ flat(); spare ~ half_flat()", DATA, "spare"),
        ("a ~ flat()", None, "a"),
        (LOGISTIC.format("split", "x"), DATA, "b"),
        (LOGISTIC.format("some", "first"), DATA, "b"),
        ("k ~ poisson(exp(a)); a ~ flat()", {"k": [0, 0, 0]}, "a"),
        (MEAN_AND_SD, {"y": [1, 2]}, "s"),
        ("3 ~ uniform(0, top); top ~ half_flat()", None, "top"),
        ("3 ~ uniform(0, top); top ~ flat()", None, "top"),
        ("y ~ normal(a + b*(x > c), 1); a ~ flat(); b ~ normal(0, 5); c ~ flat()", DATA, "c"),
        ("k ~ neg_binomial_2(3, phi); phi ~ half_flat()", {"k": [2, 3, 4, 1, 5]}, "phi"),
        ("y ~ student_t(df, 5 + 2*x, s); df ~ half_flat(); s ~ half_normal(3)", DATA, "df"),
        (
            "y ~ normal(t[g], 1); t[g] ~ normal(m, s); m ~ flat(); s ~ half_flat()",
            {"y": [1, 2], "g": [1, 2]},
            "s",
        ),
        ("y ~ normal(m, s); m ~ normal(0, 9); s ~ half_normal(1)", {"y": [3.0] * 10}, "s"),
    ],
)
def test_an_improper_posterior(text, data, named):
    with pytest.raises(InputError, match=f"posterior is improper.* {re.escape(named)}"):
        fit_model(text, data, draws=400)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("round ~ neg_binomial_2(m, phi); m ~ half_flat(); phi ~ half_flat()", "phi"),
        ("y ~ normal(9*exp(-k*t), 0.3); k ~ half_flat()", "k"),
        ("y ~ normal(9*exp(-k*t), 0.3); k ~ flat()", "k"),
    ],
)
def test_a_likelihood_that_levels_off_far_from_its_peak(text, named):
    t = np.linspace(0.1, 5, 50)
    with pytest.raises(InputError, match=f"improper: the prior of {named} is flat"):
        fit_model(text, {"t": t, "y": 9 * np.exp(-t) + 0.3 * X, "round": np.round(np.exp(2 + 2 * X))})


def test_an_effect_for_every_row_is_not_called_improper():
    text = "y ~ normal(a[row], s); a[row] ~ normal(5, t); t ~ half_normal(5); s ~ half_normal(5)"
    first = fit_model(text, {"y": Y, "row": range(50)}, sampler="mala", draws=100).warnings[0]
    assert first.code == "unidentified" and "an effect for each row, a," in first.message


def test_a_line_through_two_points_is_proper():
    text = "y ~ normal(a + b*x, s); a ~ normal(0, 100); b ~ normal(0, 100); s ~ half_normal(1)"
    fit = fit_model(text, {"y": [1, 3], "x": [0, 1]})
    assert fit.summary.parameters["s"].mean == pytest.approx(np.sqrt(2 / np.pi), abs=0.1)  # its prior's


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "y ~ normal(a + b*x, s); a ~ normal(0, 1.0E-6); b ~ normal(0, 1.0E-6); s ~ gamma(0.001, 0.001)",
            "put a and b far .* precision of 1e-06, write 1000",
        ),
        ("y ~ normal(5 + b*x, 1); b ~ normal(0, 1e-12)", "put b far"),
        ("y ~ normal(a[g], 2); a[g] ~ normal(0, 0.001)", "put a far"),
        ("7 ~ normal(m, 1); m ~ normal(0, 1)", "put m far .* widen"),
        ("y ~ normal(5, s); s ~ half_normal(0.01)", "put s far"),
        ("y ~ normal(5, s); s ~ uniform(0, 1.5)", "s pile up at 1.5"),
    ],
)
def test_prior_and_data_conflict(text, said):
    (only,) = fit_model(text, DATA).warnings
    assert only.code == "prior_conflict" and re.search(said, only.message)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("y ~ normal(a + b, 1); a ~ normal(0, 9); b ~ normal(0, 9)", "a and b"),
        ("y ~ normal(c + a*x + b*twice, 1); a ~ normal(0, 1); b ~ normal(0, 1); c ~ flat()", "a and b"),
        ("y ~ normal(a*b*x, 5); a ~ normal(2, 0.3); b ~ lognormal(0, 0.2)", "a and b"),
        ("y ~ normal(c + a[g], 2); a[g] ~ normal(m, 1); m ~ normal(0, 9); c ~ normal(0, 9)", "m and c"),
        ("y ~ normal(c + a[g], 2); a[g] ~ normal(0, 1000); c ~ normal(0, 1000)", "c, a[0]"),
        ("y ~ normal(a, 1); a ~ normal(0, 9); spare ~ normal(0, 1)", "nothing about spare"),
    ],
)
def test_an_unidentified_posterior(text, named):
    first = fit_model(text, DATA, draws=400).warnings[0]
    assert first.code == "unidentified" and named in first.message


def test_too_many_modes_give_no_answer():
    text, data = "y ~ normal(m[g]^2, 0.3); m[g] ~ normal(1, 2)", {"y": [9] * 6, "g": range(6)}
    with pytest.raises(NoAnswerError, match="more than 16 modes"):
        fit_model(text, data)


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (MEAN_AND_SD, {"y": Y[:6]}),
        (LOGISTIC.format("first", "x"), DATA),
        ("y ~ laplace(a + b*x, s); a ~ flat(); b ~ flat(); s ~ half_flat()", DATA),
        ("y ~ normal(m, s); m ~ normal(0, 1000); s ~ uniform(0, 100)", {"y": Y / 1e4}),
        ("y ~ normal(m, s); m ~ normal(0, 2); s ~ gamma(0.001, 0.001)", DATA),
        ("0 ~ binomial(5000, p); p ~ uniform(0, 1)", None),
        ("z ~ normal(0, 1); hit = z > 4.5", None),
        ("y ~ normal(c + a[g], 2); a[g] ~ normal(0, 1); c ~ flat()", DATA),
        (
            "y ~ normal(c + a[g], 2); a[g] ~ normal(0, t); t ~ half_flat(); c ~ flat(); new ~ normal(c, t)",
            DATA,
        ),
        ("y ~ normal(a^2, 2); a ~ half_normal(9)", DATA),
        ("y ~ normal(a + b*(x > c), 2); a ~ flat(); b ~ normal(0, 9); c ~ uniform(-1, 1)", DATA),
    ],
)
def test_their_sound_neighbours_get_no_warning(text, data):
    assert codes(fit_model(text, data)) == []


def test_a_run_that_cannot_pass_gives_its_draws_and_no_estimates(monkeypatch):
    monkeypatch.setattr(run, "MAX_VALUES", 4 * 2 * 1100)
    with pytest.raises(NoAnswerError, match=r"most draws .* ESS is below") as caught:
        fit_model(MEAN_AND_SD, DATA, sampler="random-walk")
    assert codes(caught.value)[0] == "stopped_early" and caught.value.trace.draws.shape == (4, 100, 2)
    assert "low_ess" in codes(fit_model(MEAN_AND_SD, DATA, sampler="random-walk", draws=400))


@pytest.mark.parametrize(
    ("names", "rhats", "passes"),
    [(300, [1.012, 1.015], True), (50, [1.012], False), (300, [1.012] * 4, False), (300, [1.05], False)],
)
def test_among_many_names_a_few_r_hats_may_be_high_by_chance(names, rhats, passes):
    parameters = {
        str(i): ParameterSummary(rhat=r) for i, r in enumerate(rhats + [1.0] * (names - len(rhats)))
    }
    allowed = allowing_for_chance(Summary(parameters, (Notice("not_converged", ""),)))
    assert (not allowed.warnings, bool(allowed.notes)) == (passes, passes)


def test_a_model_that_nothing_satisfies_names_the_row():
    with pytest.raises(InputError, match=r"Line 1: the mean .* in row 2"):
        fit_model("y ~ normal(b*log(x), 1); b ~ normal(1, 1)", {"y": [1, 2], "x": [1, 0]})


def test_draws_chains_seed_and_progress():
    shares = []
    first, again, other = (
        fit_model(MEAN_AND_SD, DATA, draws=100, chains=3, seed=seed, progress=shares.append)
        for seed in (1, 1, 2)
    )
    assert first.trace.draws.shape == (3, 34, 2) and "low_ess" in codes(first)
    assert np.array_equal(first.trace.draws, again.trace.draws)
    assert not np.array_equal(first.trace.draws, other.trace.draws)
    assert shares[-1] == 1 and min(shares) >= 0


def test_the_time_limit_and_a_stop():
    with pytest.raises(InputError, match="limit of 1e-09 seconds"):
        fit_model(MEAN_AND_SD, DATA, max_seconds=1e-9)

    def stop(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_model(MEAN_AND_SD, DATA, progress=stop)


@pytest.mark.parametrize(
    "options",
    [
        {"sampler": "stan"},
        {"draws": 0},
        {"draws": 10**9},
        {"chains": 2.5},
        {"chains": 999},
        {"seed": None},
        {"form": "x"},
        {"progress": 1},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        fit_model(MEAN_AND_SD, DATA, **options)
