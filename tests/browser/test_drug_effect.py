import re

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import special, stats

# Bliss's beetles with N(0, 100²) priors, by independent quadrature.
BEETLES = {
    "mean of the intercept β₁": -61.107,
    "mean of the slope β₂": 34.490,
    "median of ED50 (as a dose)": 10**1.7717,
}


def test_the_beetles_play_and_give_their_posterior(visit):
    me = visit("drug_effect?view=explore")
    with me.new_run():
        me.choose("Scenario", "Bliss's beetles")
    curves = me.player.get_by_label(re.compile(r"^The curves\."))

    me.press("Restart")
    expect(me.player).to_contain_text("The chain starts at")
    at_start = curves.screenshot()
    me.press("Play")
    expect(me.player).to_have_attribute("data-step", re.compile(r"\d\d"))
    me.press("Pause")
    assert 10 <= me.step < 5000
    expect(me.player).to_contain_text(re.compile(r"α .+, u = .+: (accepted|rejected)"))
    assert curves.screenshot() != at_start

    me.press("Jump to the end")
    expect(me.player).to_contain_text("From the first 4,950 kept draws")
    expect(me.page.get_by_text("(exact: 58.1 to 60.1)")).to_be_visible()
    shown = me.estimates()
    assert shown.keys() == BEETLES.keys()
    for name, (estimate, error, exact) in shown.items():
        assert error < 0.005 * abs(exact)
        assert exact == pytest.approx(BEETLES[name], rel=3e-4)
        assert estimate == pytest.approx(BEETLES[name], abs=4 * error)


def type_in_cell(visitor, row, column, text):
    visitor.cell(row, column).fill(text)
    visitor.cell(row, column).press("Enter")


def mean_slope(doses, subjects, responses):
    """Under N(0, 10²) priors, by a plain grid."""
    intercept, slope = np.meshgrid(np.linspace(-6, 4, 200), np.linspace(-1, 2.5, 200))
    p = special.expit(intercept[..., None] + slope[..., None] * doses)
    prior = stats.norm.pdf(intercept, 0, 10) * stats.norm.pdf(slope, 0, 10)
    return np.average(slope, weights=prior * stats.binom.pmf(responses, subjects, p).prod(axis=-1))


def test_an_edited_table_is_fitted_and_stays_private(visit):
    me = visit("drug_effect?data=edited&prior=sd-10")
    address, before = me.page.url, me.estimates()
    type_in_cell(me, 2, 3, "12")
    expect(me.page.get_by_role("alert")).to_contain_text(re.compile("row 2", re.IGNORECASE))
    me.settle()
    type_in_cell(me, 2, 1, "2,5")
    me.settle()
    type_in_cell(me, 2, 2, "12")
    expect(me.player).to_be_visible()
    me.settle()
    slope = mean_slope(doses=[1, 2.5, 3, 4, 5], subjects=[10, 12, 10, 10, 10], responses=[1, 12, 5, 7, 9])
    assert me.estimates()["mean of the slope β₂"][2] == pytest.approx(slope, abs=0.001)
    assert me.page.url == address
    assert visit(address).estimates() == before


def test_an_unclear_cell_outlives_other_data_and_a_reload_asks_first(visit):
    me = visit("drug_effect?data=edited")
    type_in_cell(me, 2, 1, "1,000")
    unclear = me.page.get_by_role("alert").filter(has_text="1,000")
    expect(unclear).to_be_visible()
    me.choose("Data", "Bioassay")
    expect(me.player).to_be_visible()
    me.choose("Data", "A table to edit")
    expect(unclear).to_be_visible()
    me.settle()
    with me.page.expect_event("dialog") as asked:
        me.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_the_story_ends_at_the_page_for_your_own_table(visit):
    me = visit("drug_effect?view=story&beat=8")
    me.page.get_by_role("link", name="fit your own table").click()
    expect(me.page.get_by_role("heading", name="Dose response", level=1)).to_be_visible()
