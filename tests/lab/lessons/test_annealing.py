import numpy as np
import pytest

from mcmc_core import InputError
from mcmc_lab.lessons import story_of
from mcmc_lab.lessons.annealing import LESSON
from mcmc_lab.lessons.annealing.message import MESSAGE, SHORT_MESSAGE


def run(**changes):
    return LESSON.run(LESSON.settings(changes))


def beat(name):
    return next(each for each in story_of("annealing") if each.id == name)


def last_reading(scene):
    """The right letters and the wrong ones, put together."""
    right, wrong = (layer.text[-1] for layer in scene.panels[0].layers)
    return "".join(map(max, right, wrong))


def test_the_default_run_is_the_storys_and_reads_the_message():
    outcome = run()
    assert last_reading(outcome.scene) == last_reading(beat("cooling").scene) == MESSAGE.lower()
    assert outcome.verdict == (True, "The cipher is broken: all 209 letters are right.")
    short = run(**LESSON.short_run(LESSON.settings())).detail.orders
    assert len(short) < 1000 and np.array_equal(short, outcome.detail.orders[: len(short)])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hot": 50.0, "cold": 50.0, "steps": 500}, "Cool more slowly"),
        ({"message": SHORT_MESSAGE, "cold": 0.1, "steps": 3000}, "more searching would not help"),
    ],
)
def test_a_failure_is_counted_and_blamed_on_the_search_or_on_the_evidence(changes, cause):
    outcome = run(**changes)
    pairs = zip(last_reading(outcome.scene), changes.get("message", MESSAGE).lower(), strict=True)
    right = sum(read == true for read, true in pairs if true.isalpha())
    assert not outcome.verdict.trusted
    assert f"not broken: {right} of" in outcome.verdict.text and cause in outcome.verdict.text


@pytest.mark.parametrize(
    ("message", "words"), [("", "Type a"), ("Привет, 123", "a to z"), ("a " * 400, "799")]
)
def test_a_message_that_cannot_run_says_why(message, words):
    with pytest.raises(InputError, match=words):
        run(message=message)


def test_a_trip_is_called_the_shortest_only_when_it_is():
    good, hot = run(problem="trip", steps=1000), run(problem="trip", steps=50, hot=50.0, cold=50.0)
    assert good.verdict.trusted and good.detail.cost == pytest.approx(good.estimates[0].exact)
    assert not hot.verdict.trusted and hot.detail.cost > hot.estimates[0].exact
    assert "a shorter one may exist" in run(problem="trip", towns=10, steps=50).verdict.text


def test_the_cost_falls_to_the_true_messages_as_the_key_is_corrected():
    drag = beat("cost").action
    assert last_reading(drag.scenes[-1]) == MESSAGE.lower() and drag.y[-1] == min(drag.y) < drag.y[0] / 2


def test_a_steady_chain_nearly_reads_it_unless_too_cold_or_too_hot():
    assert beat("chain").scene.captions[0].columns["right"][-1] > 80
    right = beat("temperature").scene.panels[1].layers[0].y
    assert right[0].min() < 50 and right[-1].max() < 50 and right[3:5].mean() > right[:2].mean()


def test_a_short_messages_wrong_reading_costs_less_than_the_truth():
    scene = beat("whole").scene
    *_, chain, truth = scene.panels[1].layers
    assert last_reading(scene) != SHORT_MESSAGE.lower() and chain.y[-1] < truth.y


def test_the_code_halves_its_trip(capsys):
    exec(beat("code").code, {})
    before, after = map(float, capsys.readouterr().out.split())
    assert after < before / 2
