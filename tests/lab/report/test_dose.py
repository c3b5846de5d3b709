import runpy
from html.parser import HTMLParser

import numpy as np
import pytest

from mcmc_lab import __version__
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import Choices, read_doses
from mcmc_lab.report.dose.analysis import Analysis, fit_table
from mcmc_lab.report.dose.document import html_report
from mcmc_lab.report.dose.panels import curve_panels
from mcmc_lab.report.dose.script import python_script
from mcmc_lab.report.dose.tables import interval_cells
from tests.spreadsheets import BUDWORMS, HOSTILE, MIGRAINE, MIGRAINE_CSV, grouped_csv

HOSTILE_TABLE = grouped_csv(dict.fromkeys(HOSTILE, BUDWORMS["male"]), dose_label="dose <img src=x>")
SUBJECTS = "dose,response\n" + "".join(
    f"{(i * 37 % 90) / 7e5},{int(i * 37 % 90 > i % 70)}\n" for i in range(200)
)


def analyse(text, log_dose=False, **options):
    table = read_doses(read_table(text), Choices())
    return Analysis(table, fit_table(table, log_dose=log_dose, draws=2000, **options), doses=(3.0,))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.addresses = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        if self.tags and self.tags[-1] not in ("script", "style"):
            self.texts.append(data)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (MIGRAINE_CSV, {"log_dose": True, "seed": 7}),
        (SUBJECTS, {"prior_sd": 1e5}),
        (HOSTILE_TABLE, {"logged_base": 2.0}),
    ],
    ids=["background", "subjects", "hostile"],
)
def test_the_script_repeats_every_draw(text, options, tmp_path, capsys):
    analysis = analyse(text, **options)
    (tmp_path / "repeat.py").write_text(python_script(analysis), encoding="utf-8")
    repeated = runpy.run_path(str(tmp_path / "repeat.py"))["result"]
    assert list(repeated.groups) == list(analysis.fit.groups)
    assert (repeated.warnings, repeated.ed50_ratios) == (analysis.fit.warnings, analysis.fit.ed50_ratios)
    for name, curve in analysis.curves.items():
        np.testing.assert_array_equal(repeated.groups.get(name, repeated).trace.draws, curve.trace.draws)
    assert "1" not in capsys.readouterr().out.splitlines()


def test_the_report_holds_what_a_reviewer_asks_for_and_links_to_nothing():
    analysis = analyse(MIGRAINE_CSV, seed=11)
    page, fit = Page(html_report(analysis, "trial.csv")), analysis.fit
    text = " ".join(page.texts)
    for part in (fit.model_text, fit.prior_text, fit.warnings[0].message, "seed 11", __version__, "R-hat"):
        assert part in text
    assert f"ED50 {fit.ed50.q50:.4g} {fit.ed50.q025:.4g} {fit.ed50.q975:.4g} above" in text
    assert " ".join(f"{dose} {n} {k}" for dose, n, k in MIGRAINE) in text
    assert all(address.startswith("data:") for address in page.addresses)


def test_names_stay_text_in_the_report():
    plain = Page(html_report(analyse(grouped_csv(dict.fromkeys("abcde", BUDWORMS["male"]))), "file"))
    hostile = Page(html_report(analyse(HOSTILE_TABLE), HOSTILE[0]))
    assert hostile.tags == plain.tags
    assert set(HOSTILE) <= set(hostile.texts)


def test_controls_are_drawn_inside_a_log_axis():
    (panel,) = curve_panels(analyse(MIGRAINE_CSV, log_dose=True))
    points = [layer.columns() for layer in panel.layers if layer.mark == "points"]
    x, y = (np.concatenate([columns[name] for columns in points]) for name in "xy")
    assert ((panel.x.low < x) & (x < panel.x.high)).all()
    assert y[x.argsort()].tolist() == [k / n for _, n, k in MIGRAINE]


def test_an_interval_shows_enough_figures_to_tell_its_ends_apart():
    assert interval_cells(1000.011, 1000.023, 1000.039) == ["1000.023", "1000.011", "1000.039"]
    assert interval_cells(9876.4, 12345.6, np.inf) == ["12350", "9876", "inf"]
