import re

from playwright.sync_api import expect

FORMULA = "(x>0)*x^2*exp(-x) + 0*x"
FIELD = "Your density, up to a constant"


def test_a_copied_link_restores_the_scene_in_a_new_browser_on_a_fresh_server(visit, fresh_site, command):
    me = visit("metropolis_hastings?target=own&size=0.7&open=maths")
    me.type(FIELD, FORMULA)
    with me.new_run():
        me.choose("Proposal q", "Uniform step")
    with me.new_run():
        me.type("Seed", "2024")
    me.page.get_by_label("Timeline").fill("321")
    link = me.copy_link()

    friend = visit(link.replace(me.site, fresh_site([*command, "--no-browser", "--port"])))
    expect(friend.page.get_by_label(FIELD, exact=True).first).to_have_value(FORMULA)
    assert friend.step == 321
    assert friend.player.get_attribute("data-run") == me.player.get_attribute("data-run")
    assert friend.player.locator(".captions").inner_text() == me.player.locator(".captions").inner_text()
    assert friend.copy_link().partition("?")[2] == link.partition("?")[2]


def test_a_link_that_was_cut_or_spoilt_plays_and_says_what_was_lost(visit):
    link = visit("gibbs?rho=0.5&seed=12345").copy_link()
    me = visit(link.replace("rho=0.5", "rho=7").partition("345")[0])
    expect(me.page.get_by_text("This link was cut short. Back at the default: Seed.")).to_be_visible()
    expect(me.page.get_by_text("(rho) could not be used")).to_be_visible()
    assert me.estimates() == visit("gibbs?v=1").estimates()


def test_a_copied_link_is_never_stale_and_is_for_the_room(visit):
    me = visit("workshop", wait=False)
    me.type("Address to open", "192.0.2.7:8501")
    me.page.reload()
    expect(me.page.get_by_label("Address to open", exact=True)).to_have_value("http://192.0.2.7:8501")

    me.go("metropolis_hastings?step=7")
    field = me.page.get_by_label("Link to this scene")
    me.page.get_by_label("Seed", exact=True).first.fill("77")
    me.press("Copy link")
    expect(field).to_have_value(
        re.compile(r"^http://192\.0\.2\.7:8501/metropolis_hastings\?v=1.*seed=77.*step=7&")
    )
    me.press("Step forward")
    expect(field).to_have_value(re.compile("step=8&"))
    expect(me.player).to_contain_text("copy it again")

    me.page.get_by_text("Presenter mode").click()
    me.page.wait_for_url("**present=1*")
    assert "present" not in me.copy_link()


def test_one_press_of_back_leaves_a_lesson_and_restores_the_one_before(visit):
    me = visit("metropolis_hastings?seed=5")
    with me.new_run():
        me.type("Seed", "6")
    with me.new_run():
        me.page.get_by_role("link", name="Next: Gibbs").click()
    with me.new_run():
        me.type("Seed", "7")
    me.page.go_back()
    expect(me.page.get_by_role("heading", level=1)).to_have_text("Metropolis-Hastings")
    expect(me.page.get_by_label("Seed", exact=True).first).to_have_value("6")
    expect(me.page.get_by_text("no setting called")).to_have_count(0)
    me.page.go_back()
    assert me.page.url == "about:blank"
