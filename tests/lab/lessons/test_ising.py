import numpy as np
import pytest

from mcmc_core import InputError
from mcmc_lab.lessons import story_of
from mcmc_lab.lessons.ising import LESSON
from mcmc_lab.lessons.ising.pictures import heart
from mcmc_lab.scene.cells import write_cells


def run(**changes):
    return LESSON.run(LESSON.opening | changes)


def beat(name):
    return next(each for each in story_of("ising") if each.id == name)


def grids(panel):
    return next(layer.cells for layer in panel.layers if layer.mark == "cells")


def test_a_drawing_is_what_gets_cleaned_and_a_cut_one_is_refused():
    drawn = LESSON.dragged(LESSON.opening, "drawing", write_cells(heart()))
    outcome = run(**drawn)
    assert np.array_equal(grids(outcome.scene.panels[0]), heart())
    assert np.mean(outcome.detail.noisy != heart()) == pytest.approx(0.25, abs=0.03)
    assert outcome.verdict.trusted and outcome.detail.wrong_by_vote < 0.05
    assert not run(picture="own").detail.clean.any()
    with pytest.raises(InputError, match="not a whole drawing"):
        LESSON.by_key["drawing"].parse(drawn["drawing"][:-9])


@pytest.mark.parametrize("changes", [{"picture": "rings"}, {"temperature": 5.0}])
def test_a_poor_cleaning_is_called_so(changes):
    verdict = run(**changes).verdict
    assert not verdict.trusted and "does not even halve" in verdict.text


def test_a_cold_magnet_needs_cluster_flips_to_show_both_colours():
    cold = {"task": "magnet", "side": "16", "temperature": 1.75, "steps": 1000}
    single, cluster = (run(**cold, flips=flips) for flips in ("single", "cluster"))
    assert not single.verdict.trusted and abs(single.estimates[1].value - 0.5) > 0.4
    assert cluster.verdict.trusted


def test_the_short_run_is_the_start_of_the_whole():
    settings = LESSON.settings()
    short, whole = (
        LESSON.run(each).detail.spins for each in (settings | LESSON.short_run(settings), settings)
    )
    assert len(short) < len(whole) and np.array_equal(short, whole[: len(short)])


def test_the_first_beats_caption_counts_the_dotted_cells():
    scene = beat("rule").scene
    blue, dots = grids(scene.panels[0]), scene.panels[0].layers[-1].columns()
    dotted = blue[dots["tick"] // 2, (3.5 - dots["y"]).astype(int), dots["x"].astype(int)]
    assert np.array_equal(dotted.reshape(-1, 4).sum(axis=1), scene.captions[0].columns["around"][::2])


def test_the_storys_chains_meet_the_exact_answers():
    bars, dots = beat("list").scene.panels[1].layers
    assert np.abs(np.bincount(bars.x.astype(int)) / len(bars.x) - dots.y).max() < 0.02
    line, exact = beat("large").scene.panels[1].layers
    assert line.y[40:].mean() == pytest.approx(exact.y, abs=0.03)


def test_order_appears_near_the_critical_temperature_where_only_clusters_change_the_lead():
    drag = beat("temperature").action
    share = dict(zip(drag.values, drag.y, strict=True))
    assert share[2.5] < 60 and share[2.1] > 90
    changes = beat("clusters").scene.captions[0].columns
    assert changes["single"][-1] <= 1 and changes["cluster"][-1] > 15


def test_a_cold_prior_cleans_the_cat_and_a_hot_one_leaves_it_noisy():
    cold, hot = (beat(name).scene.captions[0].columns["now"][-1] for name in ("cleaning", "whole"))
    assert cold < 8 and 20 < hot < 35
    assert beat("whole").scene.captions[0].columns["now"][0] == cold, "the question hides its answer"


def test_the_code_prints_patches(capsys):
    exec(beat("code").code, {})
    cells = np.array([line.split() for line in capsys.readouterr().out.splitlines()])
    assert cells.shape == (16, 16) and 0.65 < np.mean(cells[1:] == cells[:-1]) < 0.95
