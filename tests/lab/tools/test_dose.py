import runpy
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from mcmc_lab import __version__
from mcmc_lab.readers.cells import read_table
from mcmc_lab.readers.doses import Choices, read_doses
from mcmc_lab.tools.dose_response.analysis import Analysis, fit_table
from mcmc_lab.tools.dose_response.document import html_report
from mcmc_lab.tools.dose_response.figure import curve_figure, residual_figure
from mcmc_lab.tools.dose_response.formats import interval_cells, log_tick_texts
from mcmc_lab.tools.dose_response.script import python_script
from mcmc_lab.tools.dose_response.sentences import headline, meaning, offers
from mcmc_lab.tools.dose_response.series import series_of
from mcmc_lab.tools.dose_response.tables import effective_doses
from tests.spreadsheets import (
    BUDWORMS,
    HOSTILE,
    MIGRAINE,
    MIGRAINE_CSV,
    MUSTARD_CSV,
    RYEGRASS_CSV,
    SELENATE_CSV,
    SURVIVAL_CSV,
    grouped_csv,
)

HOSTILE_TABLE = grouped_csv(dict.fromkeys(HOSTILE, BUDWORMS["male"]), dose_label="dose <img src=x>")
SUBJECTS = "dose,response\n" + "".join(
    f"{(i * 37 % 90) / 7e5},{int(i * 37 % 90 > i % 70)}\n" for i in range(2100)
)


def analyse(text, **options):
    table = read_doses(read_table(text), Choices())
    return Analysis(table, fit_table(table, draws=2000, **options), doses=(3.0,), crossings=(0.6,))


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
        (MIGRAINE_CSV, {"log_dose": False, "seed": 7}),
        (SUBJECTS, {"prior_sd": 1e5}),
        (HOSTILE_TABLE, {"logged_base": 2.0}),
        (SURVIVAL_CSV, {"log_dose": True, "curve": "cloglog"}),
        (SELENATE_CSV + "200,99,50", {"curve": "probit", "overdispersed": True}),
        ("dose,n,dead\n0,20,0\n1,20,3\n2,20,9\n4,20,17", {}),
        ("dose,n,dead\n1,100,5\n2,100,45\n4,100,30\n8,100,85\n16,100,70", {}),
        (RYEGRASS_CSV, {"bottom": 0.0, "growing_scatter": True}),
        (MUSTARD_CSV, {"shared_slope": True, "shared_controls": True}),
    ],
    ids=["linear", "subjects", "hostile", "falling", "batches", "chosen", "straying", "measured", "shared"],
)
def test_the_script_repeats_every_draw(text, options, tmp_path, capsys):
    analysis = analyse(text, **options)
    (tmp_path / "repeat.py").write_text(python_script(analysis), encoding="utf-8")
    repeated = runpy.run_path(str(tmp_path / "repeat.py"))["result"]
    assert list(repeated.groups) == list(analysis.fit.groups)
    assert [each.code for each in repeated.warnings] == [each.code for each in analysis.fit.warnings]
    assert repeated.ed50_ratios == analysis.fit.ed50_ratios
    for name, curve in analysis.curves.items():
        np.testing.assert_array_equal(repeated.groups.get(name, repeated).trace.draws, curve.trace.draws)
    assert "1" not in capsys.readouterr().out.splitlines()


def test_the_script_pins_what_was_chosen():
    script = python_script(analyse("dose,n,dead\n0,20,0\n1,20,3\n2,20,9\n4,20,17"))
    assert all(part in script for part in ("log_dose=True", "background=True", "overdispersed=False"))


def test_a_script_of_the_first_release_still_runs(tmp_path, capsys):
    (tmp_path / "repeat.py").write_text((Path(__file__).parent / "released_script.txt").read_text())
    runpy.run_path(str(tmp_path / "repeat.py"))
    ratio = capsys.readouterr().out.split("ED50 ratio 'female' / 'male': ")[1].split()[0]
    assert float(ratio) == pytest.approx(2 ** (3.304 - 2.239), rel=0.02)


