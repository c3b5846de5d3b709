"""Leave-one-out and the marginal likelihood, against their closed forms."""

import numpy as np
import pytest
from scipy import special, stats

from mcmc_core import InputError, compare_models, fit_model
from mcmc_core.typed_models.language import read_model
from mcmc_core.typed_models.predictive.comparison import check_comparable

RNG = np.random.default_rng(0)
X, G = RNG.normal(size=40), np.arange(40) % 8
DATA = {"x": X, "g": G, "y": RNG.normal(1 + 2 * X + RNG.normal(size=8)[G], 1)}


def exact_scores(covariance):
    """Of y ~ N(0, covariance): each row's log density given the others, and the log density of all."""
    y, precision = DATA["y"], np.linalg.inv(covariance)
    variance = 1 / np.diag(precision)
    each = stats.norm(0, np.sqrt(variance)).logpdf(variance * (precision @ y))
    return each, stats.multivariate_normal(cov=covariance).logpdf(y)


def assert_evidence(score, exact):
    assert 0 < score.log_evidence_se < 0.05 and abs(score.log_evidence - exact) < 4 * score.log_evidence_se


def scores_of(text, data=None):
    return compare_models({"only": fit_model(text, data)})[0]


def test_normal_models_are_ranked_by_their_exact_scores():
    line = "b ~ normal(0, 3); m ~ normal(0, 2); y ~ normal(m + b*x{}, 1.5)"
    texts = {"line": line.format(""), "groups": line.format(" + a[g]") + "; a[g] ~ normal(0, 1)"}
    ranking = compare_models({name: fit_model(text, DATA, draws=8000) for name, text in texts.items()})
    shared = 4 + 9 * np.outer(X, X) + 2.25 * np.eye(40)
    exact = {"line": exact_scores(shared), "groups": exact_scores(shared + (G[:, None] == G))}
    assert [each.model for each in ranking] == sorted(exact, key=lambda name: -exact[name][0].sum())
    for each in ranking:
        pointwise, evidence = exact[each.model]
        behind = exact[ranking[0].model][0] - pointwise
        figures = pointwise.sum(), np.sqrt(40) * pointwise.std(), behind.sum(), np.sqrt(40) * behind.std()
        assert (each.elpd, each.se, each.difference, each.difference_se) == pytest.approx(figures, abs=0.2)
        assert each.unreliable == 0
        assert_evidence(each, evidence)
    assert list(ranking.to_frame().index) == [each.model for each in ranking]


def test_the_evidence_of_a_hierarchy_with_an_unknown_scale():
    text = "y ~ normal(a[g] + 2*x, 1); a[g] ~ normal(1, tau); tau ~ half_normal(1)"
    taus, residuals = np.arange(0.005, 5, 0.01), DATA["y"] - 2 * X - 1
    logs = [
        stats.multivariate_normal(cov=np.eye(40) + t**2 * (G[:, None] == G)).logpdf(residuals) for t in taus
    ]
    assert_evidence(scores_of(text, DATA), special.logsumexp(logs + stats.halfnorm.logpdf(taus), b=0.01))


def test_censored_times_have_their_exact_scores():
    t, died = np.array([1.0, 2, 3, 3, 3, 0.5]), np.array([1, 1, 0, 0, 1, 1])

    def evidence(kept):
        a, b = 6 + died[kept].sum(), 6 + t[kept].sum()
        return special.gammaln(a) - a * np.log(b) - special.gammaln(6) + 6 * np.log(6)

    score = scores_of(
        "t ~ right_censored(exponential(r), died == 0); r ~ gamma(6, 6)", {"t": t, "died": died}
    )
    assert_evidence(score, whole := evidence(t > 0))
    assert score.elpd == pytest.approx(sum(whole - evidence(np.arange(6) != i) for i in range(6)), abs=0.1)


def test_a_mixture_sums_out_its_labels_and_a_constraint_rescales_its_prior():
    y, grid = np.array([-2.1, -1.4, -1.9, 1.2, 2.3, 0.4, 1.8, -0.9]), np.arange(-7, 7, 0.05)
    low, high = grid[:, None, None], grid[None, :, None] + 0.025
    rows = (stats.norm.pdf(y, low) + stats.norm.pdf(y, high)) / 2
    joint = (
        2
        * (low < high)
        * stats.norm.pdf(low, 0, 2)
        * stats.norm.pdf(high, 0, 2)
        * rows.prod(2, keepdims=True)
    )
    text = """y ~ normal(ifelse(z[row], b, a), 1); z[row] ~ bernoulli(0.5)
        a ~ normal(0, 2); b ~ normal(0, 2); a < b"""
    score = scores_of(text, {"y": y})
    assert_evidence(score, np.log(joint.sum() * 0.05**2))
    assert score.elpd == pytest.approx(np.log(joint.sum() / (joint / rows).sum((0, 1))).sum(), abs=0.15)


def test_a_model_with_only_a_discrete_unknown_has_exact_scores():
    y, n = np.array([60, 19, 40, 42]), np.arange(1, 201)[:, None]
    rows = (y <= n) / n
    score = scores_of("y = [60, 19, 40, 42]; y ~ discrete_uniform(1, N); N ~ discrete_uniform(1, 200)")
    without = [np.delete(rows, i, 1).prod(1).mean() for i in range(4)]
    assert score.log_evidence == pytest.approx(whole := np.log(rows.prod(1).mean()))
    assert score.elpd == pytest.approx(np.sum(whole - np.log(without)))


def test_a_row_that_decides_the_fit_is_named():
    outlier = scores_of("y ~ normal(m, s); m ~ normal(0, 9); s ~ half_normal(9)", {"y": [*X[:12], 30]})
    assert (outlier.unreliable, outlier.unreliable_rows) == (1, ("row 13",))
    assert "row 2" in scores_of("y = [1, 7, 2, 3]; y ~ uniform(0, top); top ~ uniform(0, 20)").unreliable_rows


@pytest.mark.parametrize(
    ("prior", "why"), [("m ~ flat()", "is flat"), ("m ~ normal(0, 1); target += -abs(m)", "target +=")]
)
def test_an_improper_prior_has_no_evidence(prior, why):
    ranking = compare_models({"only": fit_model(f"y ~ normal(m, 3); {prior}", DATA)})
    assert np.isnan(ranking[0].log_evidence) and np.isfinite(ranking[0].elpd) and why in ranking.notes[0]


@pytest.mark.parametrize(
    ("line", "changes", "message"),
    [
        ("log(y) ~ normal(m, 1)", {}, "write y ~ lognormal"),
        ("x ~ normal(m, 1)", {}, "One observes y, and the other x"),
        ("y ~ normal(m, 1); x ~ normal(m, 1)", {}, "and the other x and y"),
        ("y ~ normal(m, 1)", {"y": [1, None, 3]}, "Only one of them uses row 2"),
        ("y ~ normal(m, 1)", {"y": [3, 2, 1]}, "different values of y"),
        ("y ~ poisson(exp(m))", {}, "probabilities"),
        ("y ~ right_censored(normal(m, 1), y > 2)", {}, "censor"),
        ("y ~ normal(m, 1); target += -(x - m)^2", {}, "data in target"),
    ],
)
def test_models_of_other_data_are_not_compared(line, changes, message):
    data = {"y": [1, 2, 3], "x": [4, 5, 7]}
    one = read_model("y ~ normal(m, 1); m ~ flat()", data)
    with pytest.raises(InputError, match=message):
        check_comparable({"one": one, "other": read_model(f"{line}; m ~ flat()", data | changes)})
