import pytest
from playwright.sync_api import expect


def test_predict_then_switch_the_mistake_on(visit):
    me = visit("break_it?seed=1")
    me.page.get_by_text("The heaviest").click()
    me.settle()
    expect(me.page.get_by_text("as you predicted")).to_have_count(0)
    with me.new_run():
        me.page.get_by_text("Leave out the Hastings term").click()

    expect(me.page.get_by_text("Not as you predicted.")).to_be_in_viewport()
    expect(me.page.locator("code .deleted", has_text="the Hastings term is left out")).to_be_visible()
    for (value, error, _), limit in zip(me.estimates().values(), (0.462, 0.346, 0.192), strict=True):
        assert value == pytest.approx(limit, abs=4 * error)
    me.page.get_by_text("The one proposed most").click()
    expect(me.page.get_by_text("As you predicted.", exact=True)).to_be_in_viewport()

    me.choose("Proposal", "1/3 each")
    expect(me.page.get_by_text("Not as you predicted. No state is proposed more")).to_be_visible()
