import numpy as np
import pytest
from scipy import signal, stats

from mcmc_core import InputError, Target, sample, summarise, target_from_formula

pytestmark = pytest.mark.filterwarnings("error")
NORMAL = target_from_formula("dnorm(mu, 0, 1) * dnorm(6.25, mu, 0.75)")  # N(4, 0.6²)


def correlated_normals(shape, rho=0.6, seed=0):
    noise = np.random.default_rng(seed).standard_normal((*shape[:-1], shape[-1] + 200))
    return signal.lfilter([(1 - rho**2) ** 0.5], [1, -rho], noise)[..., 200:]


def draws_of(distribution, **options):
    return distribution.ppf(stats.norm.cdf(correlated_normals((4, 2000), **options)))


def walk(log_density, start, step, steps=2000, chains=4):
    rng, x, path = np.random.default_rng(0), np.full(chains, float(start)), []
    for _ in range(steps):
        y = x + step * rng.standard_normal(chains)
        x = np.where(np.log(rng.random(chains)) < log_density(y) - log_density(x), y, x)
        path.append(x)
    return np.transpose(path)


def mistakes(summary):
    return [mistake.code for mistake in summary.likely_mistakes]


def test_right_draws_agree_and_come_with_the_exact_figures():
    summary = summarise(draws_of(stats.norm(4, 0.6)), target=NORMAL)
    exact = summary.exact["mu"]
    assert (summary.verdict, summary.warnings, summary.reference) == ("agrees", (), "quadrature")
    assert (exact.mean, exact.sd, exact.q975) == pytest.approx((4, 0.6, stats.norm(4, 0.6).ppf(0.975)))


@pytest.mark.parametrize(
    ("formula", "distribution", "decimals"),
    [
        ("dcauchy(x)", stats.cauchy(), 9),
        ("dlnorm(x)", stats.lognorm(1), 9),
        ("dgamma(x, 0.5)", stats.gamma(0.5), 2),
        ("dbeta(x, 9, 5)", stats.beta(9, 5), 2),
    ],
)
def test_heavy_tails_and_rounding_raise_no_alarm(formula, distribution, decimals):
    target = target_from_formula(formula)
    for seed in range(10):
        assert summarise(draws_of(distribution, seed=seed).round(decimals), target=target).verdict == "agrees"


@pytest.mark.parametrize(
    ("distribution", "words"),
    [
        (stats.norm(4.15, 0.6), "the mean of mu is 4.1"),
        (stats.norm(4, 0.75), "the sd of mu is 0.7"),
        (stats.norm(4, 0.45), "the sd of mu is 0.4"),
        (stats.uniform(4 - 0.6 * 3**0.5, 1.2 * 3**0.5), "% of the draws have mu"),
    ],
)
def test_with_no_evidence_of_a_known_mistake_it_says_only_what_differs(distribution, words):
    summary = summarise(draws_of(distribution), target=NORMAL)
    (warning,) = summary.warnings
    assert (warning.code, mistakes(summary)) == ("disagrees_with_exact", [])
    assert words in warning.message


def test_right_marginals_with_the_wrong_correlation_disagree():
    target = target_from_formula("dnorm(a) * dnorm(b, 0.6a, 0.8)")
    a, noise = correlated_normals((2, 4, 2000))
    right = summarise(np.dstack([0.6 * a + 0.8 * noise, a]), names=["B", "a"], target=target)
    assert (right.verdict, list(right.exact)) == ("agrees", ["a", "B"])
    (warning,) = summarise(np.dstack([a, noise]), target=target).warnings
    assert "correlation of a and b is" in warning.message and "should be 0.6." in warning.message


@pytest.mark.parametrize(
    "draws",
    [
        draws_of(stats.norm(4, 0.6))[:, :60],
        draws_of(stats.norm(4, 0.6), rho=0.995),
        np.tile(draws_of(stats.norm(4, 0.6))[:1, :600], (4, 1)),  # one chain, given four times
        np.full((4, 100), 4.0),
        [4.0],
    ],
)
def test_a_short_run_is_never_called_right(draws):
    summary = summarise(draws, target=NORMAL)
    assert (summary.verdict, summary.warnings[0].code) == ("too_short", "too_short_to_tell")


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e6, -1e150])
def test_a_few_wild_draws_cannot_hide_in_their_own_monte_carlo_error(bad):
    draws = draws_of(stats.norm(4, 0.6))
    draws[2, 700:705] = bad
    assert summarise(draws, target=NORMAL).verdict == "disagrees"


