"""Known data in random layouts are read rightly, at once or after a truthful answer."""

from collections import Counter

import numpy as np
import pytest

from benchmarks.layouts import doses, draws, matrices, model_tables


@pytest.mark.parametrize(
    ("layouts", "trials"), [(doses, 150), (draws, 80), (model_tables, 100), (matrices, 200)]
)
def test_no_layout_is_misread_or_refused(layouts, trials):
    outcomes = [layouts.trial(np.random.default_rng(seed)) for seed in range(trials)]
    assert [seed for seed, outcome in enumerate(outcomes) if outcome not in ("right", "asked")] == []
    assert Counter(outcomes)["right"] > trials / 2


def test_plain_dose_tables_are_seldom_asked_about():
    assert sum(doses.false_alarms(25).values()) <= 1
