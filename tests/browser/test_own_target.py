import math

import pytest
from playwright.sync_api import expect
from scipy import integrate

FIELD = "Your density, up to a constant"
TWO_MODES = "exp(-x^4 + 3*x^2 + x/2)"


def moment(order):
    return integrate.quad(lambda x: x**order * math.exp(-(x**4) + 3 * x**2 + x / 2), -6, 6)[0]


def go_to_lesson(me, title):
    me.page.get_by_role("button", name="All lessons").first.click()
    me.page.get_by_role("link", name=title).first.click()
    expect(me.page.get_by_role("heading", level=1)).to_contain_text(title)
    me.settle()


def test_one_formula_follows_the_learner_and_three_methods_agree_with_quadrature(visit):
    mean = moment(1) / moment(0)
    me = visit("inverse_transform?seed=1")
    with me.new_run():
        me.choose("Distribution", "Your own formula")
    with me.new_run():
        me.type(FIELD, TWO_MODES)
    expect(me.page.locator(".st-key-above .katex annotation")).to_contain_text(r"\frac{x}{2}")
    found = [me.estimates()["mean of x"]]

    for title in ("Rejection and importance", "Metropolis-Hastings"):
        go_to_lesson(me, title)
        with me.new_run():
            me.choose("Target", "Your own formula")
        expect(me.page.get_by_label(FIELD, exact=True)).to_have_value(TWO_MODES)
        found.append(me.estimates()["mean of x"])

    assert len(set(found)) == 3
    for value, error, exact in found:
        assert exact == pytest.approx(mean, abs=error / 10)
        assert value == pytest.approx(mean, abs=4 * error)
        assert 4 * error < mean  # so that agreement tells this formula from the symmetric default


def test_a_bad_formula_is_kept_and_explained_and_can_be_mended(visit):
    me = visit("rejection_importance?target=own")
    for formula, reason in [
        ("exq(-x^2)", "»exq«(-x^2)"),
        ("9^9^9^9*x", "too large"),
        ("exp(-x^2-y^2)", "a formula in one variable"),
        ("exp(-x)", "not integrable"),
        ("x*exp(-x)", "negative"),
    ]:
        me.type(FIELD, formula)
        expect(me.page.get_by_role("alert")).to_contain_text(reason)
        expect(me.page.get_by_label(FIELD, exact=True)).to_have_value(formula)
    me.type("Bounds (optional)", "0, inf")
    expect(me.player).to_be_visible()
    assert me.estimates()["mean of x"][2] == 2

    with me.new_run():
        me.type(FIELD, "1/(1+x^2)")
    ((name, (_, _, exact)),) = me.estimates().items()
    assert (name, exact) == ("median of x (no mean exists)", 1)

    with me.new_run():
        me.type(FIELD, "1-exp(-1/x^2)")
    expect(me.page.get_by_text("No exact mean or sd is given for x")).to_be_visible()


def test_a_factor_for_each_observation_wraps_and_is_not_cut(visit):
    me = visit("metropolis_hastings?target=own", viewport={"width": 1280, "height": 800})
    with me.new_run():
        me.type(FIELD, "*".join(f"dnorm({y}, mu, 2)" for y in range(10)))
    echo = me.page.locator(".st-key-above .katex-html")
    assert echo.evaluate("echo => Math.max(...[...echo.getClientRects()].map((box) => box.right))") < 1280


def test_own_weights_function_and_proposal_give_the_sums(visit):
    me = visit("rejection_importance?seed=1")
    me.choose("Target", "Your own discrete distribution")
    me.type("Your weights for 1, 2, 3…", "0: 1/4, 5: 3/4")
    me.type("Your own function to average (optional)", "k == 5")
    me.choose("Proposal", "Your own formula")
    me.type("Your proposal q, up to a constant", "dbinom(k, 4, 0.5)")
    expect(me.page.get_by_role("alert")).to_contain_text("misses part of the target")
    me.type("Your proposal q, up to a constant", "dbinom(k, 5, 0.5)")
    expect(me.player).to_be_visible()
    value, error, exact = me.estimates()["mean of your function"]
    assert exact == 0.75
    assert value == pytest.approx(0.75, abs=4 * error)

    go_to_lesson(me, "Metropolis-Hastings")
    with me.new_run():
        me.choose("Target", "Your own discrete distribution")
    expect(me.page.get_by_label("Your weights for 1, 2, 3…", exact=True)).to_have_value("0: 1/4, 5: 3/4")
