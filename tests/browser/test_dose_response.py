"""The dose-response page. Typing is followed by a click at once, with no Enter and no pause."""

import json
import re
import subprocess
import sys

import pytest
from PIL import Image
from playwright.sync_api import expect

from mcmc_lab.cli import main
from tests.spreadsheets import (
    BUDWORMS,
    EUROPEAN_MIGRAINE,
    HOSTILE,
    MUSTARD_CSV,
    RYEGRASS_CSV,
    SELENATE_CSV,
    grouped_csv,
)

REPORT, SCRIPT = "Download the report", "Download the script"
TABLE = "dose,n,dead\n1,20,2\n2,20,9\n3,20,17"


@pytest.fixture
def tab(visit):
    return visit("dose_response", wait=False)


def editor(tab):
    return tab.page.get_by_role("textbox", name="Paste cells")


def upload(tab, name, content, then):
    tab.upload({name: content})
    tab.shows(then)


def paste(tab, text, then):
    editor(tab).fill(text)
    tab.press("Read the table")
    tab.shows(then)


def open_offline(tab, report):
    page = tab.page.context.new_page()
    tab.page.context.set_offline(True)
    page.goto(report.as_uri())
    expect(page.locator("figure").last.locator(".main-svg").first).to_be_visible()
    return page


def ed50s(place):
    rows = place.locator("tbody tr", has_text="ED50").all()
    return [[float(cell) for cell in row.locator("th, td").all_inner_texts()[-4:-1]] for row in rows]


def on_page(tab):
    return ed50s(tab.page.get_by_role("region", name="Effective doses"))


@pytest.mark.parametrize(
    ("table", "flags", "reference"),
    [
        (RYEGRASS_CSV, ["--measured"], [3.058]),
        (MUSTARD_CSV, ["--measured"], [62.05, 29.26]),
        (SELENATE_CSV, ["--log-dose"], [252.3]),
    ],
    ids=["ryegrass", "mustard", "selenate"],
)
def test_from_upload_to_figure_and_report_with_the_commands_numbers(
    tab, table, flags, reference, tmp_path, capsys
):
    upload(tab, "table.csv", table, REPORT)
    if "--log-dose" in flags:
        tab.choose("Dose scale", "Log of the dose")
        tab.shows("logistic, beta-binomial")
    shown = on_page(tab)
    assert [median for median, _, _ in shown] == pytest.approx(reference, rel=0.05)
    tab.page.get_by_label("Title of the dose axis").fill("Dose, $ per ha$")
    figure = tab.download("Download the figure (SVG)", tmp_path / "page.svg")
    report = open_offline(tab, tab.download(REPORT, tmp_path / "report.html"))
    assert ed50s(report.locator("table", has_text="Effective doses")) == shown
    assert report.get_by_alt_text("The dose-response curve").evaluate("image => image.naturalWidth") > 0

    (tmp_path / "table.csv").write_text(table, encoding="utf-8")
    saved = ["--figure", str(tmp_path / "command.svg"), "--x-title", "Dose, $ per ha$", "--json"]
    assert main(["fit", str(tmp_path / "table.csv"), *flags, *saved]) == 0
    result = json.loads(capsys.readouterr().out)
    curves = result.get("groups", {"": result}).values()
    assert [[float(f"{c['ed50'][q]:.4g}") for q in ("q50", "q025", "q975")] for c in curves] == shown
    assert figure.read_bytes() == (tmp_path / "command.svg").read_bytes()


def test_a_european_export_on_a_phone_gives_a_script_that_agrees(visit, tmp_path):
    tab = visit("dose_response", wait=False, viewport={"width": 390, "height": 800})
    upload(tab, "Migräne.csv", EUROPEAN_MIGRAINE, "517 subjects, 99 responses")
    tab.shows("the doses rise by multiples")
    tab.choose("Dose scale", "Dose as given")
    expect(tab.page.get_by_text("the doses rise by multiples")).to_have_count(0)
    tab.settle()
    (shown,) = on_page(tab)
    assert shown == pytest.approx([282.5, 204.2, 510.2], rel=0.04)  # by quadrature
    assert "133" not in tab.page.url
    script = tab.download(SCRIPT, tmp_path / "repeat.py")
    printed = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    repeated = re.search(r"ED50: (\S+) \(95% interval (\S+) to (\S+)\)", printed.stdout).groups()
    assert [float(f"{float(value):.4g}") for value in repeated] == shown
    assert Image.open(tab.download("Download the figure (PNG)", tmp_path / "a.png")).width == 3000
    for view, title in (("Curve and doses", "Effective doses"), ("Coefficients and methods", "Coefficients")):
        tab.page.get_by_role("tab", name=view).click()
        table = tab.page.get_by_role("region", name=title, exact=True)
        assert table.evaluate("frame => frame.scrollWidth <= frame.clientWidth + 1")


