import json
import runpy

import arviz
import numpy as np
import pytest

from mcmc_lab.cli import main
from mcmc_lab.tools.models.examples import EXAMPLES


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "model.txt").write_bytes(EXAMPLES["eight_schools"].text.encode("utf-16"))
    (tmp_path / "table.csv").write_text(EXAMPLES["eight_schools"].table.replace("A,", '"<b>\'""A\\",'))
    return tmp_path


def test_every_output_holds_the_same_fit(files, capsys):
    outputs = "--out d.csv --arviz d.json --report r.html --script s.py --pymc p.py --stan m.stan"
    assert main(["model", "model.txt", "table.csv", "--seed", "3", "--json", *outputs.split()]) == 0
    result = json.loads(capsys.readouterr().out)
    tau = result["parameters"]["tau"]
    assert (result["warnings"], result["divergences"], result["rows"]) == ([], 0, 8)
    assert "theta[<b>'\"A\\]" in result["parameters"]

    assert runpy.run_path("s.py")["fit"].summary.parameters["tau"].mean == tau["mean"]
    posterior = arviz.from_json("d.json").posterior
    assert float(posterior["theta"].sel(school="B").mean()) == pytest.approx(
        result["parameters"]["theta[B]"]["mean"]
    )
    assert float(arviz.ess(posterior["tau"].values)) == pytest.approx(tau["ess_bulk"])
    capsys.readouterr()
    assert main(["diagnose", "d.csv", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parameters"]["tau"]["mean"] == pytest.approx(tau["mean"])

    report = (files / "r.html").read_text(encoding="utf-8").partition("<main>")[2]
    assert f"{tau['mean']:.4g}" in report and "can be trusted" in report and "<b>" not in report
    assert "theta = mu + tau * theta_raw;" in (files / "m.stan").read_text()
    assert json.loads((files / "m.data.json").read_text())["school_index"] == list(np.arange(1, 9))
    compile((files / "p.py").read_text(), "p.py", "exec")


def test_a_bad_fit_is_not_called_trustworthy(files, capsys):
    (files / "flat.txt").write_text("a ~ half_flat()")
    assert main(["model", "flat.txt"]) == 2
    printed = capsys.readouterr()
    assert not printed.out and "The posterior is improper" in printed.err
    assert main(["model", "model.txt", "table.csv", "--draws", "80"]) == 0
    assert "Do not rely" in capsys.readouterr().out


def test_no_answer_is_status_3_with_no_estimates(files, capsys):
    (files / "signs.txt").write_text("se ~ normal(m[school]^2, 0.3); m[school] ~ normal(0, 3)")
    words = "model signs.txt table.csv --json --out d.csv --report r.html --stan m.stan"
    assert main(words.split()) == 3
    printed = capsys.readouterr()
    assert list(json.loads(printed.out)) == ["warnings"] and "several_modes" in printed.out
    assert "No answer" in printed.err and "16 modes" in printed.err
    assert [(files / name).exists() for name in ("d.csv", "r.html", "m.stan")] == [False, False, True]


def test_a_model_that_observes_nothing_is_headed_the_prior(files, capsys):
    (files / "prior.txt").write_text("y ~ normal(m, 1); m ~ normal(0, 1)")
    assert main(["model", "prior.txt", "--report", "r.html"]) == 0
    report = (files / "r.html").read_text(encoding="utf-8").partition("<main>")[2]
    for shown in (capsys.readouterr().out, report):
        assert "The prior" in shown and "The posterior" not in shown and "can be trusted" not in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table.csv model.txt", "Give the model first"),
        ("model.txt", "No table was given"),
        ("model.txt table.csv --out table.csv", "named twice"),
        ("missing.txt table.csv", "missing.txt"),
    ],
)
def test_mistakes(files, capsys, words, message):
    assert main(["model", *words.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_script_keeps_yes_and_no_that_are_both_numbers_and_labels(files):
    (files / "model.txt").write_text('ill ~ bernoulli(p); p ~ beta(1, 1); y ~ normal(p*(ill == "yes"), 1)')
    (files / "table.csv").write_text("ill,y\nyes,1\nno,0\nyes,0.5\n")
    assert main(["model", "model.txt", "table.csv", "--script", "s.py"]) == 0
    assert runpy.run_path("s.py")["data"]["ill"] == ["yes", "no", "yes"]
