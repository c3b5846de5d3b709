import json

import arviz as az
import numpy as np
import pytest

from mcmc_lab.cli import main
from mcmc_lab.tools.draws.export import draws_csv
from tests.core.diagnostics.series import ar1


@pytest.fixture
def diagnose(tmp_path, capsys):
    def run(draws, names, *flags):
        path = tmp_path / "draws.csv"
        path.write_text(draws_csv(draws, names), encoding="utf-8")
        assert main(["diagnose", str(path), *flags]) == 0
        return capsys.readouterr()

    return run


def test_json_agrees_with_arviz(diagnose):
    draws = ar1(0.3, (4, 1001)).round(1)
    result = json.loads(diagnose(draws[:, :, None], ["mu"], "--json").out)
    expected = az.summary(draws, round_to="none").iloc[0].rename({"r_hat": "rhat"})
    for key in ("mean", "sd", "mcse_mean", "ess_bulk", "ess_tail"):
        assert result["parameters"]["mu"][key] == pytest.approx(expected[key], rel=1e-9)
    assert result["parameters"]["mu"]["rhat"] == pytest.approx(az.rhat(draws), rel=1e-9)
    assert (result["warnings"], result["chains"], result["draws"]) == ([], 4, 4004)


def test_undefined_is_null_or_a_word_with_its_reason(diagnose):
    constant = np.ones((2, 50, 1))
    result = json.loads(diagnose(constant, ["c"], "--json").out)
    assert result["parameters"]["c"]["ess_bulk"] is None
    assert result["warnings"][0]["code"] == "stuck"
    printed = diagnose(constant, ["c"])
    assert printed.out.count("undefined") == 4
    assert "constant" in printed.err


def test_the_table_resolves_a_narrow_parameter_far_from_zero(diagnose):
    printed = diagnose(1e6 + ar1(0, (4, 5000))[:, :, None] / 100, ["far"])
    low, high = printed.out.splitlines()[1].split()[2:4]
    assert float(high) - float(low) == pytest.approx(0.0392, abs=0.002)


def test_it_reads_what_sample_wrote(tmp_path, capsys):
    path = str(tmp_path / "draws.csv")
    assert main(["sample", "exp(-x^2 - y^4)", "--draws", "2000", "--out", path, "--json"]) == 0
    sampled = json.loads(capsys.readouterr().out)
    assert main(["diagnose", path, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parameters"] == sampled["parameters"]


def test_a_missing_file_exits_2(tmp_path, capsys):
    assert main(["diagnose", str(tmp_path / "absent.csv")]) == 2
    assert capsys.readouterr().err == f"mcmc-lab: {tmp_path / 'absent.csv'}: No such file or directory.\n"


def test_a_folder_is_pointed_to_each(tmp_path, capsys):
    assert main(["diagnose", str(tmp_path)]) == 2
    assert "is a folder. Add --each" in capsys.readouterr().err


@pytest.mark.parametrize("length", [100, 200, 300, 400])
def test_warnings_quote_the_ess_that_the_table_shows(diagnose, length):
    printed = diagnose(ar1(0.7, (4, length))[:, :, None], ["x"], "--against", "dnorm(x)")
    ess = min(map(int, printed.out.splitlines()[1].split()[7:9]))
    assert f"(at worst {ess})" in printed.err
    assert f"their ESS is {ess}," in printed.err
