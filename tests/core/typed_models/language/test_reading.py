"""What a model's text means, and what is said when it means nothing."""

import contextlib

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mcmc_core import InputError
from mcmc_core.typed_models.language import AsWritten, Posterior, read_model

DATA = {
    "y": [1.5, -2.0, 3.0, 0.5],
    "height": [1, 2, 3, 4],
    "k": [0, 1, 3, 2],
    "school": ["York", "Leeds", "York", "Hull"],
    "gappy": [1, None, 3, 4],
    "wordy": [1, 2, "three", 4],
    "short": [1, 2],
}
PRIOR = "\na ~ normal(0, 1)"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("y ~ normal(a*hieght, 1)" + PRIOR, ["Line 1", "hieght is unknown", "Did you mean height?"]),
        ("y ~ normal(aheight, 1)" + PRIOR, ["Did you mean a*height?"]),
        ("y_i ~ normal(a*k_i, 1)" + PRIOR, ["k_i is unknown", "Did you mean k?"]),
        (
            "y ~ normal(a[school], 1)\na[school] ~ normal(0, k)\nk ~ half_normal(1)",
            ["Line 3", "k is data"],
        ),
        ("# note\n\ny ~ normal(a, sigma)" + PRIOR, ["Line 3", "sigma is unknown", "sigma ~ half_normal"]),
        ("y ~ normal(a, 1)\na = b + 1\nb ~ normal(a, 1)", ["depends on itself", "a → b → a"]),
        ("y ~ lognormal(a, 1)" + PRIOR, ["Line 1", "y is -2 in row 2", "above 0"]),
        ("y ~ poisson(exp(a))" + PRIOR, ["y is 1.5 in row 1", "whole number"]),
        ("k ~ bernoulli(inv_logit(a))" + PRIOR, ["k is 3 in row 3", "0 or 1"]),
        ("k ~ binomial(2, inv_logit(a))" + PRIOR, ["k is 3 in row 3", "no larger than n"]),
        ("y ~ normal(a, k)" + PRIOR, ["the sd of normal(mean, sd) must be above 0", "0 in row 1"]),
        ("log(y) ~ normal(a, 1)" + PRIOR, ["log(y) is nan in row 2"]),
        ("y ~ normal(a*gappy, 1)" + PRIOR, ["Line 1", "gappy has no value in row 2"]),
        ("y ~ normal(a[gappy], 1)\na[gappy] ~ flat()", ["gappy has no value in row 2"]),
        ("y ~ normal(a*wordy, 1)" + PRIOR, ['"three" in row 3']),
        ("y ~ normal(a*school, 1)" + PRIOR, ['"York" in row 1', "a[school]"]),
        ("y ~ normal(a*short, 1)" + PRIOR, ["short has 2 rows and y has 4"]),
        ("k ~ binomial(a, 0.5)" + PRIOR, ["cannot depend on a parameter"]),
        ("a ~ flat()\nfor (i in 1:N) {\ny[i] ~ dnorm(a, 1)\n}", ["Line 2", "loop", "every row"]),
        ("model {\ny ~ normal(a, 1) }", ["Line 1", "no loops or blocks"]),
        ("y[i] ~ normal(a, 1)" + PRIOR, ["Write it without [ ]"]),
        ("y ~ dnorm(a, 0.01)" + PRIOR, ["precision", "normal(mean, sd)"]),
        ("y ~ N(a, 4)" + PRIOR, ["variance"]),
        ("y ~ noraml(a, 1)" + PRIOR, ["Did you mean normal(mean, sd)?"]),
        ("y ~ normal(a)" + PRIOR, ["takes 2 arguments, not 1"]),
        ("y ~ normal(a, sd=1)" + PRIOR, ["without names"]),
        ("y ~ normal(0, a)" + PRIOR, ["prior on line 2", "half_normal"]),
        ("y ~ normal(a, 1) T(0,)" + PRIOR, ["truncation"]),
        ("y ~ normal(a height, 1)" + PRIOR, ["operator is missing"]),
        ("y ~ normal((a, 1)" + PRIOR, ["Line 1", "comma"]),
        ("y ~ a + height" + PRIOR, ["A regression is written"]),
        ("Y ~ normal(a, 1)" + PRIOR, ["Line 1", "Did you mean the column y?"]),
        ("y ~ normal(a, 1)\nheigth ~ normal(a, 1)" + PRIOR, ["Line 2", "the column height"]),
        ("outcome ~ normal(a, 1)" + PRIOR, ["table would go unused"]),
        ("y ~ normal(a*k, 1)\nk ~ normal(0, 1)" + PRIOR, ["Line 2", "k is data"]),
        ("y ~ normal(a, 1)" + PRIOR * 2, ["Line 3", "already given on line 2"]),
        ("y ~ normal(a, 1)\na[school] ~ flat()", ["a[school]"]),
        ("y ~ normal(a[school], 1)\na[school] ~ normal(height, 1)", ["a[York]", "row 3"]),
        ("y ~ normal(a[k], 1)\na[school] ~ flat()", ["a[0]", "does not exist"]),
        ('y ~ normal(a*(school == "york"), 1)' + PRIOR, ["never", "York"]),
        ("y ~ normal(a[k], 1)\na[k] ~ flat()\nd = a[7] - a[1]", ["Line 3", "no group 7", "are 0, 1, 2, 3."]),
        ("y ~ normal(a[shool], 1)\na[school] ~ flat()", ["no group shool", "the column school?"]),
        ("y ~ normal(a[j], 1)\na[school] ~ flat()", ["no loops"]),
        ("y ~ normal(a, s)\nlog(s) ~ flat()" + PRIOR, ["Line 2", "u ~ ..., and on another line log(s) = u"]),
        ("y ~ normal(a, s)\n1/s^2 ~ gamma(1, 1)" + PRIOR, ["Line 2", "s = a formula in u"]),
        ("log(hieght) ~ normal(a, 1)" + PRIOR, ["Line 1", "Did you mean height?"]),
        ("y ~ normal(gamma(k + 1), 1)\ngamma ~ flat()", ["Line 1", "write gamma*(...)"]),
        ("y ~ normal(a + gamma(2, 1), 1)" + PRIOR, ["A distribution stands alone"]),
        ("y = a*height" + PRIOR, ["y is a column"]),
        ("  # nothing", ["empty"]),
        ("a ~ normal(" + "(" * 99 + "1" + ")" * 99 + ", 1)", ["nested"]),
        ("#" * 20_001, ["20,000"]),
    ],
    ids=lambda given: given[:40] if isinstance(given, str) else "",
)
def test_a_mistake_gets_its_line_cause_and_fix(text, words):
    with pytest.raises(InputError) as error:
        read_model(text, DATA)
    assert [word for word in words if word not in str(error.value)] == []


