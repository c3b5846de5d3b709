import re
import runpy

import pytest
from playwright.sync_api import expect

TEXT = "hits ~ binomial(tries, chance)\nchance ~ beta(1, 1)"


@pytest.fixture
def tool(visit):
    opened = visit("own_model", wait=False)
    opened.page.get_by_text("How your model was read").wait_for()
    opened.settle()
    return opened


def box(tool, name):
    return tool.page.get_by_role("textbox", name=re.compile(f"^{name}"))


def mean_of(tool, name):
    row = tool.page.get_by_role("region", name="Posterior summary").locator("tr", has_text=name).first
    return float(row.locator("td").first.inner_text())


def test_typing_and_clicking_at_once_uses_what_is_on_the_screen(tool, tmp_path):
    box(tool, "Model").fill(TEXT)
    box(tool, "Table").fill("hits;tries\n731;1000")
    tool.press("Fit")
    assert mean_of(tool, "chance") == pytest.approx(732 / 1002, abs=0.002)
    expect(tool.player).to_have_attribute("data-run", re.compile(r"\d"))
    assert "chance" in tool.page.url and "731" not in tool.page.url

    box(tool, "Table").fill("hits;tries\n200;1000")
    draws = tool.download("Draws (CSV)", tmp_path / "draws.csv").read_text().splitlines()
    assert draws[0] == "chain,draw,chance" and float(draws[1].split(",")[2]) == pytest.approx(0.2, abs=0.06)
    box(tool, "Model").fill(TEXT.replace("beta(1, 1)", "beta(1000, 1)"))
    fit = runpy.run_path(tool.download("Python script", tmp_path / "repeat.py"))["fit"]
    assert fit.summary.parameters["chance"].mean == pytest.approx(0.6, abs=0.002)


def test_after_a_reload_the_table_is_asked_for_and_the_prior_is_not_fitted(tool):
    box(tool, "Model").fill("hits ~ binomial(10, chance)\nchance ~ beta(1, 1)")
    tool.type("Table: paste cells", "hits\n7\n8")
    tool.page.on("dialog", lambda dialog: dialog.accept())
    for _ in range(2):
        tool.page.reload()
        tool.shows("This model needs its table again")
    expect(box(tool, "Model")).to_have_value(re.compile("chance"))
    tool.press("Fit")
    tool.shows("This model needs its table again")
    expect(tool.page.get_by_role("region", name="Posterior summary")).to_have_count(0)
    box(tool, "Table").fill("hits\n7\n8")
    tool.press("Fit")
    assert mean_of(tool, "chance") == pytest.approx(16 / 22, abs=0.01)


def test_an_upload_a_mistake_an_example_and_undo(tool):
    tool.upload({"t.csv": "hits,tries\n3,10\n12,10\n"})
    expect(box(tool, "Table")).to_have_value("")
    box(tool, "Model").fill(TEXT)
    tool.press("Eight schools")
    expect(box(tool, "Model")).to_have_value(re.compile("theta"))
    tool.press("Undo the example")
    expect(box(tool, "Model")).to_have_value(TEXT)
    expect(tool.page.get_by_text("Line 1: hits is 12 in row 3")).to_be_visible()


def test_a_typed_option_reaches_a_download(tool, tmp_path):
    tool.open_section("Sampler options")
    tool.page.get_by_label("Draws, over all chains").fill("1000")
    assert len(tool.download("Draws (CSV)", tmp_path / "draws.csv").read_text().splitlines()) == 1 + 1000


def test_no_answer_and_the_prior_are_not_shown_as_a_posterior(tool):
    box(tool, "Model").fill("distance ~ normal(m[speed]^2, 1)\nm[speed] ~ normal(0, 9)")
    tool.press("Fit")
    tool.shows("more than 16 modes")
    expect(tool.page.get_by_role("heading", name="No answer")).to_be_visible()
    expect(tool.page.get_by_role("region", name="Posterior summary")).to_have_count(0)
    tool.press("Report")
    tool.shows("there are no estimates or draws to download")
    box(tool, "Model").fill("height ~ normal(170, 10)")
    box(tool, "Table").fill("")
    tool.press("Fit")
    expect(tool.page.get_by_role("heading", name="The prior")).to_be_visible()
    expect(tool.page.get_by_test_id("stAlertContentSuccess")).to_have_count(0)


def test_a_fit_can_be_stopped(tool):
    box(tool, "Model").fill(
        "distance ~ normal(a*b*c*speed, 0.1)\na ~ cauchy(0, 9); b ~ cauchy(0, 9); c ~ cauchy(0, 9)"
    )
    tool.press("Fit")
    tool.press("Stop")
    expect(tool.page.get_by_text("The fit was stopped. Press Fit")).to_be_visible()


def test_predictions_a_check_and_a_comparison_reach_the_report(tool, tmp_path):
    def table(name):
        return tool.page.get_by_role("region", name=name, exact=True).last

    box(tool, "Model").fill("hits ~ binomial(tries, chance)\nchance ~ beta(1, 1)")
    box(tool, "Table").fill("hits;tries\n7;10\n6;10\n;10")
    tool.press("Fit")
    expect(table("Posterior summary")).to_contain_text("hits[row 4]")
    tool.settle()
    box(tool, "New rows").fill("tries\n1")
    tool.press("Predict")
    expect(table("Predictions")).to_contain_text("0 to 1")
    tool.page.get_by_role("tab", name="Compare models").click()
    box(tool, "Others").fill("hits ~ binomial(tries, k/10)\nk ~ discrete_uniform(5, 5)")
    tool.press("Compare")
    expect(table("Comparison of models")).to_contain_text("-3.73 ± 0")  # log(120 × 210 / 2^20)
    tool.page.get_by_role("tab", name="Check a statistic").click()
    box(tool, "Statistics").fill("max(hits)")
    report = tool.download("Report", tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(text in report for text in ("<td>0 to 1", "-3.73 ± 0", "<td>max(hits)"))
