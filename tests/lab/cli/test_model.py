import json
import re
import runpy
import warnings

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


def result_of(capsys, *words):
    assert main(["model", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_predictions_checks_and_a_comparison_reach_every_output(files, capsys):
    (files / "new.csv").write_text("Next year\nSchool;effect;se\nB;;10,5\n<b>Z;;10,5\n")
    (files / "pooled.txt").write_text("effect ~ normal(mu, se); mu ~ normal(0, 5)")
    asked = [
        "model.txt",
        "table.csv",
        "--predict",
        "new.csv",
        "--check",
        "max(effect)",
        "--check",
        "sd(effect)",
    ]
    asked += ["--compare", "pooled.txt"]
    result = result_of(capsys, *asked, "--script", "s.py", "--report", "r.html", "--arviz", "d.json")
    old, new = result["predictions"]
    assert old["mean"]["q50"] == pytest.approx(result["parameters"]["theta[B]"]["q50"], abs=0.05)
    assert new["new"]["q025"] < new["mean"]["q025"] < old["mean"]["q025"]
    assert any("<b>Z" in note for note in result["notes"])
    assert (result["checks"][0]["statistic"], result["checks"][0]["observed"]) == ("max(effect)", 28)
    scores = {each["model"]: each for each in result["comparison"]}
    assert result["comparison"][0]["difference"] == 0 and set(scores) == {"model.txt", "pooled.txt"}

    with warnings.catch_warnings(action="ignore"):  # of a high Pareto k
        theirs = arviz.loo(arviz.from_json("d.json"))
    assert (theirs.elpd_loo, theirs.se) == pytest.approx(
        [scores["model.txt"][k] for k in ("elpd", "se")], abs=0.02
    )

    runpy.run_path("s.py")
    printed = capsys.readouterr().out
    for number in new["new"]["q975"], result["checks"][1]["observed"], scores["pooled.txt"]["log_evidence"]:
        assert f"{number:.6f}" in printed
    assert main(["model", *asked]) == 0
    report = (files / "r.html").read_text(encoding="utf-8").partition("<main>")[2]
    for shown in capsys.readouterr().out, report:
        assert (
            f"{new['new']['q975']:.4g}" in shown and f"{scores['pooled.txt']['log_evidence']:.2f} ±" in shown
        )
    assert "<b>" not in report


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--predict other.txt --script other.txt", "named twice"),
        ("--predict new.csv", "In new.csv: The column se has no value in row 3"),
        ("--check sd(efect)", "Did you mean effect"),
        ("--compare other.txt", "One observes effect, and the other se"),
        ("--compare model.txt", "Give each model once"),
    ],
)
def test_a_mistake_in_a_question_is_told_before_the_fit(files, capsys, monkeypatch, words, message):
    monkeypatch.delattr("mcmc_lab.cli.model.fit_model")
    (files / "new.csv").write_text("school,se\nA,1\nB,\nC,2\n")
    (files / "other.txt").write_text("se ~ normal(m, 1); m ~ flat()")
    assert main(["model", "model.txt", "table.csv", *words.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_discrete_model_with_no_table_gives_exact_chances(files, capsys):
    (files / "test.txt").write_text("ill ~ bernoulli(0.01); 1 ~ bernoulli(ifelse(ill, 0.95, 0.05))")
    result = result_of(capsys, "test.txt", "--script", "s.py", "--report", "r.html", "--arviz", "d.json")
    assert result["chances"]["ill"]["1"] == pytest.approx(0.0095 / 0.059)
    assert runpy.run_path("s.py")["fit"].summary.parameters["ill"].mean == result["parameters"]["ill"]["mean"]
    capsys.readouterr()
    assert main(["model", "test.txt"]) == 0
    assert re.search(r"(?m)^1 +0\.161$", capsys.readouterr().out)


def test_gaps_and_labels_are_reported_with_their_rows(files, capsys):
    (files / "model.txt").write_text(
        "y ~ normal(9*big[id] + m, 1); big[id] ~ bernoulli(0.5); m ~ normal(0, 1)"
    )
    (files / "table.csv").write_text("id,y\na,0.1\nb,NA\nc,9.2\n")
    result = result_of(capsys, "model.txt", "table.csv", "--script", "s.py", "--arviz", "d.json")
    assert [result["chances"][f"big[{row}]"].get("1", 0) for row in "abc"] == pytest.approx(
        [0, 0.5, 1], abs=1e-4
    )
    assert runpy.run_path("s.py")["fit"].summary.parameters["m"].mean == result["parameters"]["m"]["mean"]
    assert "y[row 3]" in result["parameters"] and "y has no value in row 3" in result["notes"][1]
    assert arviz.from_json("d.json").log_likelihood["y"].shape[2] == 2
    (files / "table.csv").write_text("id,y\na,0.1\n,3\nc,9.2\n")
    assert main(["model", "model.txt", "table.csv"]) == 2
    assert "--missing skip" in capsys.readouterr().err


def test_a_code_in_a_column_that_only_a_statistic_uses_is_a_question(files, capsys):
    (files / "model.txt").write_text("y ~ normal(m, 1); m ~ flat()")
    (files / "table.csv").write_text("y,age\n1,30\n2,-999\n3,40\n9,\n")
    words = ["model.txt", "table.csv", "--check", "sum(y*age)"]
    assert main(["model", *words]) == 2
    assert "--codes missing" in capsys.readouterr().err
    result = result_of(capsys, *words, "--codes", "missing")
    assert (result["rows"], result["checks"][0]["observed"]) == (4, 150)


def test_a_new_group_may_stand_above_numbered_ones(files, capsys):
    (files / "model.txt").write_text("y ~ normal(a[g], 1); a[g] ~ normal(0, 1)")
    (files / "table.csv").write_text("g,y\n1,2\n2,4\n")
    (files / "new.csv").write_text("g\nnew\n2\n")
    predictions = result_of(capsys, "model.txt", "table.csv", "--predict", "new.csv")["predictions"]
    assert [each["mean"]["q50"] for each in predictions] == pytest.approx([0, 2], abs=0.1)
