import numpy as np
import pytest
from scipy import stats

from mcmc_core.teaching.em import Linkage, exact_em, maximum, monte_carlo_em, sample_sizes

MLE = (15 + np.sqrt(53809)) / 394
PUBLISHED = [0.60824742, 0.62432105, 0.62648888, 0.62677732, 0.62681563, 0.62682072, 0.62682139, 0.62682148]


def paths(sizes, runs=400, seed=0):
    return monte_carlo_em(Linkage(), [0.5], sizes, runs=runs, rng=np.random.default_rng(seed)).paths[..., 0]


def test_exact_em_gives_the_published_iterates():
    assert exact_em(Linkage(), [0.5], 8)[1:, 0] == pytest.approx(PUBLISHED, abs=5e-9)


@pytest.mark.parametrize("start", [0.01, 0.5, 0.99])
def test_exact_em_converges_to_the_root_of_the_score(start):
    assert maximum(Linkage(), [start])[0] == pytest.approx(MLE, abs=1e-12)
    assert np.all(np.diff(Linkage().log_likelihood(exact_em(Linkage(), [start], 6))) > 0)


def test_likelihood_is_multinomial():
    t = np.linspace(0.1, 0.9, 9)
    stated = stats.multinomial.logpmf([125, 18, 20, 34], 197, np.column_stack([2 + t, 1 - t, 1 - t, t]) / 4)
    assert np.ptp(Linkage().log_likelihood(t[:, None]) - stated) < 1e-9


def test_the_missing_count_is_binomial():
    exact = stats.binom.pmf(np.arange(126), 125, 0.2)
    np.testing.assert_allclose(Linkage().missing_distribution(np.array([[0.5]]))[0], exact, rtol=1e-9)


def test_a_fixed_size_leaves_the_noise_that_the_delta_method_predicts():
    share = MLE / (2 + MLE)
    slope = 38 / (125 * share + 72) ** 2
    rate = slope * 250 / (2 + MLE) ** 2
    noise = slope * np.sqrt(125 * share * (1 - share) / 10 / (1 - rate**2))
    spread = paths(sample_sizes(10, 1, 60, largest=10)).std(axis=1)
    assert spread[[10, 60]] == pytest.approx([noise, noise], rel=0.15)


def test_a_growing_size_converges():
    ends = paths(sample_sizes(10, 1.5, 16, largest=10**6), runs=100)
    assert ends[-1].std() < ends[2].std() / 10
    assert abs(ends[-1].mean() - MLE) < 4 * ends[-1].std() / np.sqrt(100)


def test_a_seed_repeats_the_runs_and_the_runs_differ():
    sizes = sample_sizes(50, 1, 5, largest=50)
    np.testing.assert_array_equal(paths(sizes, runs=3), paths(sizes, runs=3))
    assert len(set(paths(sizes, runs=3)[-1])) == 3


def test_sizes_grow_up_to_the_cap():
    assert sample_sizes(5, 2, 5, largest=50).tolist() == [5, 10, 20, 40, 50]
    assert sample_sizes(5, 1, 3, largest=50).tolist() == [5, 5, 5]
