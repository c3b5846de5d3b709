import csv
import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from mcmc_lab.cli import main
from tests.spreadsheets import (
    BUDWORMS,
    EUROPEAN_MIGRAINE,
    HOSTILE,
    MIGRAINE_CSV,
    MUSTARD,
    MUSTARD_CSV,
    ROTENONE_CSV,
    RYEGRASS_CSV,
    SELENATE_CSV,
    SURVIVAL_CSV,
    grouped_csv,
)


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(content, *flags):
        (tmp_path / "table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["fit", "table.csv", *flags])
        return status, *capsys.readouterr()

    return command


def test_the_migraine_trial_matches_quadrature_in_any_spelling(run):
    status, out, err = run(MIGRAINE_CSV, "--linear-dose", "--prior-sd", "100", "--json")
    result = json.loads(out)
    assert (status, result["subjects"]) == (0, 517)
    for name, mean, sd in (("intercept", -1.7728, 0.1472), ("slope", 0.006265, 0.001574)):
        stats = result["parameters"][name]
        assert stats["mean"] == pytest.approx(mean, abs=4 * stats["mcse_mean"])
        assert stats["sd"] == pytest.approx(sd, rel=0.03)
    assert result["ed50"] == pytest.approx({"q025": 204.2, "q50": 282.5, "q975": 510.2}, rel=0.04)
    assert [warning["code"] for warning in result["warnings"]] == ["extrapolation"]
    assert "extrapolation" in err
    european = json.loads(run(EUROPEAN_MIGRAINE, "--linear-dose", "--prior-sd", "100", "--json")[1])
    assert european | {"read": None} == result | {"read": None}


def test_groups_on_log_dose_report_real_doses_and_their_ratio(run):
    result = json.loads(run(grouped_csv(BUDWORMS), "--log-dose", "--json", "--ed", "25", "--at", "4.72")[1])
    male, female = result["groups"]["male"], result["groups"]["female"]
    assert (male["ed50"]["q50"], female["ed50"]["q50"]) == pytest.approx((2**2.239, 2**3.304), rel=0.01)
    assert male["probability"][0]["q50"] == pytest.approx(0.5, abs=0.01)
    assert [ed["percent"] for ed in male["ed"]] == [10, 25, 50, 90]
    (ratio,) = result["ed50_ratios"]
    assert (ratio["numerator"], ratio["denominator"]) == ("female", "male")
    assert ratio["q50"] == pytest.approx(2 ** (3.304 - 2.239), rel=0.02)
    assert result["warnings"] == []


def test_a_header_that_names_its_logarithm_gives_unlogged_doses_too(run):
    rows = "".join(f"{x},20,{k}\n" for x, k in enumerate(BUDWORMS["male"]))
    named = run("log2 dose,n,dead\n" + rows)[1]
    assert "unlogged, 4.7" in named
    assert run("dose,n,dead\n" + rows, "--logged-base", "2")[1] == named


def test_with_a_control_among_logarithms_ed50_is_given_in_both_units(run):
    out = run("log10 dose,n,dead\nControl,90,0\n-8,90,9\n-7,90,45\n-6,90,81\n")[1]
    assert float(out.split("in the table's log units, ")[1].split(",")[0]) == pytest.approx(-7, abs=0.05)


def test_the_command_says_what_it_chose_and_each_flag_that_it_names_overrides_that(run):
    table = "dose,n,dead\n0,20,0\n" + "1,20,3\n2,20,8\n4,20,13\n8,20,17\n" * 2

    def fitted(*flags):
        return json.loads(run(table, "--json", "--draws", "2000", *flags)[1])

    usual, text = fitted(), run(table, "--draws", "2000")[1]
    assert list(usual["parameters"]) == ["intercept", "slope", "background", "rho"]
    scale, background, scatter = (each["override"] for each in usual["chosen"])
    assert all(f"{each['reason']} To override: {each['override']}" in text for each in usual["chosen"])
    assert list(fitted(background)["parameters"]) == ["intercept", "slope", "rho"]
    assert list(fitted(scatter)["parameters"]) == ["intercept", "slope", "background"]
    linear = fitted(scale, scatter)
    # Maximum likelihood gives 3.554 on the doses as given, and 2.711 on their logs.
    assert (linear["chosen"], linear["ed50"]["q50"]) == ([], pytest.approx(3.554, rel=0.03))


def test_doses_whose_header_says_log_are_not_logged_again(run):
    result = json.loads(run("log dose,n,dead\n1,20,3\n2,20,7\n4,20,13\n8,20,19", "--json")[1])
    assert [each["option"] for each in result["chosen"]] == ["overdispersed"]
    assert result["ed50"]["q50"] == pytest.approx(3.173, rel=0.03)  # by maximum likelihood


def test_chains_that_fail_give_status_3_and_no_estimates(run, monkeypatch, tmp_path):
    monkeypatch.setattr("mcmc_core.dose_response.groups.DEFAULT_DRAWS", 16)
    status, out, _ = run(MIGRAINE_CSV, "--json", "--out", "draws.csv")
    assert (status, list(json.loads(out)), (tmp_path / "draws.csv").exists()) == (3, ["warnings"], False)


# The expected values are least-squares or maximum-likelihood fits, computed with scipy.
def test_ryegrass_under_the_users_own_name_with_its_figures(run, tmp_path):
    figures = ["--figure", "a.svg", "--figure", "a.png", "--residuals", "r.svg", "--y-title", "Root, cm"]
    result = json.loads(run(RYEGRASS_CSV, "--measured", "--crosses", "2", "--at", "0", "--json", *figures)[1])
    medians = {name: stats["q50"] for name, stats in result["parameters"].items()}
    assert [medians[name] for name in ("bottom", "top", "hill")] == pytest.approx(
        [0.481, 7.793, -2.982], rel=0.06
    )
    assert result["ed50"] == pytest.approx({"q025": 2.694, "q50": 3.058, "q975": 3.471}, rel=0.02)
    assert result["crossings"][0]["q50"] == pytest.approx(3.058 * (5.793 / 1.519) ** (1 / 2.982), rel=0.02)
    assert result["mean_response"][0]["q50"] == pytest.approx(7.793, rel=0.01)
    assert ">Root, cm<" in (tmp_path / "a.svg").read_text()
    assert ">Standardised residual<" in (tmp_path / "r.svg").read_text()
    with Image.open(tmp_path / "a.png") as image:
        assert (image.width, round(image.info["dpi"][0])) == (3000, 600)
    out = run(RYEGRASS_CSV, "--bottom", "0", "--emax", "--name", "ic50", "--draws", "2000")[1]
    assert out.startswith("IC50 = ")
    assert ("IC90" in out, "ED50" in out, out.count("fixed ")) == (True, False, 2)


def test_mustard_side_by_side_gives_what_its_long_form_gives(run):
    flags = ("--measured", "--shared-slope", "--draws", "4000", "--json")
    long = json.loads(run(MUSTARD_CSV, *flags)[1])
    lines = ["Dose,Glyphosate,,,,Bentazone,,,"]
    for dose, start in ((0, 0), (0, 4), *((dose, 0) for dose in list(MUSTARD["Bentazone"])[1:])):
        cells = (doses.get(dose, [""] * 4)[start : start + 4] for doses in MUSTARD.values())
        lines.append(",".join(map(str, [dose, *(value for four in cells for value in four)])))
    wide = json.loads(run("\n".join(lines), *flags)[1])
    for name, ed50 in (("Glyphosate", 62.05), ("Bentazone", 29.26)):
        assert wide["groups"][name]["ed50"] == pytest.approx(long["groups"][name]["ed50"], rel=0.02)
        assert long["groups"][name]["ed50"]["q50"] == pytest.approx(ed50, rel=0.05)
    (potency,) = long["relative_potencies"]
    assert (potency["group"], potency["q50"]) == ("Bentazone", pytest.approx(62.05 / 29.26, rel=0.06))
    assert 0 < long["parallelism"]["p_value"] < 1


def test_probit_and_the_comparison_of_curves(run):
    result = json.loads(run(ROTENONE_CSV, "--log-dose", "--curve", "probit", "--compare", "--json")[1])
    assert result["parameters"]["slope"]["q50"] == pytest.approx(1.83, rel=0.02)
    assert result["ed50"] == pytest.approx({"q025": 4.386, "q50": 4.845, "q975": 5.353}, rel=0.02)
    (current,) = (each for each in result["comparison"] if each["is_current"])
    assert (current["model"], current["ed50"]) == (result["model"], result["ed50"])


def test_selenate_gets_the_beta_binomial_which_widens_its_interval(run):
    ed50 = json.loads(run(SELENATE_CSV, "--log-dose", "--json")[1])["ed50"]
    assert ed50["q975"] - ed50["q025"] > 2 * (280.9 - 226.6)


def test_on_a_falling_curve_lc10_is_the_low_dose(run):
    _, out, err = run(SURVIVAL_CSV, "--name", "LC50")
    lc10, lc90 = (float(out.split(f"\n{name} ")[1].split()[0]) for name in ("LC10", "LC90"))
    assert lc10 < 2 < 8 < lc90
    assert "warning" not in err


def test_an_outlier_is_named_by_its_row_in_the_file(run):
    table = "A title\n\n" + RYEGRASS_CSV.replace("15, 0.525", "15, 5.25")
    result = json.loads(run(table, "--measured", "--draws", "2000", "--json")[1])
    assert table.splitlines()[result["outliers"][0]["row"] - 1] == "15, 5.25"


def test_a_group_of_controls_is_shared(run):
    table = grouped_csv(BUDWORMS) + "\nwater,0,40,4"
    groups = json.loads(run(table, "--log-dose", "--draws", "2000", "--json")[1])["groups"]
    assert list(groups) == ["male", "female"]
    assert groups["male"]["parameters"]["background"] == groups["female"]["parameters"]["background"]


def test_a_ratio_of_logarithms_is_warned_of(run):
    table = grouped_csv(BUDWORMS, dose_label="log dose")
    assert '"ratio_of_logs"' in run(table, "--json")[1]
    assert '"ratio_of_logs"' not in run(table, "--json", "--logged-base", "10")[1]


def test_output_survives_a_narrow_encoding(tmp_path):
    (tmp_path / "table.csv").write_text(grouped_csv({"雄": [1, 9], "é": [2, 8]}), encoding="utf-8")
    command, narrow = [sys.executable, "-m", "mcmc_lab", "fit", "table.csv"], {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=tmp_path, env=os.environ | narrow, capture_output=True, check=True)
    assert "é / \\u96c4" in done.stdout.decode("cp1252")


def test_saved_draws_are_those_summarised_and_hold_no_formula(run, tmp_path):
    table = grouped_csv(dict.fromkeys(HOSTILE, BUDWORMS["male"]))
    result = json.loads(run(table, "--draws", "400", "--out", "draws.csv", "--json")[1])
    rows = list(csv.DictReader((tmp_path / "draws.csv").read_text().splitlines()))
    assert list(result["groups"]) == HOSTILE
    assert len(rows) == 400
    mean = sum(float(row["'=1+1: slope"]) for row in rows) / 400
    assert mean == pytest.approx(result["groups"]["=1+1"]["parameters"]["slope"]["mean"])


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ("dose;n;dead\n100;9;1\n1.000;9;5", [], "--decimal point or --decimal comma"),
        ("dose,n,dead\n1,9,\n2,9,5\n3,9,6", [], "--missing skip"),
        ("dose,n,dead 1,dead 2\n1,9,1,2\n2,9,5,6", [], "--responses 'dead 1' or"),
        ("Title\n\ndose,n,dead\n1,9,1\n-2,9,5", ["--log-dose"], "Row 5"),
        ("log dose,n,dead\n1,9,1\n2,9,5", ["--log-dose"], "already logged"),
        ("dose,n,dead\n0,9,0\n-9,9,1\n-8,9,5\n-7,9,8", ["--logged-base", "10"], "--zero-dose control"),
        ("dose,day,n,dead\n1,1,9,1\n2,1,9,5\n1,2,9,4\n2,2,9,8", [], "--role 2=group"),
        (MIGRAINE_CSV, ["--prior-sd", "nan"], "prior"),
        (MIGRAINE_CSV, ["--ed", "100"], "between 0 and 100"),
        (MIGRAINE_CSV, ["--dose", "mg"], 'no column "mg"'),
        (RYEGRASS_CSV, [], "Use --measured"),
        ("dose,offspring\n0,31\n1,22\n10,4", [], "Use --measured or --responses-are counts"),
        (RYEGRASS_CSV, ["--measured", "--curve", "probit"], "--curve is for yes/no"),
        (RYEGRASS_CSV, ["--measured", "--binomial"], "--binomial is for yes/no"),
        (RYEGRASS_CSV, ["--measured", "--linear-dose"], "--linear-dose is for yes/no"),
        (RYEGRASS_CSV, ["--top", "1", "--bottom", "2"], "bottom must be below top"),
        ("log conc,signal\n-9,1.5\n-8,2.5\n-7,8.5", ["--measured"], "--logged-base 10"),
        (MIGRAINE_CSV, ["--shared-slope", "--log-dose"], "two or more groups"),
        (MIGRAINE_CSV, ["--figure", "nowhere/a.svg"], "no folder"),
        (MIGRAINE_CSV, ["--out", "./table.csv"], "overwritten"),
        (MIGRAINE_CSV, ["--report", "nowhere/report.html"], "no folder"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, content, flags, cause):
    status, out, err = run(content, *flags)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_fit_imports_nothing_slow(tmp_path):
    (tmp_path / "table.csv").write_text(MIGRAINE_CSV)
    code = "import sys, mcmc_lab.cli as c; c.main(['fit', 'table.csv']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True)
    modules = set(done.stdout.splitlines()[-1].decode().split())
    assert "numpy" in modules
    assert not modules & {"pandas", "plotly", "streamlit", "openpyxl", "scipy", "matplotlib"}