def test_the_report_of_a_measured_fit_holds_every_replicate_and_the_comparison():
    analysis = replace(analyse(RYEGRASS_CSV, top=8.0), name="IC50", compare=True)
    page = Page(html_report(analysis, "roots.csv"))
    text = " ".join(page.texts)
    for part in (
        "IC50 = ",
        "24 measurements",
        "fixes top at 8",
        "Emax, growing scatter",
        "25 30 0.44",
        "PSIS-LOO",
    ):
        assert part in text
    assert "nan" not in text.split()
    assert "undefined" not in text
    assert page.tags.count("img") == 2


def test_the_report_holds_what_a_reviewer_asks_for_and_links_to_nothing():
    analysis = analyse(MIGRAINE_CSV, log_dose=False, seed=11)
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


def drawn(svg):
    """The figure's texts, and each set of plotted points as its marker and their positions."""
    root, space = ElementTree.fromstring(svg), "{http://www.w3.org/2000/svg}"
    lines = (
        g for g in root.iterfind(f".//{space}g[@id='axes_1']/{space}g") if g.get("id").startswith("line2d")
    )
    marked = (line.findall(f".//{space}use") for line in lines)
    points = [
        (
            uses[0].get("{http://www.w3.org/1999/xlink}href"),
            np.array([[float(use.get(c)) for c in "xy"] for use in uses]),
        )
        for uses in marked
        if len(uses) > 2
    ]
    return [text.text for text in root.iter(f"{space}text")], points


def test_the_figure_draws_every_replicate_where_it_belongs_with_controls_left_of_a_log_axis():
    analysis = analyse(MUSTARD_CSV, shared_controls=True)
    texts, points = drawn(curve_figure(analysis, "svg"))
    assert len({marker for marker, _ in points}) == 2
    x, y = np.vstack([positions for _, positions in points]).T
    dose, treated = analysis.table.dose, analysis.table.dose > 0
    assert np.corrcoef(y, analysis.table.responses)[0, 1] == pytest.approx(-1)
    assert sum(len(np.unique(positions, axis=0)) for _, positions in points) == 68  # ties hide none
    doses, level = np.unique(dose, return_inverse=True)
    centres = np.bincount(level, x) / np.bincount(level)
    assert np.corrcoef(centres[1:], np.log(doses[1:]))[0, 1] == pytest.approx(1)
    assert np.abs(x - centres[level]).max() < np.diff(centres).min() / 5
    assert 0 < x[~treated].min() <= x[~treated].max() < x[treated].min()
    low, median, high = analysis.curves["Bentazone"].ed50
    assert {"0", "100", f"Bentazone: ED50 = {median:.1f} (95% CrI {low:.1f} to {high:.1f})"} <= set(texts)


def test_molar_doses_are_printed_as_powers_of_ten():
    table = "dose,n,dead\n1e-9,900,9\n1e-8,900,90\n1e-7,900,300\n1e-6,900,700\n1e-5,900,880"
    texts, _ = drawn(curve_figure(analyse(table, log_dose=True), "svg"))
    assert texts[:5] == ["10⁻⁹", "10⁻⁸", "10⁻⁷", "10⁻⁶", "10⁻⁵"]
    assert texts[-1].count("×10⁻⁷") == 3
    assert log_tick_texts([5e-4, 1e-3, 2.5e-3]) == ["5×10⁻⁴", "10⁻³", "2.5×10⁻³"]


@pytest.mark.parametrize(
    ("header", "title"),
    [("Number alive", "alive"), ("survivors", "surviving"), ("dead", "dead"), ("responses", "responding")],
)
def test_the_response_axis_names_the_outcome_that_was_counted(header, title):
    assert analyse(f"dose,n,{header}\n1,20,17\n2,20,9\n3,20,2").y_title == f"Proportion {title}"
    subjects = f"dose,{header}\n" + "1,dead\n1,alive\n1,alive\n2,dead\n2,dead\n2,alive\n" * 3
    assert analyse(subjects).y_title == "Proportion responding"


