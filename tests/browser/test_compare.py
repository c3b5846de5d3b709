import csv
import json
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect


def standings(tab):
    """Sampler -> heading -> cell."""
    table = tab.page.get_by_role("region", name="Standings", exact=True)
    headings, *rows = (row.locator("th, td").all_inner_texts() for row in table.locator("tr").all())
    return {row[0]: dict(zip(headings, row, strict=True)) for row in rows}


def race(visit, scenario):
    tab = visit("compare?view=explore")
    with tab.new_run():
        tab.choose("Scenario", scenario)
    return tab


def test_tempering_finds_both_modes_where_the_random_walk_finds_one(visit):
    tab = race(visit, "Two far modes")
    means, table = tab.estimates(), standings(tab)
    estimate, error, exact = means["Tempering: mean of y"]
    assert exact == pytest.approx(0.65 * 4 - 0.35 * 4)
    assert abs(estimate - exact) < 4 * error < 2
    assert means["Random walk: mean of y"][0] == pytest.approx(-4, abs=0.1)
    assert (table["Tempering"]["Result"], table["Random walk"]["Result"]) == ("wins", "wrong answer")

    tab.open_section("Downloads")
    with tab.page.expect_download() as download:
        tab.press("Download the draws (CSV)")
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    assert np.mean([float(row["y"]) > 0 for row in rows]) == pytest.approx(0.65, abs=0.15)


def test_hmc_beats_the_random_walk_in_fifty_dimensions_at_equal_cost(visit):
    tab = race(visit, "Fifty dimensions")
    hmc, walk = (standings(tab)[name] for name in ("HMC", "Random walk"))
    expect(tab.player).to_contain_text("After 3,000 evaluations")
    expect(tab.page.get_by_text("HMC wins")).to_be_visible()
    assert 2 * float(hmc["Error (points)"]) < float(walk["Error (points)"])
    assert float(hmc["ESS per 1,000 evaluations"]) > 5 * float(walk["ESS per 1,000 evaluations"])


def test_a_close_up_tells_its_moves_one_by_one(visit):
    tab = visit("compare?view=explore")
    with tab.new_run():
        tab.choose("Show", "Close up: Slice")
    tab.press("Restart")
    expect(tab.player).to_contain_text("The chain is at its start.")
    tab.page.keyboard.press("ArrowRight")
    expect(tab.player).to_contain_text("A height is drawn")


def test_the_installed_diagnose_gives_the_figures_of_the_sample_that_it_reads(command, tmp_path):
    def run(*words):
        return json.loads(subprocess.check_output([*command, *words, "--json"], cwd=tmp_path))

    sampled = run("sample", "exp(-x^2 - (y - x)^2)", "--out", "draws.csv")
    diagnosed = run("diagnose", "draws.csv")
    assert diagnosed["draws"] == 16_000
    assert diagnosed["parameters"]["y"]["sd"] == pytest.approx(1, abs=0.06)
    for name in ("x", "y"):
        assert diagnosed["parameters"][name] == pytest.approx(sampled["parameters"][name], rel=1e-12)
