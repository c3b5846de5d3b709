import base64
import gzip
import json
import re

import numpy as np
import pandas as pd
import pytest

import mcmc_lab
from mcmc_core import InputError
from mcmc_lab import story, watch

DRAWS = np.random.default_rng(0).standard_normal((4, 500))


def saved(page, tmp_path):
    """Its text, and the titles and legend of its panels."""
    page.save(tmp_path / "page.html")
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    scene = json.loads(
        gzip.decompress(base64.b64decode(re.search(r'data-bytes="(.*?)"', html)[1])).partition(b"\n")[0]
    )
    return html, {panel["title"]: [layer["label"] for layer in panel["layers"]] for panel in scene["panels"]}


def test_the_public_names():
    assert mcmc_lab.__all__ == ["story", "watch"]
    with pytest.raises(InputError, match="gibbs"):
        story("gibs")


@pytest.mark.parametrize(
    "target",
    ["exp(-x^2/2)", lambda points: -0.5 * points[:, 0] ** 2, lambda x: -(x**2) / 2],
    ids=["formula", "function", "elementwise"],
)
def test_draws_stand_beside_the_exact_curve_and_a_wrong_run_is_told_so(tmp_path, target):
    html, panels = saved(watch(DRAWS, target=target), tmp_path)
    assert list(panels) == ["Trace of x", "Histogram of x", "Autocorrelation"]
    assert "exact" in panels["Histogram of x"] and "The draws agree" in html
    assert "The draws disagree" in saved(watch(DRAWS + 1, target=target), tmp_path)[0]


def test_without_a_target_there_is_no_curve_and_what_is_left_out_is_said(tmp_path):
    html, panels = saved(watch(np.random.default_rng(0).standard_normal((5, 8000, 7))), tmp_path)
    assert panels["Histogram of x1"] == ["draws"] and "Histogram of x7" not in panels
    assert all(words in html for words in ("first 6 of 7 parameters", "4 of 5 chains", "one draw in 2"))


@pytest.mark.parametrize("draws", [[1.0], [1.0, np.nan, 2.0], [], "text", {}, {"a": [1, 2, 3], "b": [1, 2]}])
def test_draws_that_cannot_be_played_are_refused(draws):
    with pytest.raises(InputError):
        watch(draws)


def test_a_stuck_chain_plays_with_its_warning(tmp_path):
    assert "constant within each chain" in saved(watch(np.full(200, 3.0)), tmp_path)[0]


@pytest.mark.parametrize(
    ("draws", "options"),
    [
        (pd.DataFrame({"x": DRAWS[0], "y": DRAWS[1] + 5}), {}),
        ({"x": DRAWS[:2], "y": DRAWS[2:] + 5}, {}),
        (np.c_[DRAWS[0], DRAWS[1] + 5], {"names": ["x", "y"]}),
        (np.c_[DRAWS[0], DRAWS[1] + 5], {"target": "exp(-x^2/2 - (y-5)^2/2)"}),
    ],
    ids=["frame", "dict", "named columns", "the target's columns"],
)
def test_columns_are_parameters_where_something_says_so(tmp_path, draws, options):
    html, panels = saved(watch(draws, **options), tmp_path)
    assert [title for title in panels if "Trace" in title] == ["Trace of x", "Trace of y"]
    assert float(re.search(r">y</th>\s*<td[^>]*>(.*?)<", html)[1]) == pytest.approx(5, abs=0.2)
