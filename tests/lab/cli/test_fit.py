import csv
import json
import os
import subprocess
import sys

import pytest

from mcmc_lab.cli import main
from tests.spreadsheets import BUDWORMS, EUROPEAN_MIGRAINE, HOSTILE, MIGRAINE_CSV, grouped_csv


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(content, *flags):
        (tmp_path / "table.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(["fit", "table.csv", *flags])
        return status, *capsys.readouterr()

    return command


def test_the_migraine_trial_matches_quadrature_in_any_spelling(run):
    status, out, err = run(MIGRAINE_CSV, "--prior-sd", "100", "--json")
    result = json.loads(out)
    assert (status, result["subjects"]) == (0, 517)
    for name, mean, sd in (("intercept", -1.7728, 0.1472), ("slope", 0.006265, 0.001574)):
        stats = result["parameters"][name]
        assert stats["mean"] == pytest.approx(mean, abs=4 * stats["mcse_mean"])
        assert stats["sd"] == pytest.approx(sd, rel=0.03)
    assert result["ed50"] == pytest.approx({"q025": 204.2, "q50": 282.5, "q975": 510.2}, rel=0.04)
    assert [warning["code"] for warning in result["warnings"]] == ["extrapolation"]
    assert "extrapolation" in err
    european = json.loads(run(EUROPEAN_MIGRAINE, "--prior-sd", "100", "--json")[1])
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


def test_doses_that_span_a_wide_range_are_told_of_log_dose(run):
    assert "compare with log dose" in run(grouped_csv(BUDWORMS))[1]
    assert "compare with log dose" not in run(grouped_csv(BUDWORMS), "--log-dose")[1]
    assert "compare with log dose" not in run("dose,n,dead\n0,20,1\n5,20,8\n10,20,17")[1]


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
        ("dose,n,dead\nControl,9,0\n1,9,1\n2,9,5", ["--logged-base", "10"], "Row 2 is a control"),
        (MIGRAINE_CSV, ["--prior-sd", "nan"], "prior"),
        (MIGRAINE_CSV, ["--ed", "100"], "between 0 and 100"),
        (MIGRAINE_CSV, ["--dose", "mg"], 'no column "mg"'),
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
    assert not modules & {"pandas", "plotly", "streamlit", "openpyxl", "scipy"}
