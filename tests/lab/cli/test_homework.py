import csv
import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from mcmc_lab.cli import main
from tests.homework import FORMULA, MISTAKES, submission, zipped

POSTERIOR = stats.gamma(5, scale=1 / 3)
COMMAND = f"diagnose submissions --each --against '{FORMULA}'"
VERDICTS = {
    **dict.fromkeys(MISTAKES, "disagrees"),
    **dict.fromkeys(["right", "nested", "rounded", "=european"], "agrees"),
    **dict.fromkeys(["code", "empty", "misnamed", "folder"], "unreadable"),
    "short": "too short",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course") / "submissions"
    (folder / "folder").mkdir(parents=True)
    (folder / "student").mkdir()
    (folder / "student" / "nested.csv").write_text(submission("right"))
    (folder / ".DS_Store").write_bytes(b"\0")
    (folder / "code.py").write_text("open('ran', 'w')\n")
    texts = {kind: submission(kind) for kind in ["right", *MISTAKES]} | {
        "rounded": submission("right", seed=1, decimals=2),
        "=european": submission("right", seed=2).replace(",", ";").replace(".", ",").title(),
        "short": submission("right", steps=100),
        "empty": "",
        "misnamed": submission("right", steps=10).replace("rate", "theta"),
    }
    for name, text in texts.items():
        (folder / f"{name}.csv").write_text(text)
    return folder.parent


@pytest.fixture
def run(course, monkeypatch, capsys):
    monkeypatch.chdir(course)

    def run(command, status=0):
        assert main(shlex.split(command)) == status
        return capsys.readouterr()

    return run


def test_one_command_sorts_a_folder(run, course):
    rows = [re.split(r"  +", line) for line in run(COMMAND).out.splitlines()[1:-2]]
    assert {Path(row[0]).stem: row[1] for row in rows} == VERDICTS
    assert not (course / "ran").exists()


def test_json_names_each_mistake_and_each_reason(run):
    entries = {
        Path(entry["file"]).stem: entry for entry in json.loads(run(f"{COMMAND} --json").out)["submissions"]
    }
    for kind, code in MISTAKES.items():
        assert entries[kind]["warnings"][0]["code"] == "disagrees_with_exact"
        assert [mistake["code"] for mistake in entries[kind]["likely_mistakes"]] == [code]
    assert entries["right"]["warnings"] == []
    assert entries["right"]["parameters"]["rate"]["mean"] == pytest.approx(POSTERIOR.mean(), abs=0.07)
    assert entries["right"]["exact"]["rate"]["sd"] == pytest.approx(POSTERIOR.std())
    assert "no column for rate" in entries["misnamed"]["error"] and "parameters" not in entries["misnamed"]
    assert "cut to the length of the shortest" in " ".join(entries["dropped"]["notes"])


def test_csv_is_safe_in_a_spreadsheet_and_a_missing_file_is_a_row(run, monkeypatch, course):
    monkeypatch.chdir(course / "submissions")
    out = run(f"diagnose =european.csv gone.csv --each --csv --against '{FORMULA}'").out
    rows = [(row["file"], row["verdict"]) for row in csv.DictReader(out.splitlines())]
    assert rows == [("'=european.csv", "agrees"), ("gone.csv", "unreadable")]


def test_r_hat_alone_passes_the_wrong_samplers(run):
    entries = json.loads(run("diagnose submissions/squared.csv submissions/no_prior.csv --each --json").out)
    assert [entry["warnings"] for entry in entries["submissions"]] == [[], []]


def test_one_file_is_plotted_and_explained(run):
    out, err = run(
        "diagnose submissions/no_prior.csv --against 'dgamma(rate, 2)*rate^3*e^(-2rate)' --bounds 0 inf"
    )
    assert re.search(r"rate( +\S+){3} +1\.6667 +0\.7454", out) and "agree" not in out
    bars = [line.split("  ", 1)[-1] for line in out.splitlines() if re.match(r" *[\d.]+  .*\|", line)]
    assert " |" in bars[2] and "|#" in bars[8]  # too few low draws, and too many high ones
    assert "The prior was left out" in err


def test_a_bad_formula_stops_the_whole_command(run):
    assert "Did you mean rate?" in run("diagnose submissions --each --against 'dexp(rate)*rate*rtae'", 2).err
    assert "--against" in run("diagnose submissions/right.csv --bounds 0 1", 2).err


def test_against_a_model_and_its_table(run, course):
    (course / "clinic.txt").write_text("cases ~ poisson(rate)\nrate ~ gamma(2, 1)\n")
    (course / "clinic.csv").write_text("cases\n1\n2\n")
    files = " ".join(f"submissions/{kind}.csv" for kind in ("right", "no_prior", "no_hastings"))
    out = run(f"diagnose {files} --each --json --against-model clinic.txt clinic.csv").out
    right, *wrong = json.loads(out)["submissions"]
    assert (right["verdict"], right["reference"]) == ("agrees", "quadrature")
    assert right["exact"]["rate"]["q975"] == pytest.approx(POSTERIOR.ppf(0.975), rel=1e-5)
    assert [each["likely_mistakes"][0]["code"] for each in wrong] == [
        "prior_left_out",
        "hastings_or_jacobian",
    ]


def test_a_larger_model_is_compared_with_a_long_run_which_is_said(run, course):
    (course / "groups.txt").write_text("y ~ normal(mu[group], 1)\nmu[group] ~ normal(0, 1)\n")
    (course / "groups.csv").write_text("group,y\na,0\nb,2\nc,4\n")  # so each mu is N(y/2, 1/2)
    for name, means in (("right", [0, 1, 2]), ("wrong", [0, 1, 2.2])):
        draws = np.random.default_rng(0).normal(means, 0.5**0.5, (4000, 3))
        np.savetxt(course / f"{name}.csv", draws, delimiter=",", header="mu.a,mu.b,mu.c", comments="")
    out, err = run("diagnose right.csv wrong.csv --each --against-model groups.txt groups.csv")
    assert re.search(r"right.csv +agrees.*\nwrong.csv +disagrees.*update of mu.c;.* too high", out)
    assert "long run" in err


def saved(path, layout, chains):
    """As numpy, pandas and R save chains when nobody names the columns."""
    if layout == "long":
        numbers = np.indices(chains.shape).reshape(2, -1).T
        np.savetxt(path, np.column_stack([numbers, chains.ravel()]), delimiter=",")
    elif layout == "rows":
        np.savetxt(path, chains, delimiter=",")
    else:
        header = ",".join(layout.format(k) for k in range(4)) if layout else ""
        np.savetxt(path, chains.T, delimiter=",", header=header, comments="")
    return shlex.quote(str(path))


def chains_of(kind):
    return np.loadtxt(submission(kind).splitlines()[1:], delimiter=",")[:, 2].reshape(4, -1)


@pytest.mark.parametrize("layout", ["long", "rows", "", "{}", "V{}", "rate_{}"])
def test_unnamed_chains_are_marked_as_the_named_ones_are(run, tmp_path, layout):
    for kind, verdict in (("right", "agrees"), ("no_hastings", "disagrees")):
        chains = chains_of(kind)
        file = saved(tmp_path / "mine.csv", layout, chains)
        result = json.loads(run(f"diagnose {file} --json --against '{FORMULA}'").out)
        (stats,) = result["parameters"].values()
        assert (result["verdict"], result["chains"]) == (verdict, 4)
        assert stats["mean"] == pytest.approx(chains.mean())


def test_numbered_columns_that_disagree_are_asked_about(run, tmp_path):
    file = saved(tmp_path / "mine.csv", "V{}", chains_of("right") * [[1], [1], [1], [-1]])
    assert "--columns-are chains" in run(f"diagnose {file} --against '{FORMULA}'", status=2).err
    assert "disagree" in run(f"diagnose {file} --against '{FORMULA}' --columns-are chains").err


def test_a_course_platforms_zip_is_marked_as_its_folder_would_be(run, tmp_path):
    files = {
        "Zoë A_101_assignsubmission_file_/draws.csv": submission("right"),
        "Zoë A_101_assignsubmission_file_/answers.pdf": "%PDF",
        "eve_LATE_105_901_mine.R": "x <- 1",
        "eve_LATE_105_902_eve.csv": submission("right"),
        "fay_106_903_only.pdf": "%PDF",
        "B_102_assignsubmission_file_/work.zip": zipped({"mine.csv": submission("no_prior")}),
        "C_103_assignsubmission_file_/broken.zip": b"PK\x03\x04 cut short",
        "D_104_assignsubmission_file_/huge.csv": "0\n" * 11_000_000,
        "__MACOSX/._draws.csv": b"\0",
        "empty/": "",
    }
    (tmp_path / "class.zip").write_bytes(zipped(files))
    out = run(f"diagnose {tmp_path}/class.zip --each --json --against '{FORMULA}'").out
    entries = {Path(entry["file"]).name: entry for entry in json.loads(out)["submissions"]}
    verdicts = {name: entry.get("verdict") for name, entry in entries.items()}
    assert verdicts == {
        **dict.fromkeys(["draws.csv", "eve_LATE_105_902_eve.csv"], "agrees"),
        "mine.csv": "disagrees",
        **dict.fromkeys(["broken.zip", "huge.csv", "fay_106_903_only.pdf"]),
    }
    assert "Zoë A" in entries["draws.csv"]["file"] and "20 MB" in entries["huge.csv"]["error"]
    assert "--each" in run(f"diagnose {tmp_path}/class.zip", 2).err


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"not a zip", "cannot be unpacked"),
        (zipped({}), "no files"),
        (zipped(dict.fromkeys(map(str, range(5001)), "")), "limit"),
    ],
    ids=["damaged", "empty", "too many"],
)
def test_a_zip_that_cannot_be_taken_is_refused_with_the_cause(run, tmp_path, content, words):
    (tmp_path / "class.zip").write_bytes(content)
    assert words in run(f"diagnose {tmp_path}/class.zip --each", 2).err


