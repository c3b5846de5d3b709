import csv

import arviz as az
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.core.diagnostics.series import ar1
from tests.homework import FORMULA, submission, zipped

ADDRESS = "diagnostics?open=own-draws"
MARKUP = "<img src=x onerror=alert(1)>[a](b)"


def upload(tab, **files):
    tab.upload({f"{name}.csv": text for name, text in files.items()})


def your_draws(tab):
    return tab.page.get_by_role("region", name="Your draws")


def test_one_file_a_chain_gives_arvizs_figures_and_stays_private(visit):
    draws = ar1(0.5, (4, 500))
    draws[0] += 1
    tab = visit(ADDRESS)
    address = tab.page.url
    header = f"lp__,{MARKUP},=1+1\n"
    upload(tab, **{f"c{i}": header + "".join(f"-1,{x},3\n" for x in chain) for i, chain in enumerate(draws)})

    expect(tab.page.get_by_text("Read 4 chains of 500 draws")).to_be_visible()
    expect(your_draws(tab)).to_contain_text(f"{az.rhat(draws):.3f}")
    expect(your_draws(tab)).to_contain_text(MARKUP)
    expect(your_draws(tab)).to_contain_text("undefined")
    expect(tab.page.get_by_text(f"R-hat is above 1.01 for {MARKUP}")).to_be_visible()
    expect(tab.page.locator(".js-plotly-plot")).to_have_count(4)
    assert tab.page.locator("img[src=x], a[href=b]").count() == 0

    with tab.page.expect_download() as download:
        tab.press("Download the whole table (CSV)")
    moving, constant = csv.DictReader(download.value.path().read_text(encoding="utf-8").splitlines())
    assert float(moving["bulk ESS"]) == pytest.approx(az.ess(draws))
    assert (constant["parameter"], constant["R-hat"]) == ("'=1+1", "")

    assert tab.page.url == address
    assert your_draws(visit(address)).count() == 0


def test_an_ambiguous_file_is_asked_about(visit):
    tab = visit(ADDRESS)
    upload(tab, lone="".join(f"0,{n}\n" for n in np.random.default_rng(0).integers(10, 99, 40)))
    expect(tab.page.get_by_text("one with a decimal comma")).to_be_visible()
    tab.press("One number")
    expect(tab.page.get_by_text("Read 1 chain of 40 draws, with 1 parameter")).to_be_visible()


def test_chains_of_unequal_length_get_a_message(visit):
    tab = visit(ADDRESS)
    upload(tab, long="x\n0.1\n0.5\n0.3\n", short="x\n0.2\n")
    expect(tab.page.get_by_text("The chains are of unequal length")).to_be_visible()


def test_a_question_settles_whether_columns_are_chains(visit):
    draws = ar1(0.5, (2, 500)) + np.array([[0], [3]])
    tab = visit(ADDRESS)
    upload(tab, wide="V1,V2\n" + "".join(f"{a},{b}\n" for a, b in draws.T))
    answers = tab.page.locator("[class*=st-key-question-]").get_by_role("button")
    expect(answers).to_have_count(2)
    expect(your_draws(tab)).to_have_count(0)
    answers.filter(has_text="chains").click()
    expect(your_draws(tab)).to_contain_text(f"{az.rhat(draws):.3f}")


def test_a_wrong_submission_is_explained_and_nothing_entered_is_lost(visit):
    tab = visit(ADDRESS)
    page, section = tab.page, "Check your own draws"
    formula = page.get_by_label("Target density, up to a constant (optional)", exact=True)
    upload(tab, mine=submission("no_hastings"))
    expect(page.get_by_text("they were not compared with a target")).to_be_visible()
    expect(page.get_by_test_id("stAlertContentSuccess").filter(has_text="chains agree")).to_have_count(0)
    formula.fill(FORMULA)
    tab.press("Check the draws")
    expect(page.get_by_text("The Hastings term or Jacobian is missing")).to_be_visible()
    expect(your_draws(tab)).to_contain_text("1.6667")
    expect(page.get_by_text("Your draws of rate", exact=True)).to_be_visible()

    formula.fill("dgamma(rate, 4, 3)")  # what that sampler does draw from
    tab.open_section(section)
    expect(formula).to_have_count(0)
    page.get_by_role("link", name="Next:").first.click()
    expect(page.locator("summary", has_text=section)).to_have_count(0)
    tab.settle()
    page.go_back()
    expect(page.locator("summary", has_text=section)).to_be_visible()
    tab.settle()
    tab.open_section(section)
    expect(formula).to_have_value("dgamma(rate, 4, 3)")
    expect(page.get_by_text("The draws agree with the exact answer")).to_be_visible()
    assert "dgamma" not in page.url

    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    assert asked.value.type == "beforeunload"
    tab.press("Forget my draws")
    expect(your_draws(tab)).to_have_count(0)


def test_a_class_is_marked_with_the_formula_just_typed(visit, tmp_path):
    tab = visit(ADDRESS)
    upload(tab, right=submission("right"), wrong=submission("no_prior"), empty="nothing")
    tab.page.get_by_text("Each file is a separate submission").click()
    expect(tab.page.get_by_role("region", name="Submissions")).to_contain_text("no warning")
    tab.page.get_by_label("Target density, up to a constant (optional)", exact=True).fill(FORMULA)
    table = tab.download("Download the verdicts (CSV)", tmp_path / "marks.csv").read_text(encoding="utf-8")
    verdicts = {row["file"]: row["verdict"] for row in csv.DictReader(table.splitlines())}
    assert verdicts == {"right.csv": "agrees", "wrong.csv": "disagrees", "empty.csv": "unreadable"}
    tab.choose("File to explain", "wrong.csv")
    expect(tab.page.get_by_text("The prior was left out")).to_be_visible()


def test_a_zip_is_marked_against_a_model_with_no_table(visit):
    tab, files = visit(ADDRESS), {"ann/draws.csv": submission("right"), "bo/draws.csv": submission("dropped")}
    upload = {"name": "class.zip", "mimeType": "application/zip", "buffer": zipped(files)}
    tab.page.locator("input[type=file]").set_input_files(upload)
    marks = tab.page.get_by_role("region", name="Submissions")
    expect(marks).to_contain_text("bo/draws.csv")
    tab.page.get_by_text("A model and its table").click()
    tab.page.get_by_role("textbox", name="Model", exact=True).fill("rate ~ gamma(5, 3)")
    tab.press("Check the draws")
    expect(marks).to_contain_text("rejected steps not recorded")


def test_a_phone_shows_every_column_of_the_verdicts(visit):
    tab = visit(ADDRESS, viewport={"width": 390, "height": 800})
    upload(tab, right=submission("right"), wrong=submission("no_prior"))
    tab.page.get_by_text("Each file is a separate submission").click()
    tab.page.get_by_label("Target density, up to a constant (optional)", exact=True).fill(FORMULA)
    tab.press("Check the draws")
    marks = tab.page.get_by_role("region", name="Submissions")
    expect(marks).to_contain_text("prior left out")
    tab.page.get_by_role("combobox", name="File to explain").scroll_into_view_if_needed()
    tab.settle()
    tab.choose("File to explain", "wrong.csv")
    for table in (marks, your_draws(tab)):
        assert table.evaluate("table => table.scrollWidth - table.clientWidth") == 0
