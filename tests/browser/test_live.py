"""The picture follows the hand, and the page around it stays put."""

from playwright.sync_api import expect

# The strip of the first panel's back canvas that holds the numbers of its x axis.
AXES = """all => {
    const canvas = all.find((each) => each.parentElement.matches(".plot"));
    return canvas.getContext("2d").getImageData(0, canvas.height - 32, canvas.width, 32).data.join();
}"""


def hold(me, control):
    box = control.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    me.page.mouse.move(x, y)
    me.page.mouse.down()
    return lambda across: me.page.mouse.move(x + across, y)


def test_a_slider_redraws_during_its_drag_on_steady_axes(visit):
    me = visit("metropolis_hastings?target=normal&size=1&start_x=0")
    start = me.player.get_by_role("slider", name="start")
    slider = me.page.get_by_role("slider", name="Start at x")
    reach, top = start.get_attribute("aria-valuemax"), me.player.bounding_box()["y"]
    axis = me.player.locator("canvas").evaluate_all(AXES)
    move = hold(me, slider)
    for across in (40, 80):
        with me.new_run():
            move(across)
        assert me.player.locator("canvas").evaluate_all(AXES) == axis
        assert me.player.bounding_box()["y"] == top
    assert start.get_attribute("aria-valuemax") != reach
    me.page.mouse.up()
    assert me.player.locator("canvas").evaluate_all(AXES) != axis
    assert me.in_address("start_x") == slider.input_value()


def test_a_handle_redraws_during_its_drag_and_can_be_brought_back(visit):
    me = visit("markov_chains?matrix=a,0.2,0.5,0.3%0Ab,1,0,0%0Ac,1,0,0")
    chance, before = me.player.get_by_role("slider", name="Chance from a to b"), me.estimates()
    chance.scroll_into_view_if_needed()
    box = chance.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    hold(me, chance)
    for down, row in ((400, ["0.4", "0", "0.6"]), (-400, ["0", "1", "0"]), (0, ["0.2", "0.5", "0.3"])):
        with me.new_run():
            me.page.mouse.move(x, min(max(y + down, 0), 767))
        assert [me.cell(1, column).input_value() for column in (1, 2, 3)] == row
    me.page.mouse.up()
    assert me.estimates() == before


def test_six_states_fit_a_laptop(visit):
    rows = "%0A".join(f"{name},12,0.125,0.125,0.125,0.125,0.125,0.375" for name in "ABCDEF")
    me = visit(f"chains_to_mcmc?weights={rows}", viewport={"width": 1280, "height": 720})
    expect(me.cell(6, 7)).to_be_in_viewport(ratio=1)
    for part in me.page.locator(".cells.states .frame"), me.cell(6, 7):
        assert part.evaluate("part => part.scrollWidth - part.clientWidth") == 0