def test_a_model_needs_no_table_and_may_come_before_the_draws(run, course):
    (course / "prior.txt").write_text("rate ~ gamma(5, 3)\n")
    (course / "counts.txt").write_text("cases ~ poisson(rate)\nrate ~ gamma(2, 1)\n")
    (course / "counts.csv").write_text("cases\n1\n2\n")
    assert "agree with" in run("diagnose submissions/right.csv --against-model prior.txt").out
    assert "agree with" in run("diagnose --against-model counts.txt counts.csv submissions/right.csv").out
    assert "files of draws first" in run("diagnose --against-model prior.txt submissions/right.csv", 2).err


def test_weights_of_infinite_variance_get_no_verdict(run, tmp_path):
    x = np.random.default_rng(0).normal(0, 0.3, 40_000)
    log_weights = stats.norm.logpdf(x) - stats.norm(0, 0.3).logpdf(x)
    np.savetxt(tmp_path / "x.csv", np.c_[x, log_weights], delimiter=",", header="x,logw", comments="")
    out = run(f"diagnose {tmp_path}/x.csv --weights logw --against 'dnorm(x)' --json").out
    assert json.loads(out)["verdict"] == "cannot_tell"
    row = run(f"diagnose {tmp_path}/x.csv --each --weights logw --against 'dnorm(x)'").out.splitlines()[1]
    assert "cannot tell" in row and "heavy weights" in row
