import numpy as np
import pytest

from mcmc_core.base import InputError, Target


def bowl(points):
    return -(points**2).sum(axis=1)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ({}, ("x",)),
        ({"bounds": (0, 1)}, ("x",)),
        ({"start": np.zeros(2)}, ("x", "y")),
        ({"scale": [1, 2, 3]}, ("x1", "x2", "x3")),
        ({"names": ["mu", "sigma"]}, ("mu", "sigma")),
    ],
)
def test_any_argument_sets_the_dimension(options, names):
    assert Target(bowl, **options).names == names


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"names": "mu"}, "list of names"),
        ({"names": 3}, "list of names"),
        ({"names": ["a", "a"]}, "same name"),
        ({"names": ["a"], "start": [0, 0]}, "names has 1, start has 2"),
        ({"start": ["here"]}, "start must hold"),
        ({"start": []}, "start must hold"),
        ({"start": [np.nan]}, "outside the support"),
        ({"start": [-1], "bounds": [(0, 1)]}, "x = -1 is outside the support"),
        ({"bounds": [(1, 0)]}, "below its upper"),
        ({"bounds": [(0, None)]}, "must be a number"),
        ({"bounds": [(0, 1, 2)]}, "bounds must hold"),
        ({"scale": [0]}, "above 0"),
        ({"gradient": 3}, "gradient must be a function"),
    ],
)
def test_bad_arguments_name_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        Target(bowl, **options)


def test_a_formula_is_not_a_log_density():
    with pytest.raises(InputError, match="must be a function"):
        Target("exp(-x^2)")


@pytest.mark.filterwarnings("error")
def test_the_density_is_not_called_outside_its_bounds():
    target = Target(lambda points: np.log(points[:, 0]), bounds=[(0, 2)])
    values = target.log_density(np.array([[-1.0], [0.0], [1.0], [2.0], [np.nan]]))
    assert values.tolist() == [-np.inf, -np.inf, 0, -np.inf, -np.inf]
