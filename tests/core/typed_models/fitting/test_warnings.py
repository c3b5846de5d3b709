"""Posteriors that must not end in a clean-looking table, and the options that bound a run."""

import numpy as np
import pytest

from mcmc_core import InputError, fit_model
from mcmc_core.typed_models.fitting import run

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
    (only,) = fit_model(text, data).warnings
    assert only.code == "improper_posterior" and f" {named}" in only.message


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
    fit = fit_model(text, {"t": t, "y": 9 * np.exp(-t) + 0.3 * X, "round": np.round(np.exp(2 + 2 * X))})
    assert codes(fit) == ["improper_tail"] and f"prior of {named} is" in fit.warnings[0].message


def test_an_effect_for_every_row_is_not_called_improper():
    text = "y ~ normal(a[row], s); a[row] ~ normal(5, t); t ~ half_normal(5); s ~ half_normal(5)"
    first = fit_model(text, {"y": Y, "row": range(50)}, sampler="mala", draws=100).warnings[0]
    assert first.code == "unidentified" and first.message.startswith("a has a parameter for every row")


def test_an_unidentified_posterior_gets_one_short_run(monkeypatch):
    asked, real = [], run.run_until_converged

    def counted(kernel, **options):
        asked.append(options["chains"] * options["max_draws"])
        return real(kernel, **options | {"warmup": 10, "min_draws": 20, "max_draws": 20})

    monkeypatch.setattr(run, "run_until_converged", counted)
    fit = fit_model("y ~ normal(5 + a*b*x, 1); a ~ normal(0, 3); b ~ normal(0, 3)", DATA, sampler="nuts")
    assert codes(fit)[0] == "unidentified" and asked == [8000]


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


def test_a_second_mode():
    assert codes(fit_model("y ~ normal(a^2, 2); a ~ normal(0, 9)", DATA)) == ["several_modes"]


@pytest.mark.parametrize(
    ("text", "data"),
    [
        (MEAN_AND_SD, {"y": Y[:6]}),
        (LOGISTIC.format("first", "x"), DATA),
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


def test_a_run_that_cannot_pass_says_why_it_stopped(monkeypatch):
    monkeypatch.setattr(run, "MAX_VALUES", 4 * 2 * 1100)
    fit = fit_model(MEAN_AND_SD, DATA, sampler="random-walk")
    assert codes(fit)[0] == "stopped_early" and "most draws" in fit.warnings[0].message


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
