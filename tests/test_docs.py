"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from mcmc_lab.cli import main
from tests.installs import ROOT
from tests.spreadsheets import BUDWORMS, grouped_csv, workbook

DOCS = {
    path: path.read_text(encoding="utf-8")
    for path in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = {path.name: re.findall(r"```python\n(.*?)```", text, re.DOTALL) for path, text in DOCS.items()}


@pytest.mark.parametrize("name", [name for name, blocks in EXAMPLES.items() if blocks])
def test_python_examples_run(name, tmp_path):
    script = tmp_path / "example.py"
    script.write_text("\n".join(EXAMPLES[name]), encoding="utf-8")
    done = subprocess.run([sys.executable, "-Werror", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_command_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trial.csv").write_text(grouped_csv(BUDWORMS))
    (tmp_path / "tanks.csv").write_text("dose,n,dead\n1,20,1\n1,20,5\n2,20,7\n2,20,13\n4,20,15\n4,20,20\n")
    wells = [(dose, round(100 / (1 + dose / 3)) + k) for dose in (0, 0.3, 1, 3, 10, 30) for k in (-3, 2)]
    (tmp_path / "plate.xlsx").write_bytes(workbook({"Plate": [("dose", "response"), *wells]}))
    (tmp_path / "weather.csv").write_text("0.9,0.1\n0.5,0.5\n")
    (tmp_path / "model.txt").write_text("y ~ normal(mu, 1)\nmu ~ normal(0, 10)\n")
    (tmp_path / "table.csv").write_text("y\n1.5\n2.5\n")
    for chain in range(1, 5):
        (tmp_path / f"output_{chain}.csv").write_text(
            "x\n" + "".join(f"{n * chain % 7}\n" for n in range(99))
        )
    # In this order `sample` writes the file that `diagnose` reads.
    lines = [
        line
        for command in ("fit", "chain", "sample", "estimate", "model", "diagnose")
        for line in re.findall(rf"^mcmc-lab ({command} .*)", "".join(DOCS.values()), re.MULTILINE)
    ]
    assert len(lines) >= 4
    for line in lines:
        assert not main(shlex.split(line, comments=True)), line
        assert capsys.readouterr().out


@pytest.mark.parametrize("path", DOCS, ids=lambda path: path.name)
def test_links_lead_to_files_and_headings(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", DOCS[path], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = (path.parent / file).resolve() if file else path
        assert target.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.*)", DOCS[target], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