def test_a_download_is_the_fit_of_what_was_just_typed(tab, tmp_path):
    paste(tab, TABLE, REPORT)
    editor(tab).press("Control+End")
    tab.page.keyboard.type("\n4,20,19")
    assert "responses = [2, 9, 17, 19]" in tab.download(SCRIPT, tmp_path / "a.py").read_text()
    tab.page.get_by_label("Also give EDp").press_sequentially("75")
    assert "percents = [10, 50, 75, 90]" in tab.download(SCRIPT, tmp_path / "b.py").read_text()

    saved = []
    tab.page.on("download", lambda download: saved.append(download))
    editor(tab).fill(TABLE + "\n4,20,21")
    tab.press(SCRIPT)
    tab.shows("has more responses (21) than subjects")
    paste(tab, TABLE, REPORT)
    assert not saved


def test_a_corrected_table_keeps_its_choices_and_an_unrelated_one_gets_the_defaults(tab, tmp_path):
    def call():
        script = " ".join(tab.download(SCRIPT, tmp_path / "a.py").read_text().split())
        return re.search(r"responses = (\[.*?\]).* fit\((.*?)\)", script).groups()

    table = "dose,n,day 1,day 2\n1,20,1,2\n2,20,4,9\n3,20,9,17\n4,20,12,18"
    upload(tab, "data.csv", table, "More reading choices")
    tab.page.get_by_role("button", name="day 2").first.click()
    tab.shows("46 responses")
    tab.choose("Dose scale", "Log of the dose")
    tab.open_section("Prior and sampler")
    tab.page.get_by_label("Prior sd", exact=True).fill("5")
    chosen = "dose, n, responses, log_dose=True, prior_sd=5.0, overdispersed=False, draws=16000, seed=0"
    assert call() == ("[2, 9, 17, 18]", chosen)
    upload(tab, "data (1).csv", table.replace("18", "19"), "47 responses")
    assert call() == ("[2, 9, 17, 19]", chosen)
    upload(tab, "data.csv", table.replace("18", "19").replace("day 2", "48 h"), "48 h")
    assert call() == ("[2, 9, 17, 19]", chosen)
    tab.open_section("Prior and sampler")  # closed, it must still be reset
    upload(tab, "data.csv", "dose,n,dead\n1,20,3\n2,20,11\n3,20,16", "30 responses")
    assert call() == (
        "[3, 11, 16]",
        "dose, n, responses, log_dose=False, overdispersed=False, draws=16000, seed=0",
    )


def test_a_table_just_typed_outlives_an_example_a_change_of_page_and_a_reload(tab):
    editor(tab).fill(TABLE)
    tab.press("Example: a migraine trial")
    tab.shows("517 subjects")
    tab.press("Undo the example")
    expect(editor(tab)).to_have_value(TABLE)
    tab.shows("60 subjects")

    editor(tab).fill(TABLE + "\n4,20,19")
    tab.page.get_by_role("link", name="Workshop and glossary").click()
    expect(editor(tab)).to_have_count(0)
    tab.page.go_back()
    tab.shows("80 subjects")
    expect(editor(tab)).to_have_value(TABLE + "\n4,20,19")

    asked = []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    tab.page.evaluate("location.reload()")
    tab.shows("80 subjects")
    assert asked == ["beforeunload"]


def test_names_stay_text_on_the_page_and_in_the_report(tab, tmp_path):
    groups = dict.fromkeys(HOSTILE, BUDWORMS["male"]) | {HOSTILE[1]: [0, 0, 0, 20, 20, 20]}
    upload(tab, "<b>.csv", grouped_csv(groups, dose_label='dose <a href="b">'), REPORT)

    def check(page):
        expect(page.get_by_text("[a](b): The data are separated")).to_be_visible()
        for name in HOSTILE:
            expect(page.locator("table").get_by_text(name, exact=True).first).to_be_attached()
        expect(page.locator("img[src=x], a[*|href=b]")).to_have_count(0)

    check(tab.page)
    check(open_offline(tab, tab.download(REPORT, tmp_path / "report.html")))