def test_the_limits():
    text = "y ~ normal(a[g], 1)\na[g] ~ normal(0, 1)"
    assert len(read_model(text, {"y": np.zeros(100_000), "g": np.arange(100_000) % 2000}).names) == 2000
    with pytest.raises(InputError, match="limit of 2,000 parameters"):
        read_model(text, {"y": np.zeros(2001), "g": np.arange(2001)})
    with pytest.raises(InputError, match="from 1 to 200,000"):
        read_model(text, {"y": np.zeros(200_001), "g": np.zeros(200_001)})


def test_names_as_people_write_them():
    frame = pd.DataFrame({"body mass": [1.0, 2.0], "floor": [0.5, 1.5], "site.id": [10.0, 9.0]}, index=[7, 3])
    text = """
        `body mass` ~ Normal(lambda*floor + floor(floor)   # a column, and the function
                             + class[site.id], σ);
        lambda ∼ normal(0, 1); σ ~ HalfNormal(1)
        class[site.id] ~ normal(−1, 2)
        gap = class[10] - class[9]
    """
    model = read_model(text, frame)
    assert model.names == ["lambda", "σ", "class[9]", "class[10]", "gap"]
    expected = stats.norm([2 * 0.5 + 0 + 5, 2 * 1.5 + 1 + 4], 3).logpdf([1, 2]).sum()
    assert AsWritten(model).log_likelihood(np.array([[2.0, 3, 4, 5]]))[0] == pytest.approx(expected)
    assert Posterior(model).reported(np.array([2.0, 0, 4, 7]))[-1] == 3


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("8/4/2", 1),
        ("1 - 2 - 3", -4),
        ("3²*2", 18),
        ("(1 < 2) + pi", 1 + np.pi),
    ],
)
def test_precedence(formula, value):
    assert Posterior(read_model(f"a ~ flat()\nb = a + ({formula})")).reported(np.zeros(1))[
        1
    ] == pytest.approx(value)


