from playwright.sync_api import expect


def test_long_steps_diverge_and_nuts_tells_its_doublings(visit):
    tab = visit("hamiltonian?view=explore")
    with tab.new_run():
        tab.choose("Scenario", "Steps too long")
    expect(tab.page.get_by_text("trajectories diverged")).to_be_visible()
    with tab.new_run():
        tab.choose("Sampler", "NUTS")
    tab.press("Restart")
    expect(tab.player).to_contain_text("The chain is at its start.")
    tab.page.keyboard.press("ArrowRight")
    expect(tab.player).to_contain_text("in time, to 2 points")
