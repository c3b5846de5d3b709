import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.spreadsheets import BUDWORMS, EUROPEAN_MIGRAINE, HOSTILE, grouped_csv

SECTION = "Your own data"


def upload(tab, name, content):
    tab.open_section(SECTION)
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    tab.page.locator("input[type=file]").set_input_files(file)
    expect(tab.page.get_by_role("button", name="Download the report")).to_be_visible()
    tab.settle()


def open_offline(tab, report):
    tab.page.context.set_offline(True)
    tab.page.goto(report.as_uri())
    expect(tab.page.locator("figure").last.locator(".main-svg").first).to_be_visible()


def figures(row):
    return [float(cell) for cell in row.locator("th, td").all_inner_texts()[1:4]]


def test_from_a_european_spreadsheet_to_a_report_and_a_script_that_agree(visit, tmp_path):
    tab = visit("drug_effect")
    upload(tab, "Migräne.csv", EUROPEAN_MIGRAINE)
    expect(tab.page.get_by_text("517 subjects, 99 responses")).to_be_visible()
    expect(tab.page.get_by_text("ED50 is an extrapolation")).to_be_visible()
    on_page = figures(tab.page.get_by_role("region", name="Effective doses").locator("tr", has_text="ED50"))
    assert on_page == pytest.approx([282.5, 204.2, 510.2], rel=0.04)  # by quadrature
    assert "133" not in tab.page.url

    tab.open_section(SECTION)
    tab.open_section(SECTION)
    script = tab.download("Download the script", tmp_path / "repeat.py")
    open_offline(tab, tab.download("Download the report", tmp_path / "report.html"))
    expect(tab.page.get_by_text("ED50 is an extrapolation")).to_be_visible()
    assert (
        figures(tab.page.locator("table", has_text="Effective doses").locator("tr", has_text="ED50"))
        == on_page
    )

    printed = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    repeated = re.search(r"ED50: (\S+) \(95% interval (\S+) to (\S+)\)", printed.stdout).groups()
    assert [float(f"{float(value):.4g}") for value in repeated] == on_page
    assert "Warning: extrapolation" in printed.stdout


def test_names_stay_text_on_the_page_in_plots_and_in_the_report(visit, tmp_path):
    tab = visit("drug_effect")
    groups = dict.fromkeys(HOSTILE, BUDWORMS["male"]) | {HOSTILE[1]: [0, 0, 0, 20, 20, 20]}
    upload(tab, "<b>.csv", grouped_csv(groups, dose_label='dose <a href="b">').encode())

    def check():
        expect(tab.page.get_by_text("[a](b): The data are separated")).to_be_visible()
        for name in HOSTILE:
            expect(tab.page.locator(".legendtext").get_by_text(name, exact=True).first).to_be_attached()
            expect(tab.page.locator("table").get_by_text(name, exact=True).first).to_be_attached()
        expect(tab.page.locator("img[src=x], a[*|href=b]")).to_have_count(0)

    check()
    open_offline(tab, tab.download("Download the report", tmp_path / "report.html"))
    check()