def test_groups_nest_cross_and_meet():
    data = {
        "y": [1, 2, 3, 4],
        "home": list("abca"),
        "away": list("bcab"),
        "league": list("xxyx"),
        "size": [1, 2, 3, 1],
    }
    text = """y ~ normal(s[home] - s[away] + c[home, away] + (size - mean(size))*b, 1)
        s[home] ~ normal(m[league] + size, 1); m[league] ~ flat(); c[home, away] ~ flat(); b ~ flat()"""
    written = AsWritten(read_model(text, data))
    assert written.names == ["b", "s[a]", "s[b]", "s[c]", "m[x]", "m[y]", "c[a,b]", "c[b,c]", "c[c,a]"]
    point = np.array([[4.0, 1, 3, 7, 10, 20, 0.1, 0.2, 0.3]])
    assert written.log_prior(point)[0] == pytest.approx(stats.norm([11, 12, 23]).logpdf([1, 3, 7]).sum())
    means = np.array([-2 + 0.1 - 3, -4 + 0.2 + 1, 6 + 0.3 + 5, -2 + 0.1 - 3])
    assert written.log_likelihood(point)[0] == pytest.approx(stats.norm(means).logpdf(data["y"]).sum())


def test_data_may_be_written_in_the_model_and_count_once():
    for text in ("r = 7; r ~ binomial(10, p); p ~ beta(1, 1)", "7 ~ binomial(10, p); p ~ beta(1, 1)"):
        value = AsWritten(read_model(text, DATA)).log_likelihood(np.array([[0.4]]))[0]
        assert value == pytest.approx(stats.binom(10, 0.4).logpmf(7))


def test_long_sums_and_chains_of_definitions_are_cheap():
    chain = "\n".join(f"d{i + 1} = (d{i} + d{i})/2" for i in range(100))
    model = read_model(f"y ~ normal(d100, 1)\nd0 = {' + '.join(['a*height'] * 1200)}\n{chain}" + PRIOR, DATA)
    expected = stats.norm(np.multiply(DATA["height"], 1.2)).logpdf(DATA["y"]).sum()
    assert AsWritten(model).log_likelihood(np.array([[0.001]]))[0] == pytest.approx(expected)


def test_any_text_gives_a_model_or_a_message():
    rng = np.random.default_rng(0)
    valid = """y ~ normal ( a [school] + b * height , s ) \n a [school] ~ normal ( m , s )
        b ~ uniform ( 0 , 1 ) \n logit ( p ) = m - mean ( height ) \n k ~ binomial ( 3 , p )
        s ~ gamma ( 2 , 1 ) \n m ~ flat ( )"""
    pieces = [
        *valid.split(" "),
        *[
            "^",
            "/",
            "<",
            "==",
            "!=",
            '"York"',
            "`",
            "[York]",
            "[k]",
            "[]",
            ";",
            "#",
            "²",
            "1e999",
            "1e308",
            "-1",
            "0",
            "log",
            "sd",
            "min",
            "gappy",
            "π",
            "\x00",
            "'",
            '"',
        ],
    ]
    compiled = 0
    for _ in range(2500):
        words = [word for word in valid.split(" ") if word]
        for place in rng.integers(len(words), size=rng.integers(1, 4)):
            words[place] = " ".join(rng.choice(pieces, rng.choice([0, 1, 1, 1, 2, 3])))
        if rng.random() < 0.05:
            words = map(chr, rng.integers(0, 0x3000 if rng.random() < 0.5 else 128, 30))
        with contextlib.suppress(InputError), np.errstate(all="ignore"):
            posterior = Posterior(read_model(" ".join(words), DATA))
            assert not np.isnan(posterior.value_and_gradient(np.zeros((2, posterior.dim)))[0]).any()
            compiled += 1
    assert compiled > 20
