import json
import math

import pytest

from mcmc_core.samplers.catalogue import SAMPLERS
from mcmc_lab.cli import main


@pytest.fixture
def command(capsys):
    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_default_run_is_right_and_has_no_warning(command):
    result = command("sample", "(x>0)*x*exp(-x)")
    x = result["parameters"]["x"]
    assert (result["sampler"], result["draws"], result["warnings"]) == ("adaptive", 16_000, [])
    assert abs(x["mean"] - 2) < 4 * x["mcse_mean"] < 0.2
    assert result["exact"]["x"]["sd"] == pytest.approx(math.sqrt(2), rel=1e-4)


@pytest.mark.parametrize("name", SAMPLERS)
def test_diagnose_reads_what_sample_wrote_and_gives_the_same_figures(command, tmp_path, name):
    out = tmp_path / "draws.csv"
    formula = "exp(-x^2 - (y - x)^2)" if name == "adaptive" else "exp(-x^4 + 3*x^2)"
    sampled = command("sample", formula, "--sampler", name, "--draws", 400, "--warmup", 100, "--out", out)
    diagnosed = command("diagnose", out)
    assert diagnosed["draws"] == 400
    for parameter, figures in sampled["parameters"].items():
        assert diagnosed["parameters"][parameter] == pytest.approx(figures, rel=1e-12)


def test_a_mode_that_every_chain_misses_is_reported_and_tempering_finds_it(command):
    formula = "9*exp(-x^2/2) + exp(-(x-30)^2/2)"
    missed = command("sample", formula)
    assert [warning["code"] for warning in missed["warnings"]] == ["disagrees_with_exact"]
    found = command("sample", formula, "--sampler", "tempering")["parameters"]["x"]
    assert abs(found["mean"] - 3) < 4 * found["mcse_mean"] < 3


def test_the_table_prints_no_mean_as_the_truth_for_cauchy(capsys):
    assert main(["sample", "1/(1+x^2)", "--draws", "400"]) == 0
    assert capsys.readouterr().out.splitlines()[-1].split() == ["x", "0", "-12.706", "12.706", "none", "none"]


def test_bounds_and_seed(command):
    words = ("sample", "exp(-x^2/2)", "--bounds", -11, -10, "--draws", 400)
    first = command(*words, "--seed", 1)
    assert first["exact"]["x"]["mean"] == pytest.approx(-10.098, abs=1e-3)
    assert first == command(*words, "--seed", 1) != command(*words, "--seed", 2)


@pytest.mark.parametrize(
    ("words", "mean"),
    [
        (["exp(x)", "--bounds", "-inf", "0"], -1),
        (["exp(x)", "--bounds", "-1e3", "0", "--start", "-1e-3"], -1),
        (["-x*exp(x)*(x<0)"], -2),
    ],
)
def test_a_leading_minus_is_not_a_flag(command, words, mean):
    assert command("sample", *words, "--draws", 40)["exact"]["x"]["mean"] == pytest.approx(mean, abs=1e-3)


def test_a_bad_formula_exits_2_with_its_reason(capsys):
    assert main(["sample", "x*exp(-x^2)"]) == 2
    assert "negative" in capsys.readouterr().err


def test_divergences_at_a_wall_come_with_advice_that_works(command):
    words = ("sample", "(x>0)*(y>x)*exp(-y)", "--draws", 400, "--warmup", 50, "--sampler")
    advice = json.dumps(command(*words, "nuts")["warnings"])
    assert "wall" in advice and "slice" in advice
    assert command(*words, "slice")["divergences"] == 0


def test_two_outer_modes_that_are_missed_leave_the_mean_right_and_are_still_reported(command):
    formula = "exp(-x^2) + (exp(-(x-80)^2) + exp(-(x+80)^2))/4"
    result = command("sample", formula, "--start", 0, "--step-size", 1.5)
    assert abs(result["parameters"]["x"]["mean"]) < 0.1
    assert result["verdict"] == "disagrees" and "the sd of x" in result["warnings"][0]["message"]


def test_a_step_size_for_each_variable(command, capsys):
    words = ("sample", "dnorm(a) * dnorm(b, 0, 100)", "--step-size")
    result = command(*words, 1.7, 170)
    assert (result["sampler"], result["verdict"]) == ("random-walk", "agrees")
    assert command(*words, 1.7)["verdict"] == "too_short"
    assert main([*words, "1", "--sampler", "nuts"]) == 2
    assert "random-walk" in capsys.readouterr().err
