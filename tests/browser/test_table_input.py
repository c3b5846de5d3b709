"""The one way in for a table, and its reading on the page. Typing is followed by a click at once."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.test_access import AXE, AXE_FAULTS
from tests.homework import FORMULA, submission
from tests.spreadsheets import workbook

TRIAL = [["dose", "n", "dead"], [1, 20, 2], [2, 20, 9], [3, 20, 17], [4, 20, 19]]
SCRIPT = "Download the script"


def text_of(rows):
    return "\n".join(",".join(map(str, row)) for row in rows)


def paste_box(tab):
    return tab.page.get_by_role("textbox", name=re.compile("paste", re.IGNORECASE)).first


def role(tab, column):
    return tab.page.get_by_role("combobox", name=re.compile(rf"^Role of column {column}\b"))


def cell(tab, row, column):
    line = tab.page.get_by_role("row").filter(has=tab.page.get_by_label(f"Use row {row}", exact=True))
    return line.get_by_role("gridcell").nth(column - 1)


def edit(tab, row, column, text):
    cell(tab, row, column).click()
    tab.page.keyboard.type(text)


def fitted_responses(tab, tmp_path):
    return re.search(r"responses = (.*)", tab.download(SCRIPT, tmp_path / "a.py").read_text())[1]


def test_an_upload_outlives_a_stray_key_and_an_edit_keeps_the_other_sheets(visit, tmp_path):
    tab, other = visit("dose_response", wait=False), [["dose", "n", "dead"], [1, 9, 1], [2, 9, 4], [4, 9, 8]]
    tab.upload({"book.xlsx": workbook({"First": TRIAL, "Second": other})})
    tab.press("First")
    tab.shows("47 responses")

    paste_box(tab).press("7")
    tab.press("Read the table")
    tab.shows("This is not a table. Using book.xlsx.")
    edit(tab, 3, 3, "10")
    assert fitted_responses(tab, tmp_path) == "[2, 10, 17, 19]"

    tab.choose("Sheet", "Second")
    tab.shows("13 responses")
    tab.choose("Sheet", "First")
    tab.shows("48 responses")

    paste_box(tab).fill(text_of(other))
    tab.press("Read the table")
    tab.shows("13 responses")
    tab.press("Undo the paste")
    tab.shows("48 responses")


def test_another_experiment_on_the_same_doses_inherits_nothing(visit):
    def experiment(*dead):
        fates = ((2**k, "dead" if i < count else "alive") for k, count in enumerate(dead) for i in range(8))
        return text_of([("dose", "fate"), *fates])

    tab = visit("dose_response", wait=False)
    title, counted = map(tab.page.get_by_label, ("Title of the dose axis", "The outcome that counts"))
    tab.upload({"data.csv": experiment(1, 2, 4, 7)})
    tab.open_section("More reading choices")
    counted.fill("alive")
    title.fill("Copper, mg/L")
    title.blur()
    tab.shows("18 responses")

    tab.upload({"data.csv": experiment(1, 3, 4, 7)})  # one subject corrected
    tab.shows("17 responses")
    expect(title).to_have_value("Copper, mg/L")

    tab.upload({"data.csv": experiment(0, 2, 5, 6)})
    tab.shows("13 responses")
    expect(title).to_have_value("")
    expect(counted).to_have_value("")


def test_a_second_file_of_the_same_name_replaces_the_first(visit):
    tab = visit("diagnostics?open=own-draws")
    tab.type("Target density, up to a constant (optional)", FORMULA)
    tab.upload({"homework.csv": submission("no_hastings")})
    tab.shows("The Hastings term or Jacobian is missing")
    size = tab.page.get_by_text(re.compile(r"Read \d+ chains? of"))
    before = size.inner_text()

    tab.upload({"homework.csv": submission("right")})
    tab.shows("The draws agree with the exact answer")
    expect(size).to_have_text(before)
    tab.press("Undo the upload")
    tab.shows("The Hastings term or Jacobian is missing")


def test_roles_rows_and_cells_are_changed_by_keyboard_on_a_slow_line(visit, tmp_path):
    tab = visit("dose_response", wait=False)
    tab.upload({"trial.csv": "dose,n,dead,limp\n1,20,2,2\n2,20,9,3\n3,20,17,4\n4,20,19,5"})
    tab.shows("Your points, as read")
    line = tab.page.context.new_cdp_session(tab.page)
    line.send(
        "Network.emulateNetworkConditions",
        {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1},
    )
    keys = tab.page.keyboard
    role(tab, 3).press("End")  # the last role is "Not used"
    keys.press("Tab")
    keys.press("r")
    for key in ("Tab", "ArrowDown", "Space", "ArrowDown", *["ArrowRight"] * 4, "Enter", "6", "Enter"):
        keys.press(key)
    tab.shows("15 responses")
    expect(cell(tab, 4, 4)).to_be_focused()
    expect(tab.page.get_by_label("Use row 2", exact=True)).not_to_be_checked()
    assert fitted_responses(tab, tmp_path) == "[6, 4, 5]"
    assert "trial" not in tab.page.url


def test_a_question_stands_beside_the_table_and_no_result_is_under_it(visit):
    if not AXE.exists():
        pytest.skip("no axe-core: run `npm install`")
    rng, markup = np.random.default_rng(0), "<img src=x>"
    rows = [(f"{x:.1f}", f"{2 * x + rng.normal():.1f}", markup) for x in rng.uniform(5, 25, 30)]
    rows[11] = ("-999", "31.0", markup)
    tab = visit("own_model", wait=False)
    tab.upload({"cars.csv": text_of([("speed", "distance", markup), *rows])})
    tab.press("Fit")
    question = tab.page.locator("[class*=st-key-question-]")
    expect(question).to_contain_text("-999")
    tab.settle()
    summary = tab.page.get_by_role("region", name="Posterior summary")
    expect(summary).to_have_count(0)
    expect(cell(tab, 2, 3)).to_have_text(markup)
    expect(tab.page.locator("img[src=x]")).to_have_count(0)

    tab.page.add_script_tag(path=AXE)
    for theme in ("light", "dark"):
        tab.page.emulate_media(color_scheme=theme)
        expect(tab.page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
        assert tab.page.evaluate(AXE_FAULTS) == []
    tab.page.set_viewport_size({"width": 390, "height": 800})
    expect(tab.page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", 390)

    tab.page.get_by_label("Use row 13", exact=True).uncheck()
    expect(question).to_have_count(0)
    tab.press("Fit")
    slope = summary.get_by_role("row", name=re.compile("^b "))
    assert float(slope.locator("td").first.inner_text()) == pytest.approx(2, abs=0.1)


def test_a_large_table_is_shown_in_a_window_that_goes_to_its_fault(visit):
    rows = [[f"x{j}" for j in range(30)], *np.random.default_rng(0).normal(size=(3000, 30)).round(3).tolist()]
    rows[2500][1] = "1.5x"
    tab = visit("diagnostics?open=own-draws")
    tab.upload({"draws.csv": text_of(rows)})
    expect(cell(tab, 2501, 2)).to_have_text("1.5x")
    expect(role(tab, 2)).to_be_visible()
    expect(tab.page.get_by_role("gridcell")).to_have_count(100 * 20)
    edit(tab, 2501, 2, "1.5\n")
    tab.press("Each is a parameter")
    tab.shows("Read 1 chain of 3,000 draws, with 30 parameters")

    tab.press("Later columns")
    role(tab, 30).select_option("unused")
    tab.shows("with 29 parameters")
    tab.page.get_by_label("Go to row").fill("2")
    tab.page.keyboard.press("Enter")
    expect(cell(tab, 1, 10)).to_have_text("x29")
