import numpy as np
import pytest
from scipy import stats

from mcmc_core.samplers import Metropolis, NormalStep
from mcmc_core.teaching.distributions import Normal
from mcmc_core.teaching.targets import correlated
from mcmc_lab.lesson_kit.chain import Chain
from mcmc_lab.lesson_kit.layers import ellipses
from mcmc_lab.lesson_kit.views import Draws


def test_only_the_trace_counts_the_burn_in_and_each_draw_keeps_its_tick():
    values = np.array([[9.0, 8, 1, 2], [9, 8, 3, 6]])
    draws = Draws(values, "x", Normal(), first=2, row_ticks=np.array([0, 5, 10, 15]))
    bars, told = draws.histogram().layers[0].columns(), draws.in_words()
    assert (bars["x"].tolist(), bars["tick"].tolist()) == ([1, 3, 2, 6], [10, 10, 15, 15])
    assert (told.columns["value"][2:].tolist(), told.tick[2:].tolist()) == ([2, 3], [10, 15])
    assert [line.y.tolist() for line in draws.trace().layers[1:]] == values.tolist()


def test_a_chain_stopped_early_is_the_start_of_the_whole():
    chain = Chain.recorded(Metropolis(correlated(), NormalStep(1.0)), [0, 0], 20, seed=1)
    early = chain.until(5)
    assert np.array_equal(early.path, chain.path[:6]) and np.array_equal(early.alpha, chain.alpha[:5])


@pytest.mark.parametrize("rho", [-0.99, 0, 0.8])
def test_an_ellipse_holds_its_mass(rho):
    line = ellipses("target", rho, [0.9], mean=1, sd=2).columns()
    z = (np.column_stack([line["x"], line["y"]])[:-1] - 1) / 2
    squares = (z @ np.linalg.inv([[1, rho], [rho, 1]]) * z).sum(axis=1)
    np.testing.assert_allclose(stats.chi2.cdf(squares, 2), 0.9)
