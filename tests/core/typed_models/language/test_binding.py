"""One model, read once, evaluated on other rows."""

import numpy as np
import pytest
from scipy import stats

from mcmc_core import InputError
from mcmc_core.typed_models.language import AsWritten, Posterior, bind, read_model
from mcmc_core.typed_models.language.simulate import draw_data

TEXT = """y ~ lognormal(level[g] + b*(x - mean(x)) + (sex == "F"), 0.5)
    level[g] = a[g] + size
    a[g] ~ uniform(-size, size); b ~ normal(0, 1)"""
FIRST = {"y": [1, 2, 3, 4], "x": [0, 1, 2, 5], "g": list("uvwu"), "sex": list("FMMF"), "size": [1, 2, 3, 1]}
# Its groups come in another order, one is absent, and so are the women and the column of the groups' sizes.
OTHER = {"y": [5, 6, 7], "x": [10, 20, 30], "g": list("wuw"), "sex": list("MMM")}
POINT = np.array([[0.1, 0.5, -1.5, 2.5]])  # b, a[u], a[v], a[w]
MEANS = np.array([2.5 + 3, 0.5 + 1, 2.5 + 3]) + 0.1 * (np.array(OTHER["x"]) - 2)


def test_other_rows_keep_the_parameters_their_priors_and_the_centring():
    model = read_model(TEXT, FIRST)
    before = AsWritten(model).log_density(POINT)
    bound = bind(model, OTHER)
    written = AsWritten(bound)
    assert bound.names == model.names
    expected = stats.lognorm(0.5, 0, np.exp(MEANS)).logpdf(OTHER["y"]).sum()
    assert written.log_likelihood(POINT)[0] == pytest.approx(expected)
    assert written.log_prior(POINT)[0] == pytest.approx(stats.norm.logpdf(0.1) - np.log(2 * 4 * 6))
    assert Posterior(bound).reported(np.zeros(4))[-3:] == pytest.approx([1, 2, 3])
    assert AsWritten(model).log_density(POINT) == before


def test_data_are_simulated_for_the_other_rows():
    bound = bind(read_model(TEXT, FIRST), OTHER)
    values = {"b": np.tile(POINT[:, :1], (2500, 1)), "a": np.tile(POINT[:, 1:], (2500, 1))}
    drawn = draw_data(bound, bound.observations[0], values, np.random.default_rng(0), np.arange(3))
    assert np.log(drawn).mean(axis=0) == pytest.approx(MEANS, abs=4 * 0.5 / 50)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (OTHER | {"g": list("wzw")}, r"level\[z\], needed in row 2, does not exist.*u, v, w"),
        (OTHER | {"y": [5, 6, -7]}, "y is -7 in row 3"),
        (OTHER | {"y": [5, 6]}, "Give all columns the same length"),
        ({name: OTHER[name] for name in ("y", "g", "sex")}, "x is not a column"),
    ],
)
def test_rows_that_do_not_suit_the_model_are_refused(other, message):
    with pytest.raises(InputError, match=f"Line 1: .*{message}"):
        bind(read_model(TEXT, FIRST), other)
