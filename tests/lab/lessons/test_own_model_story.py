import numpy as np
import pytest

from mcmc_lab.lessons.own_model import NECK, in_the_neck
from mcmc_lab.lessons.own_model.schools import EFFECTS, ERRORS, exact_log_tau, given_tau, run


def test_the_exact_spread_has_the_mean_that_posteriordb_publishes():
    log_tau = exact_log_tau().ppf((np.arange(20_000) + 0.5) / 20_000)
    assert np.exp(log_tau).mean() == pytest.approx(3.60, abs=0.06)


def test_pooling_runs_from_one_shared_answer_to_each_schools_own():
    pooled = np.sum(EFFECTS / ERRORS**2) / (np.sum(1 / ERRORS**2) + 1 / 25)
    assert given_tau(0)[0] == pytest.approx([pooled] * 8)
    assert np.array(given_tau(1e4)) == pytest.approx(np.array([EFFECTS, ERRORS]), abs=0.01)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_only_the_centred_run_diverges_and_misses_the_neck(seed):
    centred, rewritten, exact = (
        run("centred", seed),
        run("non-centred", seed),
        exact_log_tau().cdf(np.log([NECK]))[0],
    )
    assert centred.diverged.sum() >= 10 and in_the_neck(centred) < exact / 3
    assert not rewritten.diverged.any() and in_the_neck(rewritten) == pytest.approx(exact, abs=0.04)