@pytest.mark.parametrize(
    ("log_density", "start", "expected", "words"),
    [
        (lambda x: -((x - 4) ** 2) / 0.72, 3, [], ""),
        (lambda x: -((x - 4) ** 2) / 0.72, -20, ["warmup_left_in"], "Discard at least"),
        (lambda x: -((x - 4) ** 2) / 0.36, 4, ["ratio_to_a_power"], "power of about 2"),
        (lambda x: -((x - 4) ** 2) / 0.36, 40, ["warmup_left_in", "ratio_to_a_power"], ""),
        (lambda x: -((x - 6.25) ** 2) / 1.125, 4, ["prior_left_out"], "without dnorm(mu, 0, 1)."),
        (lambda x: -((x - 3) ** 2) / 0.72, 3, [], ""),
    ],
)
def test_mistakes_are_named(log_density, start, expected, words):
    summary = summarise(walk(log_density, start, 1.4), target=NORMAL)
    assert mistakes(summary) == expected
    assert words in " ".join(warning.message for warning in summary.warnings)


def test_the_prior_is_sought_among_the_terms_of_a_plain_formula():
    target = target_from_formula("exp(-x^2/2 - (6.25-x)^2/1.125)")
    (mistake,) = summarise(walk(lambda x: -((x - 6.25) ** 2) / 1.125, 6, 1.8), target=target).likely_mistakes
    assert mistake.message.endswith("without -x^2/2.")


def test_a_walk_on_the_logit_without_its_jacobian():
    logits = walk(lambda u: 2 * u - 9 * np.logaddexp(0, u), 0, 2, 4000)
    summary = summarise(1 / (1 + np.exp(-logits)), target=target_from_formula("dbeta(p, 3, 8)"))
    assert "missing, for a proposal that steps in logit(p)" in summary.warnings[0].message


@pytest.mark.parametrize(("step", "code"), [(1.5, "disagrees_with_exact"), (0.7, "never_repeats")])
def test_dropped_rejections_show_in_the_moves_even_where_the_histogram_is_right(step, code):
    path = walk(lambda x: -((x - 4) ** 2) / 0.72, 4, step, 5000)
    summary = summarise([chain[np.diff(chain, prepend=0) != 0][:2000] for chain in path], target=NORMAL)
    assert (summary.warnings[0].code, mistakes(summary)) == (code, ["rejections_dropped"])


def test_right_samplers_that_never_repeat_are_not_accused():
    thinned = walk(lambda x: -((x - 4) ** 2) / 0.72, 4, 0.35, 10_000)[:, ::5]
    for draws in (thinned, sample(NORMAL, sampler="slice", draws=4000, chains=16, warmup=50)):
        assert summarise(draws, target=NORMAL).verdict == "agrees"


def test_a_thinned_walk_that_moves_like_dropped_rejections_is_never_called_wrong():
    path = walk(lambda x: -((x - 4) ** 2) / 0.72, 4, 0.24, 12_000, chains=4 * 30)[:, ::6]
    summaries = [summarise(run, target=NORMAL) for run in np.split(path, 30)]
    assert {summary.verdict for summary in summaries} == {"agrees", "cannot_tell"}
    assert ["rejections_dropped"] in map(mistakes, summaries)


def test_beyond_quadrature_the_reference_is_a_long_run_and_says_so():
    target, draws = (
        Target(lambda x: -(x**2).sum(axis=1) / 2, names=list("abc")),
        correlated_normals((3, 4, 2000)),
    )
    draws[1] += 0.3
    summary = summarise(np.dstack(draws), target=target)
    assert (summary.reference, summary.worst_first[0], summary.suspects) == ("long_run", "b", ("b",))
    assert "the draws of b lie too high; the mean of b" in summary.warnings[0].message
    assert "long run" in summary.reference_notes[0]


def test_a_log_density_in_one_variable_gets_quadrature():
    summary = summarise(draws_of(stats.norm(500)), target=Target(lambda x: -((x[:, 0] - 500) ** 2) / 2))
    assert (summary.reference, summary.verdict) == ("quadrature", "agrees")
    assert summary.exact["x"].mean == pytest.approx(500)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": ["theta"], "target": NORMAL}, "no column for mu"),
        ({"target": "dnorm(x)"}, "target_from_formula"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(InputError, match=message):
        summarise(np.zeros((4, 10)), **options)
