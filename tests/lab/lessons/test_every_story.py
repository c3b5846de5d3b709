"""What holds for every story, and for the order in which they introduce their terms."""

import re

import numpy as np
import pytest

from mcmc_lab.lesson_kit import Question
from mcmc_lab.lessons import CORE_PATH, STORIES, SYLLABUS, encoded_story, load, story_of
from mcmc_lab.scene.story import Drag, Predict

every_story = pytest.mark.parametrize("route", STORIES)

# Each must be given in bold no later than the beat that first uses it.
TERMS = re.findall(
    r"\S+",
    "prior likelihood posterior histogram Monte.Carlo.error CDF density target proposal envelope "
    "Markov.chain transition.matrix stationary detailed.balance acceptance.probability MCMC step.size "
    "trace autocorrelation ESS Hastings.term contour conditional sweep intercept ED50 credible.interval "
    "burn-in R-hat warm-up gradient momentum leapfrog divergence NUTS mass.matrix",
)
# These may come only where a beat explains them, so no earlier lesson's exercises use them.
SYMBOLS = "παρβ"


def scenes_of(beat):
    return beat.action.scenes if isinstance(beat.action, Drag) else [beat.scene]


def words_of(beat):
    """All that the reader can read in it."""
    words = [beat.heading, beat.text]
    if isinstance(beat.action, Predict):
        words += [beat.action.question, *(text for guess in beat.action.guesses for text in guess[:2])]
    if isinstance(beat.action, Drag):
        words.append(beat.action.label)
    for scene in scenes_of(beat):
        words += [re.sub(r"\{.*?\}", "", text) for caption in scene.captions for text in caption.templates]
        for panel in scene.panels:
            words += [panel.title, panel.x.label, panel.y.label, *(layer.label for layer in panel.layers)]
    return "\n".join(words)


def exercise_words(route):
    exercises = load(route).exercises if route in SYLLABUS else ()
    texts = [text for e in exercises for text in (e.prompt, e.hint, e.solution)]
    texts += [
        text or "" for e in exercises if isinstance(e, Question) for answer in e.answers for text in answer
    ]
    return "\n".join(texts)


def uses(term, text):
    return re.search(rf"\b{term}", text, 0 if term.isupper() else re.IGNORECASE)


def explains(term, text):
    return any(uses(term, bold) for bold in re.findall(r"\*\*(.+?)\*\*", text))


@pytest.mark.parametrize("term", TERMS)
def test_no_term_comes_before_its_explanation(term):
    for route in STORIES:
        for place, text in [
            *((b.id, words_of(b)) for b in story_of(route)),
            ("exercises", exercise_words(route)),
        ]:
            if explains(term, text):
                return
            assert not uses(term, text), f"{route}: {place}"
    pytest.fail("no story explains it")


@pytest.mark.parametrize("route", CORE_PATH)
def test_an_exercise_uses_only_the_symbols_that_it_or_a_story_has_named(route):
    routes = STORIES[: STORIES.index(route) + 1]
    told = "".join(words_of(beat) for earlier in routes for beat in story_of(earlier))
    for exercise in load(route).exercises:
        unknown = set(SYMBOLS) - set(told + exercise.prompt)
        assert not unknown & set(exercise.hint + exercise.solution), exercise.id


@every_story
def test_a_story_is_short_and_has_things_to_do(route):
    story = story_of(route)
    assert 5 <= len(story) <= 8 and len({beat.id for beat in story}) == len(story)
    assert {Predict} <= {type(beat.action) for beat in story}
    assert route == "break_it" or Drag in {type(beat.action) for beat in story}
    assert len(encoded_story(route)) < 400_000
    for beat in story:
        assert len(re.findall(r"\S*\w\S*", beat.text)) <= 60, beat.id
        assert "$" not in words_of(beat)
        assert all(1 <= len(scene.panels) <= 3 for scene in scenes_of(beat))


@every_story
def test_a_story_ends_on_a_small_problem(route):
    last = story_of(route)[-1]
    assert isinstance(last.action, Predict) and len(last.scene.panels) <= 2 and not last.code


@every_story
def test_a_prediction_has_one_right_guess_and_a_picture_that_is_still_to_come(route):
    for beat in story_of(route):
        if isinstance(beat.action, Predict):
            guesses = beat.action.guesses
            assert sum(guess.right for guess in guesses) == 1 < len(guesses), beat.id
            assert len({guess.reason for guess in guesses}) == len(guesses), beat.id
            assert beat.action.start < beat.scene.last, beat.id


def test_the_place_of_a_guess_does_not_tell_whether_it_is_right():
    actions = [beat.action for route in STORIES for beat in story_of(route)]
    places = [np.argmax([guess.right for guess in a.guesses]) for a in actions if isinstance(a, Predict)]
    assert np.bincount(places).min() > len(places) / 5


@every_story
def test_a_drag_keeps_its_axes_and_its_handle_in_view(route):
    for beat in story_of(route):
        if isinstance(drag := beat.action, Drag):
            assert beat.scene in drag.scenes and len(drag.scenes) == len(drag.texts) >= 8, beat.id
            assert len({repr([(p.x, p.y) for p in scene.panels]) for scene in drag.scenes}) == 1, beat.id
            if drag.x is not None:
                panel = beat.scene.panels[drag.panel]
                for axis, places in ((panel.x, drag.x), (panel.y, drag.y)):
                    low, high = sorted((axis.low, axis.high))
                    assert low <= np.min(places) and np.max(places) <= high, beat.id
