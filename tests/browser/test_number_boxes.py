"""Number boxes take a decimal comma, typed key by key or pasted."""

from playwright.sync_api import expect


def test_a_decimal_comma_is_a_decimal_point_and_a_thousand_is_never_taken_for_one(visit):
    me = visit("drug_effect?view=explore&prior=normal")
    keys, seed = me.page.keyboard, me.page.get_by_role("spinbutton", name="Seed")
    decimal = me.page.get_by_test_id("stMain").locator("input[type=number][step='0.1']").first

    def enter(box, text, type=keys.type, then="Enter"):
        box.select_text()
        type(text)
        keys.press(then)
        me.settle()

    enter(decimal, "1,5")
    assert "=1.5" in me.page.url
    enter(decimal, "0,125", keys.insert_text, "Tab")
    assert "=0.125" in me.page.url

    enter(decimal, "1,000")
    expect(me.page.get_by_text("1,000 has two readings. Type 1000 or 1.000.")).to_be_visible()
    assert "=0.125" in me.page.url
    enter(decimal, "2,5", then="ArrowUp")
    assert "=2.6" in me.page.url
    enter(decimal, "99999,5")
    expect(me.page.get_by_role("alert").filter(has_text="outside the allowed range")).to_be_attached()

    for text, value, key in (("10,000", 10_000, "Enter"), ("1,234,567", 1_234_567, "Tab")):
        enter(seed, text, then=key)
        assert f"seed={value}&" in me.page.url + "&"
