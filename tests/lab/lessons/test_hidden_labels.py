import re

import numpy as np
import pytest

from mcmc_core import InputError
from mcmc_lab.lesson_kit.typed_values import read_values
from mcmc_lab.lessons.hidden_labels import LESSON
from tests.lessons import beats_of, columns, right_guess, runs_of

run = runs_of(LESSON)


@pytest.mark.parametrize("text", ["1.5 2 3", "1.5, 2, 3,", "1.5,2,3", "1,5 2 3", "1,5;2;3", " 1.5\t2\n3 "])
def test_values_are_read_however_they_are_parted(text):
    assert read_values(text).tolist() == [1.5, 2, 3]


@pytest.mark.parametrize(
    ("days", "message"),
    [("4 five", '"five" is not'), ("", "not a usable"), ("4 25", "0 to 20"), ("1 " * 15, "2 to 14")],
)
def test_faulty_days_are_named(days, message):
    with pytest.raises(InputError, match=message):
        run(days=days)


def test_a_chain_that_never_swaps_is_trusted_only_once_sorted():
    assert not run("stuck").verdict.trusted and run("stuck", sort=True).verdict.trusted
    assert run("coal").verdict.trusted


def test_a_dragged_patients_chance_rises_and_matches_enumeration():
    scenes = beats_of(LESSON.route)["chances"].action.scenes
    found, exact = np.transpose(
        [[*map(int, re.findall(r"(\d+)%", s.captions[0].templates[0]))] for s in scenes]
    )
    assert found == pytest.approx(exact, abs=3) and (np.diff(exact) >= 0).all() and np.ptp(exact) > 95


def test_the_storys_labels_swap_and_sorting_parts_them():
    beats = beats_of(LESSON.route)
    a, b = (columns(beats["switching"].scene.panels[0], name)["y"] for name in "AB")
    assert 0.25 < np.mean(a > b) < 0.75 and right_guess(beats["switching"]) == "About 10"
    paused, exact = beats["switching"].action.start, beats["switching"].scene.panels[1].layers[-1]
    assert np.mean((a < b)[: paused // 2]) > 0.9 and np.min(exact.tick) > paused
    quicker, slower = (columns(beats["sort"].scene.panels[0], name)["y"] for name in ("quicker", "slower"))
    assert (quicker <= slower).all() and np.array_equal(quicker + slower, a + b)


def test_the_storys_change_is_around_1890():
    pile = beats_of(LESSON.route)["change"].scene.panels[1]
    assert 1850 + 10 * np.median(pile.layers[0].x) == pytest.approx(1890, abs=2)