def test_residuals_are_those_of_each_rows_own_curve():
    analysis = analyse(MUSTARD_CSV)
    y = np.vstack([positions for _, positions in drawn(residual_figure(analysis, "svg"))[1]])[:, 1]
    assert np.corrcoef(y, analysis.fit.rows.standardised)[0, 1] == pytest.approx(-1)


@pytest.mark.parametrize("more", [0, 4], ids=["one panel", "a grid"])
def test_text_stays_text_in_the_figure(more):
    names = ["$x^$", "_hidden", "<b>&amp;", *map(str, range(more))]
    analysis = analyse(grouped_csv(dict.fromkeys(names, BUDWORMS["male"])), log_dose=True)
    texts, _ = drawn(curve_figure(replace(analysis, x_label=r"$5 \frac or $6" + "\a", y_label="雄 %"), "svg"))
    assert {r"$5 \frac or $6", "雄 %"} <= set(texts)
    assert all(any(text.startswith(name) for text in texts) for name in names)


@pytest.mark.parametrize(
    ("text", "options", "wanted"),
    [
        (SELENATE_CSV, {}, ["log_dose"]),
        (SELENATE_CSV, {"log_dose": True}, []),
        ("dose,n,alive\n1,99,72\n2,99,62\n3,99,50\n4,99,38", {}, ["log_dose"]),
        ("dose,n,dead\n1,20,2\n2,20,9\n3,20,17", {}, []),
        ("log dose,n,dead\n1,99,27\n2,99,37\n3,99,49\n4,99,61", {}, []),
    ],
    ids=["rising", "logged", "falling", "steep", "already logged"],
)
def test_log_dose_is_offered_where_a_linear_scale_has_an_effect_at_no_dose(text, options, wanted):
    assert list(offers(analyse(text, **options))) == wanted


def test_no_negative_dose_is_shown_unless_doses_are_logarithms():
    assert effective_doses(analyse(SELENATE_CSV)).rows[0][:3] == ["ED10", "below 0", "below 0"]
    logged = analyse("dose,n,dead\n0,20,6\n1,20,10\n2,20,14\n3,20,17", logged_base=10)
    assert float(effective_doses(logged).rows[0][1]) < 0


def test_with_a_background_rate_ed50_is_not_said_to_be_where_half_respond():
    text = meaning(analyse("dose,n,alive\n0,20,16\n1,20,14\n2,20,8\n4,20,2"))
    assert "from the background rate at dose 0 to 0%" in text and "half of the subjects" not in text


@pytest.mark.parametrize("dead", [(1, 0, 2, 1), (0, 20, 20, 20)], ids=["harmless", "all die"])
def test_no_ed50_is_shown_where_the_response_does_not_change(dead):
    analysis = analyse("dose,n,dead\n0,20,{}\n1,20,{}\n10,20,{}\n100,20,{}".format(*dead))
    assert headline(analysis)[0].startswith("No ED50")
    assert {row[1] for row in effective_doses(analysis).rows} == {"none"}
    assert series_of(analysis)[0].ed50 is None


def test_single_subjects_are_drawn_as_shares():
    (series,) = series_of(analyse("dose,response\n" + "1,0\n1,0\n1,1\n1,0\n2,1\n2,0\n" * 5))
    assert (series.dose.tolist(), series.observed.tolist()) == ([1, 2], [0.25, 0.5])


def test_an_interval_shows_enough_figures_to_tell_its_ends_apart():
    assert interval_cells(1000.011, 1000.023, 1000.039) == ["1000.023", "1000.011", "1000.039"]
    assert interval_cells(9876.4, 12345.6, np.inf) == ["12350", "9876", "inf"]
