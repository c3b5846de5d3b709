"""The handles of the first lessons change the run, and its verdict."""

import pytest
from playwright.sync_api import expect
from scipy import stats


def test_a_dragged_threshold_asks_another_question(visit):
    me = visit("why_sample?prior=flat")
    handle = me.player.get_by_role("slider", name="threshold")
    with me.new_run():
        me.drag(handle, 60, 0)
    threshold = float(handle.get_attribute("aria-valuenow"))
    *_, exact = me.estimates()[f"chance that p is above {threshold:g}"]
    assert threshold > 0.5 and exact == pytest.approx(stats.beta.sf(threshold, 8, 4), abs=1e-3)


def test_an_envelope_dragged_below_the_target_is_not_trusted(visit):
    me = visit("rejection_importance?view=explore")
    handle = me.player.get_by_role("slider", name="envelope's height")
    with me.new_run():
        me.drag(handle, 0, 90)
    assert float(handle.get_attribute("aria-valuenow")) < 1
    expect(me.page.get_by_text("of the target lies beyond the envelope")).to_be_visible()
