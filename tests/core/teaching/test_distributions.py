import numpy as np
import pytest
from scipy import stats

from mcmc_core.numerics.mixture import NormalMixture
from mcmc_core.numerics.piecewise import Piecewise
from mcmc_core.teaching.distributions import (
    Beta,
    Cauchy,
    Exponential,
    Gamma,
    Normal,
    StudentT,
    Triangular,
    Uniform,
)

pytestmark = pytest.mark.filterwarnings("error")
LEVELS = np.array([1e-6, *np.linspace(0.01, 0.99, 50), 1 - 1e-6])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Normal(2.0, 3.0), stats.norm(2, 3)),
        (Gamma(3.0, 2.0), stats.gamma(3, scale=0.5)),
        (Beta(2.0, 5.0), stats.beta(2, 5)),
        (StudentT(5, 1.0, 2.0), stats.t(5, 1, 2)),
        (StudentT(2), stats.t(2)),
        (Uniform(-1.0, 3.0), stats.uniform(-1, 4)),
        (Exponential(), stats.expon()),
        (Cauchy(), stats.cauchy()),
        (Triangular(0.3), stats.triang(0.3)),
        (Piecewise(np.array([0, 1, 3, 4.0]), np.array([0, 7, 7, 0.0])), stats.trapezoid(0.25, 0.75, 0, 4)),
    ],
    ids=lambda distribution: type(distribution).__name__,
)
def test_distributions_agree_with_scipy(ours, theirs):
    x = np.append(theirs.ppf(LEVELS), [-50, 50])
    assert ours.pdf(x) == pytest.approx(theirs.pdf(x))
    assert ours.cdf(x) == pytest.approx(theirs.cdf(x))
    assert ours.ppf(LEVELS) == pytest.approx(theirs.ppf(LEVELS))
    for moment, expected in ((ours.mean, theirs.mean()), (ours.sd, theirs.std())):
        assert moment == (pytest.approx(expected) if np.isfinite(expected) else None)


@pytest.mark.parametrize("gap", [0.5, 4, 60])
def test_a_batch_of_mixtures_inverts_its_cdf(gap):
    share = np.linspace(0, 1, len(LEVELS))[::-1]
    distribution = NormalMixture(np.column_stack([share, 1 - share]), np.array([0, gap]), np.array([1, 0.3]))
    x = distribution.ppf(LEVELS)
    assert share * stats.norm.cdf(x) + (1 - share) * stats.norm.cdf(x, gap, 0.3) == pytest.approx(LEVELS)
